import type { FixedFilter } from './filter';
import { formatTaint, repellingTaint } from '../../../kubernetes/tolerations';
import type { PodSpec } from '../../../kubernetes/types';
import { NOT_READY_TAINT, UNREACHABLE_TAINT } from '../../../kubernetes/well-known';
import { listed } from '../../../support/words';

export function taintFilter(spec: PodSpec): FixedFilter {
  return {
    reads: spec.tolerations,
    // A pod with a nodeName goes round the scheduler, and meets only the kubelet's objections.
    passes: ({ taints }) =>
      repellingTaint(spec, spec.nodeName ? taints.filter(({ effect }) => effect === 'NoExecute') : taints) ===
      undefined,
    explain(refused) {
      const taints = refused.flatMap((node) => repellingTaint(spec, node.taints) ?? []);
      const detail = listed([...new Set(taints.map(formatTaint))]);
      return taints.every(({ key }) => key === NOT_READY_TAINT || key === UNREACHABLE_TAINT)
        ? {
            filter: 'taints',
            state: 'not ready',
            detail,
            remedy: 'Repair or replace those nodes, and take a new snapshot.',
          }
        : {
            filter: 'taints',
            state: 'tainted',
            detail,
            remedy: `Add a toleration for ${detail}, or add nodes without that taint.`,
          };
    },
  };
}
