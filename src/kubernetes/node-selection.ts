import { hasLabels, labelValue, meetsRequirement } from './selectors';
import type { NodeSelectorTerm, PodSpec } from './types';
import type { NodeFacts } from '../inventory/nodes/node-info';

/** An empty term matches no node. */
export function matchesTerm({ matchExpressions = [], matchFields = [] }: NodeSelectorTerm, node: NodeFacts): boolean {
  return (
    matchExpressions.length + matchFields.length > 0 &&
    matchExpressions.every((requirement) => meetsRequirement(requirement, labelValue(node.labels, requirement.key))) &&
    matchFields.every((requirement) =>
      meetsRequirement(requirement, requirement.key === 'metadata.name' ? node.name : undefined),
    )
  );
}

export function requiredNodeTerms({ affinity }: PodSpec): readonly NodeSelectorTerm[] | undefined {
  return affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
}

/** Whether a node meets a pod's nodeSelector and required node affinity. */
export function selectsNode(spec: PodSpec, node: NodeFacts): boolean {
  return (
    hasLabels(node.labels, spec.nodeSelector) &&
    (requiredNodeTerms(spec)?.some((term) => matchesTerm(term, node)) ?? true)
  );
}

/** All of a spec that `selectsNode` reads. */
export function nodeSelectionOf(spec: PodSpec): unknown {
  return [spec.nodeSelector, requiredNodeTerms(spec)];
}
