// What the number of pods alone rules out, on any cluster.
import { type PlacementLayer, propOf } from './layer';
import { labelKeyOf } from './objectives';
import { SpotUse, WhenUnsatisfiable } from './options';
import type { ResolvedPlacement } from './resolve';
import { nameOfUse } from './spot';
import { secondsToNotice } from '../kubernetes/failure-waits';
import { requiredNodeLabel } from '../kubernetes/node-selection';
import { GROUP_LABEL, majorityOf, type ObjectiveSpec, ROLLOUT_GROUP_LABEL } from '../kubernetes/objectives';
import { scaled } from '../kubernetes/percentages';
import type { Labels, PodSpec } from '../kubernetes/types';
import { ZONE_LABEL } from '../kubernetes/well-known';
import { showProp } from '../validation/problems';

/** The pods that are judged together. */
export interface Headcount {
  /** The fewest that there may be. Undefined where something else decides. */
  readonly replicas?: number;

  /** What sets that number, for errors. */
  readonly prop: string;
  readonly quorum?: boolean;

  /** For pods that are pinned to zones in equal numbers, how many zones. */
  readonly zones?: number;
}

/** A workload that is pinned to a zone, or is labelled as one of a group, may be judged with others that only the check can see. */
export function unlessInGroup(count: Headcount, labels: Labels, pod: PodSpec): Headcount {
  const grouped = labels[GROUP_LABEL] ?? labels[ROLLOUT_GROUP_LABEL] ?? requiredNodeLabel(pod, ZONE_LABEL);
  return grouped === undefined ? count : { ...count, replicas: undefined, zones: 1 };
}

function pods(count: number): string {
  return count === 1 ? '1 pod' : `${count} pods`;
}

/** Why an objective's pods cannot be kept, and the fix. */
function shortage(objective: ObjectiveSpec, { spot }: ResolvedPlacement, count: Headcount): string | undefined {
  const { loss, keep } = objective;
  if (loss === 'spot' && spot?.use === SpotUse.ONLY) {
    return `${propOf(spot.layer, 'spot.use')} is ${nameOfUse(spot.use)}, which leaves them no other node; use SpotUse.MIXED or SpotUse.NEVER`;
  }
  const { replicas, prop, quorum, zones = 1 } = count;
  if (!replicas) return undefined;
  const wanted = keep === undefined ? (quorum ? majorityOf(replicas) : 1) : scaled(keep, replicas, Math.ceil);
  // Each node or value is lost in turn, so one of them has a pod. The nodes of one label may have none.
  const inTurn = loss === 'zone' || loss === 'node' || labelKeyOf(objective) === loss;
  const mixed = loss === 'spot' && spot?.use === SpotUse.MIXED;
  let left = inTurn ? replicas - 1 : replicas;
  if (loss === 'zone' && count.zones !== undefined) left = replicas - replicas / zones;
  if (mixed) left = Math.ceil(replicas / zones / 2) * zones;
  if (wanted <= left) return undefined;
  const fix = loss === 'zone' && count.zones !== undefined ? 'add a zone' : `raise ${prop}`;
  const otherwise = wanted === 1 ? 'set keep to 0 if the pod only has to come back' : 'lower keep';
  return `${pods(wanted)} must stay, and that loss leaves at most ${left} of ${replicas}${mixed ? ' under SpotUse.MIXED' : ''}; ${fix}, or ${otherwise}`;
}

/** Why an objective's time cannot be kept, and the fix. */
function lateness(
  { loss, recoverWithinSeconds: limit }: ObjectiveSpec,
  { failover, version }: ResolvedPlacement,
): string | undefined {
  if (limit === undefined || loss === 'spot') return undefined;
  const detection = secondsToNotice(version);
  const marked = `recoverWithin is ${limit} seconds, and Kubernetes takes up to ${detection} to mark a silent node`;
  if (limit < detection) return `${marked}; allow more time`;
  const wait = failover?.tolerations.length ? failover.layer?.failoverAfter : undefined;
  if (wait === undefined || detection + wait <= limit) return undefined;
  return `${marked}, after which ${propOf(failover?.layer, 'failoverAfter')} keeps its pods there for ${wait}; lower failoverAfter, or allow more time`;
}

function checkObjectives(placement: ResolvedPlacement, count: Headcount, errors: string[]): void {
  for (const layer of placement.layers) {
    layer.mustSurvive?.forEach((objective, index) => {
      const prop = propOf(layer, `mustSurvive[${index}]`);
      for (const reason of [shortage(objective, placement, count), lateness(objective, placement)]) {
        if (reason !== undefined) errors.push(`${prop} cannot be met for the loss "${objective.loss}": ${reason}.`);
      }
    });
  }
}

/** A default for many workloads was not written with a quorum in mind. Its own props may say what they like. */
function checkQuorum({ layers, budget }: ResolvedPlacement, { replicas, zones }: Headcount, errors: string[]): void {
  const check = (
    prop: string,
    read: (layer: PlacementLayer) => unknown,
    harm: (value: unknown) => string | false,
  ): void => {
    const layer = layers.filter((each) => read(each) !== undefined).at(-1);
    const found = layer?.origin !== undefined && harm(read(layer));
    if (!found) return;
    errors.push(
      `quorum is true, but ${propOf(layer, prop)} is ${showProp(read(layer))}, which ${found}: ` +
        `set ${prop.split('.')[0]} in the props beside quorum, or change that default.`,
    );
  };

  check(
    'disruptionBudget.enabled',
    ({ disruptionBudget }) => disruptionBudget?.enabled,
    (enabled) => !enabled && 'lets a drain evict all members at once',
  );
  if (budget !== undefined && replicas) {
    const { minAvailable, maxUnavailable = 0 } = budget.spec;
    const mayGo =
      minAvailable === undefined
        ? scaled(maxUnavailable, replicas, Math.ceil)
        : replicas - scaled(minAvailable, replicas, Math.ceil);
    check(
      `disruptionBudget.${minAvailable === undefined ? 'maxUnavailable' : 'minAvailable'}`,
      ({ disruptionBudget }) => disruptionBudget?.minAvailable ?? disruptionBudget?.maxUnavailable,
      () =>
        mayGo > Math.max(1, replicas - majorityOf(replicas)) &&
        `lets ${Math.min(mayGo, replicas)} of ${replicas} members go at once`,
    );
  }

  if (zones !== undefined || replicas === 1) return;
  const crowds = 'lets most members run in one zone';
  check(
    'zoneSpread.enabled',
    ({ zoneSpread }) => zoneSpread?.enabled,
    (enabled) => !enabled && crowds,
  );
  check(
    'zoneSpread.whenUnsatisfiable',
    ({ zoneSpread }) => (zoneSpread?.enabled === false ? false : zoneSpread?.whenUnsatisfiable),
    (value) => value === WhenUnsatisfiable.SCHEDULE_ANYWAY && crowds,
  );
}

/** Reports the objectives that these pods cannot meet, and the defaults that would break their quorum. */
export function checkArithmetic(placement: ResolvedPlacement, count: Headcount, errors: string[]): void {
  if (placement.objectives.length > 0) checkObjectives(placement, count, errors);
  if (count.quorum) checkQuorum(placement, count, errors);
}
