import type { Explanation } from '../../inventory/explanation';
import type { Cluster } from '../state/cluster';
import { type Filter, type FilterId, type FixedFilter, keepIf, type Step } from './filters/filter';
import type { PreFilterState } from './pre-filter';
import type { NodeInfo } from '../../inventory/node-info';
import { nodesAre } from '../../kubernetes/phrases';
import type { Pod } from '../state/pods';

/** Why a pod does not run. */
export interface Diagnosis extends Explanation {
  /** The filter that refused the nodes that got furthest, or what stopped the pod before or after the scheduler. */
  readonly filter?: FilterId | 'admission' | 'quota' | 'volume-attach' | 'not-ready';

  /** Every filter that refused some node. Absent where the scheduler alone is not the cause. */
  readonly filters?: readonly FilterId[];
}

const NO_NODES: Diagnosis = {
  cause: 'no node is there, and no pool can start one that would take them',
  remedy: 'Add a node or a pool that fits the pods.',
};

/** A fixed filter in the form of the others. */
function asFilter({ reads, passes, explain }: FixedFilter, position: number, cluster: Cluster): Filter {
  const refuses = cluster.measure(JSON.stringify(['refuses', position, reads]), (node) => Number(!passes(node)));
  return {
    explain,
    keep: (nodes, from, to) => (refuses ? keepIf(nodes, from, to, (node) => refuses[node] === 0) : to),
  };
}

/** Runs the filters one by one over all nodes, to see which refuses what. */
export function diagnose(pod: Pod, { fixedFilters, filters }: PreFilterState, cluster: Cluster): Diagnosis {
  const steps: Step[] = [];
  let left = pod.onlyNode === undefined ? cluster.presentNodes() : [cluster.nodes[pod.onlyNode]];
  const numbers = new Int32Array(left.map(({ index }) => index));
  for (const filter of [...fixedFilters.map((each, position) => asFilter(each, position, cluster)), ...filters]) {
    const end = filter.keep(numbers, 0, left.length, pod);
    if (end === left.length) continue;
    const passed: NodeInfo[] = [];
    const refused: NodeInfo[] = [];
    // A filter keeps the order of the nodes.
    for (const node of left) {
      (passed.length < end && numbers[passed.length] === node.index ? passed : refused).push(node);
    }
    steps.unshift({ refused, reason: filter.explain(refused, pod, steps) });
    left = passed;
  }
  if (steps.length === 0) return NO_NODES;

  const { filter, cause, remedy } = steps[0].reason;
  const clause = ({ reason: { state, detail }, refused }: Step): string =>
    `${nodesAre(refused)} ${state}${detail ? ` (${detail})` : ''}`;
  return {
    filter,
    filters: steps.map(({ reason }) => reason.filter),
    cause: cause ?? steps.map(clause).join('; '),
    remedy,
  };
}
