// Workloads for pods whose owner the input lacks, and for bare pods and mirror pods.
import type { ControllerKind, UpdateStrategy } from '../../kinds';
import { ONE_AT_A_TIME } from '../../kinds/update';
import { objectId } from '../../kubernetes/objects';
import { labelValue } from '../../kubernetes/selectors';
import type { Labels } from '../../kubernetes/types';
import { POD_TEMPLATE_HASH_LABEL, ROLLOUT_HASH_LABEL, STATEFUL_REVISION_LABEL } from '../../kubernetes/well-known';
import { countBy } from '../../support/collections';
import { locationOf, type Subject } from '../catalog';
import { daemonNodesOf } from '../daemon-nodes';
import type { Workload } from '../workload';
import type { WorkloadContext } from '../workload-context';
import { describePods, podsWanted, waitsOfPod } from './dumped-pods';
import { healthOf } from './health';
import { isActive, type LivePod, type PodTemplate } from './live-pod';
import type { OrphanGroup } from './owners';
import { isStillRefused } from './waiting-pods';

const CONTROLLERS = new Map<string, ControllerKind>([
  ['Deployment', 'Deployment'],
  ['Rollout', 'Deployment'],
  ['StatefulSet', 'StatefulSet'],
  ['DaemonSet', 'DaemonSet'],
  ['Node', 'DaemonSet'],
  ['Job', 'Job'],
  ['Pod', 'Job'],
]);

const REVISION_LABELS = [POD_TEMPLATE_HASH_LABEL, ROLLOUT_HASH_LABEL, STATEFUL_REVISION_LABEL];

/** Counted with its surge, a Deployment by default has a quarter more and a quarter fewer ready. */
const USUAL_UPDATES: Partial<Record<ControllerKind, UpdateStrategy>> = {
  Deployment: { type: 'RollingUpdate', maxSurge: 0, maxUnavailable: '40%' },
  StatefulSet: ONE_AT_A_TIME,
  DaemonSet: ONE_AT_A_TIME,
};

function controllerFor({ owner, pods }: OrphanGroup): ControllerKind {
  const runsToAnEnd = (pods[0].spec?.restartPolicy ?? 'Always') !== 'Always';
  return CONTROLLERS.get(owner.kind) ?? (runsToAnEnd ? 'Job' : 'ReplicaSet');
}

export function labelsInCommon([first, ...others]: readonly PodTemplate[]): Labels {
  const entries = Object.entries(first?.labels ?? {});
  return Object.fromEntries(
    entries.filter(([key, value]) => others.every(({ labels }) => labelValue(labels, key) === value)),
  );
}

/** Undefined when none of the pods has a part in the drills. */
export function inferredWorkload(group: OrphanGroup, position: number, context: WorkloadContext): Workload | undefined {
  const { input, nodes, admission, claims } = context;
  const { owner, namespace } = group;
  const controller = controllerFor(group);
  const isFresh = input.start !== 'live';
  // A fresh install is judged beside the pods that hold a node, as they stand.
  const pods = describePods(group.pods, nodes, controller === 'DaemonSet').filter(
    ({ state }) => !isFresh || state !== 'unscheduled',
  );
  if (pods.length === 0) return undefined;

  const admitted = admission.ofLivePods(pods, controller === 'DaemonSet');
  const mounts = countBy(
    pods.flatMap(({ claimNames }) => claimNames),
    (claim) => claim,
  );
  const live = pods.map(({ template, state, nodeName, claimNames }, ordinal): LivePod => ({
    template: admitted.get(template)!,
    state: isFresh && state === 'terminating' ? 'lingering' : state,
    nodeName,
    claims: claimNames.flatMap((claim) => claims.named(namespace, claim, mounts.get(claim)! > 1) ?? []),
    refused: isStillRefused(pods[ordinal], context),
    ordinal,
    upToDate: true,
  }));
  const [[commonest]] = [...countBy(live, ({ template }) => template)].sort(([, a], [, b]) => b - a);
  const { calls } = pods[0].pod;
  const subject: Subject = {
    object: {
      apiVersion: owner.apiVersion ?? 'apps/v1',
      kind: owner.kind,
      metadata: { name: owner.name, namespace },
      ...(calls && { calls }),
    },
    ...locationOf(input, pods[0].pod),
    namespace,
    name: owner.name,
    id: objectId(owner.kind, namespace, owner.name),
    position,
    fromCluster: true,
    reported: Boolean(input.audit || input.withNeighbours),
  };
  const daemonNodes = controller === 'DaemonSet' ? daemonNodesOf(commonest.spec, live, context, false) : undefined;
  const wanted = controller === 'Job' ? live.filter(isActive).length : podsWanted(pods, controller);
  // Pods of two revisions are in a rollout, of which the input does not have the strategy.
  const revisions = new Set(
    pods.filter(isActive).map(({ template }) => REVISION_LABELS.map((key) => labelValue(template.labels, key)).join()),
  );
  const update = revisions.size > 1 ? USUAL_UPDATES[controller] : undefined;
  const health = healthOf(pods, nodes, controller, daemonNodes ? undefined : wanted, update);
  return {
    subject,
    namespace,
    set: {
      name: owner.name,
      controller,
      selector: { matchLabels: labelsInCommon([...admitted.values()]) },
      template: {
        metadata: { labels: commonest.labels, annotations: pods[0].pod.metadata?.annotations },
        spec: commonest.spec,
      },
    },
    labels: commonest.labels,
    spec: commonest.spec,
    replicas: daemonNodes?.size ?? wanted,
    waits: waitsOfPod(pods[0]),
    live,
    health: isFresh || controller === 'Job' ? undefined : health,
    applied: false,
    inferred: true,
    sharedClaims: [],
    unknownClaims: [],
    daemonNodes,
    memberClaims: () => [],
  };
}
