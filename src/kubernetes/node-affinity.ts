import type { NodeAffinity, NodeSelectorTerm, Requirement } from './types';

/** A node affinity that also needs `requirements`. Its terms are ORed, so each of them gets all. */
export function requireNodeLabels(
  affinity: NodeAffinity | undefined,
  requirements: readonly Requirement[],
): NodeAffinity {
  const required = affinity?.requiredDuringSchedulingIgnoredDuringExecution;
  // An empty term matches no node, and would match some once it had a requirement.
  const narrowed = (term: NodeSelectorTerm): NodeSelectorTerm =>
    term.matchExpressions?.length || term.matchFields?.length
      ? { ...term, matchExpressions: [...(term.matchExpressions ?? []), ...requirements] }
      : term;
  const nodeSelectorTerms = required?.nodeSelectorTerms?.length
    ? required.nodeSelectorTerms.map(narrowed)
    : [{ matchExpressions: requirements }];
  return { ...affinity, requiredDuringSchedulingIgnoredDuringExecution: { ...required, nodeSelectorTerms } };
}
