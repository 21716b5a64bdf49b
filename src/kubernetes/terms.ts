import type { PodAffinity, PodAffinityTerm, PodSpec, TopologySpreadConstraint } from './types';

/** Required and preferred terms alike. */
export function termsOf(affinity: PodAffinity | undefined): PodAffinityTerm[] {
  return [
    ...(affinity?.requiredDuringSchedulingIgnoredDuringExecution ?? []),
    ...(affinity?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(({ podAffinityTerm }) => podAffinityTerm),
  ];
}

/** Every pod affinity and anti-affinity term of a pod. */
export function affinityTermsOf({ affinity }: PodSpec): PodAffinityTerm[] {
  return [...termsOf(affinity?.podAffinity), ...termsOf(affinity?.podAntiAffinity)];
}

export function isHard({ whenUnsatisfiable }: TopologySpreadConstraint): boolean {
  return whenUnsatisfiable === 'DoNotSchedule';
}
