// What several rules need to know about how a workload is spread.
import { matchesSelector } from '../kubernetes/selectors';
import { termsOf } from '../kubernetes/terms';
import type { PodAffinityTerm } from '../kubernetes/types';
import { fixedFiltersOf } from '../simulation/filters';
import type { SimNode } from '../simulation/nodes';
import { topologyName } from '../simulation/phrases';
import { withLabelKeys } from '../simulation/pods';
import { candidatesWanted } from '../simulation/scheduler';
import { isHard } from '../simulation/spread';
import type { Workload } from '../simulation/workload';
import { countBy, maxOf } from '../support/collections';

/** Those of some nodes that a workload's selectors and tolerations allow. */
export function eligibleAmong(nodes: readonly SimNode[], { spec }: Workload): SimNode[] {
  const filters = fixedFiltersOf(spec);
  return nodes.filter((node) => filters.every((filter) => filter.passes(node)));
}

/** How many nodes the scheduler scores for a pod, if they can all be in one zone. It lists the zones in turn, so the largest one's rest is in a row. */
export function sampleWithin(zone: string, nodes: readonly SimNode[], eligible: readonly SimNode[]): number | undefined {
  const isPresent = ({ spareOf }: SimNode): boolean => !spareOf;
  const sample = candidatesWanted(nodes.filter(isPresent).length);
  const sizes = countBy(eligible.filter(isPresent), (node) => node.zone);
  return sizes.get(zone)! - maxOf(sizes, ([name, size]) => name === zone ? 0 : size) + 1 >= sample ? sample : undefined;
}

/** Its anti-affinity terms that select its own pods. */
export function termsAgainstItself({ spec, labels, namespace }: Workload): PodAffinityTerm[] {
  return termsOf(spec.affinity?.podAntiAffinity).filter(({ labelSelector, mismatchLabelKeys, namespaces = [], namespaceSelector }) =>
    matchesSelector(withLabelKeys(labelSelector, mismatchLabelKeys, labels, 'NotIn'), labels)
    && (namespaceSelector !== undefined || namespaces.length === 0 || namespaces.includes(namespace)));
}

/** How to make pods that crowd one domain of `key` use the others. */
export function spreadRemedy({ spec }: Workload, key: string): string {
  const constraint = spec.topologySpreadConstraints?.find(({ topologyKey }) => topologyKey === key);
  if (constraint === undefined) {
    return `Add a topology spread constraint on ${key} that selects its pods, with maxSkew: 1 and whenUnsatisfiable: DoNotSchedule.`;
  }
  const hard = isHard(constraint) ? '' : ', whenUnsatisfiable: DoNotSchedule';
  return `Give the ${topologyName(key)} constraint maxSkew: 1${hard} and a labelSelector that selects its pods, and see that other domains have room.`;
}
