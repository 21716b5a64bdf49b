// What several rules need to know about how a workload is spread.
import { diskAdvice } from './held-by-disks';
import { pinnedZoneOf } from '../inventory/groups';
import { isPresent, type NodeInfo } from '../inventory/node-info';
import { isGroup, membersOf, type Workload } from '../inventory/workload';
import { candidatesWanted } from '../kubernetes/node-sampling';
import { mayUseNode } from '../kubernetes/node-selection';
import { topologyName } from '../kubernetes/phrases';
import { matchesSelector, withLabelKeys } from '../kubernetes/selectors';
import { isHard, termsOf } from '../kubernetes/terms';
import type { PodAffinityTerm } from '../kubernetes/types';
import { HOSTNAME_LABEL } from '../kubernetes/well-known';
import { countBy, maxOf } from '../support/collections';

/** Those of some nodes that a workload's selectors and tolerations allow. */
export function eligibleAmong(nodes: readonly NodeInfo[], workload: Workload): NodeInfo[] {
  const members = membersOf(workload);
  return nodes.filter((node) => node.replaces === undefined && members.some(({ spec }) => mayUseNode(spec, node)));
}

/**
 * On a large cluster the scheduler scores only a sample of the nodes. This is its size, if it can lie wholly in `zone`.
 * The scheduler's list takes one node of each zone in turn, so it ends with a run of nodes of the largest zone.
 */
export function sampleWithin(
  zone: string,
  nodes: readonly NodeInfo[],
  eligible: readonly NodeInfo[],
): number | undefined {
  const sample = candidatesWanted(nodes.filter(isPresent).length);
  const sizes = countBy(eligible.filter(isPresent), (node) => node.zone);
  return sizes.get(zone)! - maxOf(sizes, ([name, size]) => (name === zone ? 0 : size)) + 1 >= sample
    ? sample
    : undefined;
}

/** Its anti-affinity terms that select its own pods. */
export function termsAgainstItself({ spec, labels, namespace }: Workload): PodAffinityTerm[] {
  return termsOf(spec.affinity?.podAntiAffinity).filter(
    ({ labelSelector, mismatchLabelKeys, namespaces = [], namespaceSelector }) =>
      matchesSelector(withLabelKeys(labelSelector, mismatchLabelKeys, labels, 'NotIn'), labels) &&
      (namespaceSelector !== undefined || namespaces.length === 0 || namespaces.includes(namespace)),
  );
}

/** How to make pods that crowd one domain of `key` use the others. */
export function spreadRemedy(workload: Workload, key: string): string {
  const isPinned = isGroup(workload) && workload.members.some((member) => pinnedZoneOf(member, key) !== undefined);
  if (isPinned && key !== HOSTNAME_LABEL) {
    return `Pin its sets to different values of ${key}, or move some of its pods to the other sets.`;
  }
  const disks = diskAdvice(workload, key);
  if (disks?.holdsAll) return disks.remedy;
  if (disks !== undefined) return `${constraintRemedy(workload, key)} ${disks.remedy}`;
  const mayHaveDrifted = workload.live.length > 0 && !workload.applied && workload.set.controller === 'Deployment';
  const remedy = constraintRemedy(workload, key);
  return mayHaveDrifted ? `${remedy} If the pods have only drifted there, kubectl rollout restart is enough.` : remedy;
}

function constraintRemedy({ spec }: Workload, key: string): string {
  const constraint = spec.topologySpreadConstraints?.find(({ topologyKey }) => topologyKey === key);
  if (constraint === undefined) {
    return (
      `Add a topology spread constraint on ${key} that selects its pods, ` +
      `with maxSkew: 1 and whenUnsatisfiable: DoNotSchedule.`
    );
  }
  const hard = isHard(constraint) ? '' : ', whenUnsatisfiable: DoNotSchedule';
  return (
    `Give the ${topologyName(key)} constraint maxSkew: 1${hard} and a labelSelector that selects its pods, ` +
    `and see that other domains have room.`
  );
}
