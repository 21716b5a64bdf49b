import { amendConstraint, antiAffinityTerm, sameSelector, spreadConstraint, SpreadPods } from './constraints';
import { nodeAffinityFor } from './node-affinity';
import { tolerationsFor } from './pod-tolerations';
import type { ResolvedPlacement } from './resolve';
import type { Affinity, PodSpec, WeightedPodAffinityTerm } from '../kubernetes/types';
import { SINCE } from '../kubernetes/version';

/** The fields of a pod spec that placement sets. */
export type PlacementFields = Pick<
  PodSpec,
  'affinity' | 'nodeSelector' | 'priorityClassName' | 'tolerations' | 'topologySpreadConstraints'
>;

function withTerms(affinity: Affinity | undefined, terms: readonly WeightedPodAffinityTerm[]): Affinity | undefined {
  const theirs = affinity?.podAntiAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? [];
  const added = terms.filter(
    ({ podAffinityTerm: ours }) =>
      !theirs.some(
        ({ podAffinityTerm: other }) =>
          other?.topologyKey === ours.topologyKey && sameSelector(other.labelSelector, ours.labelSelector!),
      ),
  );
  if (added.length === 0) return undefined;
  return {
    ...affinity,
    podAntiAffinity: {
      ...affinity?.podAntiAffinity,
      preferredDuringSchedulingIgnoredDuringExecution: [...theirs, ...added],
    },
  };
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
