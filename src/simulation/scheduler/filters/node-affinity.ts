import type { FixedFilter } from './filter';
import { nodeSelectionOf, requiredNodeTerms, selectsNode } from '../../../kubernetes/node-selection';
import { formatSelector, matchesSelector } from '../../../kubernetes/selectors';
import type { PodSpec } from '../../../kubernetes/types';

export function nodeAffinityFilter(spec: PodSpec): FixedFilter {
  return {
    reads: nodeSelectionOf(spec),
    passes: (node) => selectsNode(spec, node),
    explain(refused) {
      const selector = { matchLabels: spec.nodeSelector };
      const bySelector = refused.every((node) => !matchesSelector(selector, node.labels));
      const field = bySelector ? 'nodeSelector' : 'required node affinity';
      const terms = (requiredNodeTerms(spec) ?? []).map(({ matchExpressions = [], matchFields = [] }) =>
        formatSelector({ matchExpressions: [...matchExpressions, ...matchFields] }),
      );
      return {
        filter: 'node-affinity',
        state: `outside its ${field}`,
        detail: bySelector ? formatSelector(selector) : terms.join(' or '),
        remedy: `Correct the ${field}, or label the nodes to match it.`,
      };
    },
  };
}
