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

function keepOpen(nodes: Int32Array, from: number, to: number, nodeStates: Uint8Array, open: Uint8Array): number {
  let end = from;
  while (end < to && nodeStates[nodes[end]] === NodeState.UP) end++;
  for (let i = end; i < to; i++) {
    const node = nodes[i];
    nodes[end] = node;
    end += open[nodeStates[node]];
  }
  return end;
}

/** Nodes that a drill has cordoned or cut off, and those that a pool has not started. */
export function nodeStateFilter(spec: PodSpec, cluster: Cluster): Filter {
  const { nodeStates } = cluster;
  const open = spec.nodeName ? PRESENT_STATES : statesOpenTo(spec);
  return {
    isBeyondPreemption: () => true,
    keep: (nodes, from, to) =>
      cluster.nodesUp === nodeStates.length ? to : keepOpen(nodes, from, to, nodeStates, open),
    explain: ([{ index }]) => (nodeStates[index] === NodeState.CORDONED ? DRAINED : LOST),
  };
}
