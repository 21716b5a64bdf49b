import type { ApiObject } from 'cdk8s';
import type { PlannedAutoscaler } from './autoscalers';
import type { BudgetWish } from './budget-claims';
import type { FieldWrite } from './edits';
import { fieldEdits } from './field-edits';
import { annotationEdits, checkCount, podOf } from './objectives';
import { countEdits, planAutoscaler, sleepEdits, strategyEdits } from './running';
import { type PlacementRequest, Taken, type Taking } from './taking';
import type { PlacementTarget } from './workloads';
import { KNOWN_WORKLOAD_KINDS } from '../../kinds/known';
import { requiredNodeLabels } from '../../kubernetes/node-selection';
import { failureTolerations } from '../../kubernetes/tolerations';
import { isFor, timesNodeFailure } from '../../policy/failover';
import type { PlacementLayer } from '../../policy/layer';
import { type PlacementProfile, ResolvedPlacement, resolvePlacement } from '../../policy/resolve';
import { cached } from '../../support/collections';
import { type AppObject, describe } from '../app-objects';
import type { SynthPlan } from '../budgets/plan';
import { LINE } from '../cdk8s/plus';
import { exemptionEdits } from '../exemptions';
import { freed } from '../layers';
import type { Needs } from '../needs/party';

interface PlacementPlan extends SynthPlan {
  readonly edits: ReadonlyMap<ApiObject, readonly FieldWrite[]>;
  readonly autoscalers: readonly PlannedAutoscaler[];
}

function profileOf({ workload: { pods, target }, fewest, quorum }: Taken): PlacementProfile {
  return {
    defaultVersion: LINE,
    maxUnavailable: pods.controller === 'StatefulSet' || quorum ? 1 : '25%',
    hardZone: quorum,
    singlePod: !target.unscalable && (fewest ?? 1) === 1,
    withoutObjectives: target.unscalable,
    placed: true,
    stateful: pods.controller === 'StatefulSet',
    nodeLabels: requiredNodeLabels(podOf(pods)),
  };
}

type Resolver = (profile: PlacementProfile, layers: readonly PlacementLayer[]) => ResolvedPlacement;

/** Workloads under the same layers share the result. The last layer is the Placement's own. */
function resolver(errors: string[]): Resolver {
  const ids = new Map<PlacementLayer, number>();
  const results = new Map<string, ResolvedPlacement>();
  return (profile, layers) => {
    const key = JSON.stringify([profile, layers.map((layer) => cached(ids, layer, () => ids.size))]);
    return cached(results, key, () => resolvePlacement(profile, layers.slice(0, -1), layers.at(-1)!, errors));
  };
}

/** An operator's kind that states no count may have any. */
function hasOnePod({ pods, ownerKind }: PlacementTarget, fewest: number | undefined): boolean {
  const isOneByDefault = KNOWN_WORKLOAD_KINDS.includes(ownerKind) && ownerKind.governedPods === undefined;
  return (fewest === undefined ? isOneByDefault : fewest === 1) && pods.partitionLabel === undefined;
}

/** A spread does nothing for one pod, and would restart it. What is left counts other pods, or was asked for this very one. */
function forLonePod(placement: ResolvedPlacement, singledOut: boolean): ResolvedPlacement {
  const spreads = placement.spreads.filter(({ labelSelector, own }) => labelSelector ?? (singledOut && own));
  return { ...placement, spreads };
}

/**
 * The part of a placement that suits a DaemonSet. Its pod has no other node to go to, so it must not be evicted from a failed one.
 * Unless it is `named`, it gets no choice of nodes either: it would leave the nodes of every other environment.
 */
function forNodeAgent(placement: ResolvedPlacement, named: boolean): ResolvedPlacement {
  const staying = failureTolerations();
  const tolerations = placement.tolerations.filter(
    (each) => !timesNodeFailure(each) || !staying.some((failure) => isFor(each, failure)),
  );
  return {
    ...placement,
    tolerations,
    // A timed toleration for every key keeps its meaning for other taints, behind these two.
    failover: tolerations.some(timesNodeFailure) ? { tolerations: staying } : undefined,
    ...(!named && { nodeSelector: {}, nodeAffinity: undefined, own: { ...placement.own, nodeSelector: {} } }),
  };
}

/** Decides all that one Placement does in one synth, and changes no construct. */
export function planPlacement({ blanket, names }: PlacementRequest, taking: Taking, needs: Needs): PlacementPlan {
  const { workloads, budgets } = taking.view;
  const errors = [...taking.errors];
  const edits = new Map<ApiObject, FieldWrite[]>();
  const autoscalers: PlannedAutoscaler[] = [];
  const wishes: BudgetWish[] = [];
  const resolve = resolver(errors);
  const write = (object: AppObject, made: readonly FieldWrite[]): void => {
    cached(edits, object.holder, () => []).push(
      ...made.map(({ path, value }) => ({ path: [...object.path, ...path], value })),
    );
  };

  for (const taken of taking.taken) {
    const { workload, singledOut, layers, exemptions, settings, theirAutoscaler, fewest } = taken;
    const { entry, owner, pods, target } = workload;
    const found = [...taken.errors];
    const isScaled = (settings.autoscaling ?? theirAutoscaler) !== undefined;
    const lone = !target.unscalable && !isScaled && hasOnePod(workload, fewest) && !budgets.countsOthers(workload);

    let placement = resolve(
      { ...profileOf(taken), passedOn: needs.passedTo(entry.holder, entry.path) },
      layers.map((layer) => freed(layer, exemptions)),
    );
    if (pods.controller === 'DaemonSet') placement = forNodeAgent(placement, names !== undefined);
    if (lone) placement = forLonePod(placement, singledOut);

    write(entry, fieldEdits(workload, placement, workloads.inventory.siblingsOf(entry), found));
    write(entry, sleepEdits(taken, placement, found));
    write(owner, [
      ...annotationEdits(taken, placement, found),
      ...exemptionEdits(exemptions, layers),
      ...countEdits(taken, found),
      ...strategyEdits(settings),
    ]);
    autoscalers.push(...planAutoscaler(taken, placement, autoscalers, found));
    if (found.length === 0) checkCount(taken, placement, found);
    errors.push(...[...new Set(found)].map((error) => `${describe(entry)}: ${error}`));
    // A setting for every workload gives way to a budget that one of them brings, as a default does.
    const budget = blanket && placement.budget ? { ...placement.budget, requested: false } : placement.budget;
    if (found.length === 0) wishes.push({ workload, budget, fewest, lone });
  }
  return { errors, claims: budgets.claim(wishes, errors), edits, autoscalers };
}
