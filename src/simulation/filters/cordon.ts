import type { Filter, FixedFilter, Reason } from './filter';
import type { PodSpec } from '../../kubernetes/types';
import type { Cluster } from '../cluster';
import { Condition } from '../nodes';
import { CONDITIONS_PRESENT, conditionsOpenTo, CORDON, tolerates } from '../tolerations';

/** Nodes that are cordoned in the input. */
export function cordonFilter(spec: PodSpec): FixedFilter {
  const passesAll = Boolean(spec.nodeName) || tolerates(spec, CORDON);
  return {
    reads: passesAll,
    passes: ({ unschedulable }) => passesAll || !unschedulable,
    explain: () => ({ filter: 'cordon', state: 'cordoned', remedy: 'Uncordon those nodes, or add others.' }),
  };
}

const DRAINED: Reason = { filter: 'cordon', state: 'cordoned', remedy: 'Add a node that its pods may use.' };
const LOST: Reason = { filter: 'unreachable', state: 'unreachable', remedy: 'Give it nodes that it may use in another zone.' };

/** Nodes that a drill has cordoned or cut off, and those that a pool has not started. */
export function conditionFilter(spec: PodSpec, cluster: Cluster): Filter {
  const { conditions } = cluster;
  const open = spec.nodeName ? CONDITIONS_PRESENT : conditionsOpenTo(spec);
  return {
    keep(nodes, from, to) {
      if (cluster.nodesUp === conditions.length) return to;
      let end = from;
      while (end < to && open[conditions[nodes[end]]] === 1) end++;
      for (let i = end + 1; i < to; i++) {
        if (open[conditions[nodes[i]]] === 1) nodes[end++] = nodes[i];
      }
      return end;
    },
    explain: ([{ index }]) => conditions[index] === Condition.CORDONED ? DRAINED : LOST,
  };
}
