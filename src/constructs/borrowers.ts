// The Argo Rollouts whose `workloadRef` names one of our Deployments. Its props then place the Rollout's pods.
import { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { type AppObject, DEFAULT_NAMESPACE, nearest, objectsOfKind } from './app-objects';
import { apiObjectsUnder, isOurs } from './cdk8s/api-objects';
import { oncePerSynth } from './cdk8s/synthesis';
import { objectId } from '../kubernetes/objects';
import { groupBy } from '../support/collections';

function objectsByName(app: IConstruct): Map<string, { readonly holder: ApiObject }[]> {
  return groupBy(
    apiObjectsUnder(app).map((holder) => ({ holder })),
    ({ holder: { kind, metadata, name } }) => objectId(kind, metadata.namespace || DEFAULT_NAMESPACE, name),
  );
}

/** The object of ours whose template a Rollout takes. It is found without being serialized. */
export function ourLenderTo({ holder, json, namespace }: AppObject): ApiObject | undefined {
  if (!json.spec?.workloadRef) return undefined;
  const { kind = 'Deployment', name } = json.spec.workloadRef;
  const named = oncePerSynth(holder, objectsByName)().get(objectId(kind, namespace, name)) ?? [];
  const lender: ApiObject | undefined = nearest(named, holder)[0]?.holder;
  return lender && isOurs(lender) ? lender : undefined;
}

function borrowersIn(app: IConstruct): Map<IConstruct, AppObject> {
  const borrowers = new Map<IConstruct, AppObject>();
  for (const rollout of objectsOfKind(apiObjectsUnder(app), ['Rollout'])) {
    const lender = rollout.json.apiVersion?.startsWith('argoproj.io/') && ourLenderTo(rollout);
    if (lender) borrowers.set(lender, rollout).set(lender.node.scope!, rollout);
  }
  return borrowers;
}

/** `workload` is one of our constructs, or its object. */
export function borrowerOf(workload: IConstruct): AppObject | undefined {
  return oncePerSynth(workload, borrowersIn)().get(workload);
}
