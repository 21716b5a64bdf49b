import type { Filter, FixedFilter, Reason } from './filter';
import { CORDON, tolerates } from '../../../kubernetes/tolerations';
import type { PodSpec } from '../../../kubernetes/types';
import type { Cluster } from '../../state/cluster';
import { NodeState, PRESENT_STATES, statesOpenTo } from '../../state/node-state';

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
const LOST: Reason = {
  filter: 'unreachable',
  state: 'unreachable',
  remedy: 'Give it nodes that it may use in another zone.',
};

/** Nodes that a drill has cordoned or cut off, and those that a pool has not started. */
export function nodeStateFilter(spec: PodSpec, cluster: Cluster): Filter {
  const { nodeStates } = cluster;
  const open = spec.nodeName ? PRESENT_STATES : statesOpenTo(spec);
  return {
    keep(nodes, from, to) {
      if (cluster.nodesUp === nodeStates.length) return to;
      let end = from;
      while (end < to && open[nodeStates[nodes[end]]] === 1) end++;
      for (let i = end + 1; i < to; i++) {
        if (open[nodeStates[nodes[i]]] === 1) nodes[end++] = nodes[i];
      }
      return end;
    },
    explain: ([{ index }]) => (nodeStates[index] === NodeState.CORDONED ? DRAINED : LOST),
  };
}
