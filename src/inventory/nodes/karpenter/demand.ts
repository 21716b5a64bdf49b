import { Requirements, requirementsFor } from './requirements';
import { requiredNodeTerms } from '../../../kubernetes/node-selection';
import type { PodSpec, Requirement } from '../../../kubernetes/types';

/** What a pod requires of a node's labels: one alternative for each term of its node affinity. */
export function requiredSelections(spec: PodSpec): Requirements[] {
  const selector = requirementsFor(spec.nodeSelector);
  const terms = requiredNodeTerms(spec) ?? [{}];
  return terms.map(({ matchExpressions = [] }) => new Requirements([...selector, ...matchExpressions]));
}

/** Karpenter takes a pod's heaviest preference as required, and drops it only when no NodePool can meet it. */
export function heaviestPreference({ affinity }: PodSpec): readonly Requirement[] | undefined {
  const preferred = affinity?.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? [];
  return [...preferred].sort((a, b) => b.weight - a.weight)[0]?.preference.matchExpressions;
}
