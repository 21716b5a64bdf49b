import { isDeepStrictEqual } from 'node:util';
import { HARD_FIX } from './layer';
import { NodeInclusionPolicy, WhenUnsatisfiable } from './options';
import { overrideSpread, ResolvedSpread } from './spread';
import { formatSelector, keysOf } from '../kubernetes/selectors';
import type {
  LabelSelector,
  Requirement,
  TopologySpreadConstraint,
  WeightedPodAffinityTerm,
} from '../kubernetes/types';
import { MinorVersion, SINCE } from '../kubernetes/version';
import { refuse } from '../validation/problems';

/** The pods that spread. */
export interface SpreadPods {
  readonly selector: LabelSelector;

  /** The label that tells a rollout's new pods from its old ones. Leave it out where pods are replaced without surge. */
  readonly revisionLabel?: string;
}

const ANTI_AFFINITY_WEIGHTS = { zone: 100, hostname: 50 };

/** A copy that shares nothing, because the YAML writer turns an object that appears twice into an alias. */
export function copySelector({ matchExpressions, matchLabels }: LabelSelector): LabelSelector {
  const copy = (entry: Requirement): Requirement => ({ ...entry, ...(entry.values && { values: [...entry.values] }) });
  return {
    ...(matchExpressions?.length && { matchExpressions: matchExpressions.map(copy) }),
    ...(matchLabels && Object.keys(matchLabels).length > 0 && { matchLabels: { ...matchLabels } }),
  };
}

export function sameSelector(a: LabelSelector | undefined, b: LabelSelector): boolean {
  return a != null && isDeepStrictEqual(copySelector(a), copySelector(b));
}

/** The pods that a constraint or a term counts. `takesKeys` says that the version has its `matchLabelKeys`. */
function podsCounted(spread: ResolvedSpread, { selector, revisionLabel }: SpreadPods, takesKeys: boolean) {
  // A given selector is there to count other workloads' pods, which the revision label would hide again.
  const byRevision =
    revisionLabel !== undefined && spread.labelSelector === undefined && !keysOf(selector).includes(revisionLabel);
  const keys = spread.matchLabelKeys ?? (byRevision ? [revisionLabel] : []);
  const labelSelector = copySelector(spread.labelSelector ?? selector);
  return { labelSelector, ...(takesKeys && keys.length > 0 && { matchLabelKeys: [...keys] }) };
}

/** The API server checks this only when it makes a pod, so the workload would apply and never run. */
function checkMatchLabelKeys(
  { matchLabelKeys, labelSelector }: TopologySpreadConstraint,
  prop: string,
  errors: string[],
): void {
  for (const key of matchLabelKeys ?? []) {
    if (!keysOf(labelSelector).includes(key)) continue;
    refuse(
      errors,
      `${prop}.matchLabelKeys`,
      matchLabelKeys,
      `the selector ${formatSelector(labelSelector!)} has ${key} already; remove that key`,
    );
  }
}

export function spreadConstraint(
  spread: ResolvedSpread,
  pods: SpreadPods,
  version: MinorVersion,
  errors: string[],
): TopologySpreadConstraint {
  const { minDomains, nodeAffinityPolicy } = spread;
  const constraint = {
    ...podsCounted(spread, pods, version >= SINCE.spreadMatchLabelKeys),
    maxSkew: spread.maxSkew ?? 1,
    ...(minDomains && { minDomains }),
    ...(nodeAffinityPolicy && { nodeAffinityPolicy }),
    ...(version >= SINCE.nodeInclusionPolicies && {
      nodeTaintsPolicy: spread.nodeTaintsPolicy ?? NodeInclusionPolicy.HONOR,
    }),
    topologyKey: spread.topologyKey,
    whenUnsatisfiable: spread.whenUnsatisfiable,
  };
  checkMatchLabelKeys(constraint, spread.prop, errors);
  return constraint;
}

/** An object's own constraint on the spread's key, changed only where the construct's own props speak. */
export function amendConstraint(
  theirs: TopologySpreadConstraint,
  spread: ResolvedSpread,
  errors: string[],
): TopologySpreadConstraint {
  if (spread.own === undefined) return theirs;
  const { enabled: _enabled, ...settings } = structuredClone(spread.own);
  const { matchLabelKeys, ...rest } = overrideSpread(theirs, settings);
  const constraint = { ...rest, ...(matchLabelKeys?.length && { matchLabelKeys }) };
  if (settings.minDomains !== undefined && constraint.whenUnsatisfiable !== WhenUnsatisfiable.DO_NOT_SCHEDULE) {
    refuse(errors, `${spread.prop}.minDomains`, settings.minDomains, HARD_FIX);
  }
  if (settings.matchLabelKeys ?? settings.labelSelector) checkMatchLabelKeys(constraint, spread.prop, errors);
  return constraint;
}

/** The term that goes with a soft zone or hostname constraint, which alone is not scored on nodes without a zone. */
export function antiAffinityTerm(
  spread: ResolvedSpread,
  pods: SpreadPods,
  version: MinorVersion,
): WeightedPodAffinityTerm | undefined {
  if (spread.role === 'extra' || spread.withoutTerm) return undefined;
  if (spread.whenUnsatisfiable !== WhenUnsatisfiable.SCHEDULE_ANYWAY) return undefined;
  const takesKeys = version >= SINCE.affinityMatchLabelKeys;
  // A zone term that counts a rollout's old pods drives the new ones out of balance.
  if (spread.role === 'zone' && pods.revisionLabel !== undefined && !takesKeys) return undefined;
  return {
    podAffinityTerm: { ...podsCounted(spread, pods, takesKeys), topologyKey: spread.topologyKey },
    weight: ANTI_AFFINITY_WEIGHTS[spread.role],
  };
}
