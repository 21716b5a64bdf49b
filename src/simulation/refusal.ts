import type { Cluster } from './cluster';
import type { FilterId, Reason } from './filters/filter';
import type { SimNode } from './nodes';
import { nodesAre } from './phrases';
import type { Pod } from './pods';
import type { Profile } from './profile';

/** Why a pod fits on no node. */
export interface Refusal {
  /** The filter that refused the nodes that got furthest. */
  readonly filter?: FilterId;

  /** A clause, without its full stop. */
  readonly cause: string;
  readonly remedy: string;
}

const NO_NODES: Refusal = { cause: 'no node is there, and no pool can start one that would take them', remedy: 'Add a node or a pool that fits the pods.' };

/** Runs the filters one by one over all nodes, to see which refuses what. */
export function refusalOf(pod: Pod, { fixedFilters, filters }: Profile, cluster: Cluster): Refusal {
  const reasons = new Map<SimNode, Reason>();
  const steps: { readonly reason: Reason; readonly refused: readonly SimNode[] }[] = [];
  let left = cluster.presentNodes();
  for (const filter of [...fixedFilters, ...filters]) {
    let passed: SimNode[];
    if ('passes' in filter) {
      passed = left.filter(filter.passes);
    } else {
      const numbers = Int32Array.from(left, ({ index }) => index);
      passed = Array.from(numbers.subarray(0, filter.keep(numbers, 0, numbers.length, pod)), (index) => cluster.nodes[index]);
    }
    if (passed.length === left.length) continue;
    const kept = new Set(passed);
    const refused = left.filter((node) => !kept.has(node));
    const reason = filter.explain(refused, pod, reasons);
    for (const node of refused) reasons.set(node, reason);
    steps.unshift({ reason, refused });
    left = passed;
  }
  if (steps.length === 0) return NO_NODES;

  const { filter, cause, remedy } = steps[0].reason;
  const clauses = steps.map(({ reason: { state, detail }, refused }) => `${nodesAre(refused)} ${state}${detail ? ` (${detail})` : ''}`);
  return { filter, cause: cause ?? clauses.join('; '), remedy };
}
