import { amendConstraint, antiAffinityTerm, sameSelector, spreadConstraint, SpreadPods } from './constraints';
import { isFor } from './failover';
import { nodeAffinityFor } from './node-affinity';
import type { ResolvedPlacement } from './resolve';
import { tolerationIdentity } from './tolerations';
import { PREFERRED } from '../kubernetes/terms';
import type { Affinity, PodSpec, Toleration, WeightedPodAffinityTerm } from '../kubernetes/types';
import { SINCE } from '../kubernetes/version';

/** The fields of a pod spec that placement sets. */
export type PlacementFields = Pick<
  PodSpec,
  'affinity' | 'nodeSelector' | 'priorityClassName' | 'tolerations' | 'topologySpreadConstraints'
>;

/** Only the first toleration that matches a taint counts, so one for every key would defeat a locked time behind it. */
function withLockedFirst(tolerations: readonly Toleration[], locked: readonly Toleration[]): readonly Toleration[] {
  const catchAll = tolerations.findIndex(({ key, effect }) => !key && (!effect || effect === 'NoExecute'));
  if (catchAll < 0 || locked.length === 0) return tolerations;
  const identities = new Set(locked.map(tolerationIdentity));
  const moved = tolerations.slice(catchAll + 1).filter((each) => identities.has(tolerationIdentity(each)));
  const rest = tolerations.slice(catchAll).filter((each) => !moved.includes(each));
  return [...tolerations.slice(0, catchAll), ...moved, ...rest];
}

/** The tolerations of a pod that has `theirs`. Undefined where they stay as they are. */
function tolerationsFor(
  { failover, tolerations, lockedTolerations, layers }: ResolvedPlacement,
  theirs: readonly Toleration[] = [],
): Toleration[] | undefined {
  const isOwn = failover?.layer === layers.at(-1);
  const first = (failover?.tolerations ?? []).filter((each) => isOwn || !theirs.some((other) => isFor(other, each)));
  // One without an effect is also for the taint that keeps new pods away.
  const stays = (other: Toleration): boolean => !other.effect || !first.some((each) => isFor(other, each));
  const present = new Set(theirs.map(tolerationIdentity));
  const added = tolerations.filter((each) => !present.has(tolerationIdentity(each)));
  const all = withLockedFirst([...first, ...[...theirs, ...added].filter(stays)], lockedTolerations);
  const same = all.length === theirs.length && all.every((each, index) => each === theirs[index]);
  return same ? undefined : all.map((each) => ({ ...each }));
}

function withTerms(affinity: Affinity | undefined, terms: readonly WeightedPodAffinityTerm[]): Affinity | undefined {
  const theirs = affinity?.podAntiAffinity?.[PREFERRED] ?? [];
  const added = terms.filter(
    ({ podAffinityTerm: ours }) =>
      !theirs.some(
        ({ podAffinityTerm: other }) =>
          other?.topologyKey === ours.topologyKey && sameSelector(other.labelSelector, ours.labelSelector!),
      ),
  );
  if (added.length === 0) return undefined;
  return { ...affinity, podAntiAffinity: { ...affinity?.podAntiAffinity, [PREFERRED]: [...theirs, ...added] } };
}

function spreadFields(
  placement: ResolvedPlacement,
  theirs: PlacementFields,
  pods: SpreadPods,
  errors: string[],
): PlacementFields {
  const { version } = placement;
  let constraints = [...(theirs.topologySpreadConstraints ?? [])];
  const terms: WeightedPodAffinityTerm[] = [];
  for (const spread of placement.spreads) {
    const existing = constraints.filter((entry) => entry.topologyKey === spread.topologyKey);
    if (existing.length > 0) {
      // Where an object has a hard and a soft constraint on one key, making them alike would be refused.
      const amended =
        existing.find((entry) => entry.whenUnsatisfiable === spread.own?.whenUnsatisfiable) ?? existing[0];
      constraints = constraints.map((entry) => (entry === amended ? amendConstraint(entry, spread, errors) : entry));
      continue;
    }
    if (version >= SINCE.topologySpreadConstraints) constraints.push(spreadConstraint(spread, pods, version, errors));
    const term = antiAffinityTerm(spread, pods, version);
    if (term !== undefined) terms.push(term);
  }
  const affinity = withTerms(theirs.affinity, terms);
  return { ...(affinity && { affinity }), ...(constraints.length > 0 && { topologySpreadConstraints: constraints }) };
}

/**
 * The fields to write over a pod spec that has `theirs`. Each holds the object's own entries too; one that is absent stays as it is.
 * Precedence: the construct's own props, the object, inherited layers, built-in defaults. Without `pods` there is no spread.
 */
export function placementFields(
  placement: ResolvedPlacement,
  theirs: PlacementFields,
  pods: SpreadPods | undefined,
  errors: string[],
): PlacementFields {
  const nodeSelector = { ...placement.nodeSelector, ...theirs.nodeSelector, ...placement.own.nodeSelector };
  const priorityClassName =
    placement.own.priorityClassName ?? (theirs.priorityClassName || placement.priorityClassName);
  const tolerations = tolerationsFor(placement, theirs.tolerations);
  const spread = pods && spreadFields(placement, theirs, pods, errors);
  const nodeAffinity = placement.nodeAffinity && nodeAffinityFor(placement.nodeAffinity, theirs, nodeSelector, errors);
  return {
    ...spread,
    ...(nodeAffinity && { affinity: { ...(spread?.affinity ?? theirs.affinity), nodeAffinity } }),
    ...(Object.keys(nodeSelector).length > 0 && { nodeSelector }),
    ...(priorityClassName && { priorityClassName }),
    ...(tolerations && { tolerations }),
  };
}
