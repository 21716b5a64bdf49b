import type { PodAffinity, PodAffinityTerm, PodSpec, TopologySpreadConstraint } from './types';
import { HOSTNAME_LABEL } from './well-known';

export const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
export const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';

/** Required and preferred terms alike. */
export function termsOf(affinity: PodAffinity | undefined): PodAffinityTerm[] {
  const { [REQUIRED]: required, [PREFERRED]: preferred } = affinity ?? {};
  return [...(required ?? []), ...(preferred ?? []).map(({ podAffinityTerm }) => podAffinityTerm)];
}

/** Every pod affinity and anti-affinity term of a pod. */
export function affinityTermsOf({ affinity }: PodSpec): PodAffinityTerm[] {
  return [...termsOf(affinity?.podAffinity), ...termsOf(affinity?.podAntiAffinity)];
}

export function isHard({ whenUnsatisfiable }: TopologySpreadConstraint): boolean {
  return whenUnsatisfiable === 'DoNotSchedule';
}

/** A spec in which every pod affinity and anti-affinity term has been through `change`. */
export function mapAffinityTerms(spec: PodSpec, change: (term: PodAffinityTerm) => PodAffinityTerm): PodSpec {
  const { affinity } = spec;
  if (affinity === undefined) return spec;
  const changed = (terms: PodAffinity | undefined): PodAffinity | undefined =>
    terms && {
      requiredDuringSchedulingIgnoredDuringExecution: terms.requiredDuringSchedulingIgnoredDuringExecution?.map(change),
      preferredDuringSchedulingIgnoredDuringExecution: terms.preferredDuringSchedulingIgnoredDuringExecution?.map(
        ({ weight, podAffinityTerm }) => ({ weight, podAffinityTerm: change(podAffinityTerm) }),
      ),
    };
  const podAffinity = changed(affinity.podAffinity);
  return { ...spec, affinity: { ...affinity, podAffinity, podAntiAffinity: changed(affinity.podAntiAffinity) } };
}

/** The labels by which a pod spreads or gathers, but for the hostname. Each of their values takes nodes of its own. */
export function topologyKeysOf(spec: PodSpec): string[] {
  const keys = topologyRulesOf(spec).map((each) => each.topologyKey);
  return [...new Set(keys)].filter((key) => key !== HOSTNAME_LABEL);
}

/** Its spread constraints and the terms of its pod affinities. */
export function topologyRulesOf(spec: PodSpec): (TopologySpreadConstraint | PodAffinityTerm)[] {
  return [...(spec.topologySpreadConstraints ?? []), ...affinityTermsOf(spec)];
}
