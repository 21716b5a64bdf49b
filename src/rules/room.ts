// Whether a further pod would fit, so that no remedy asks for replicas that would stay Pending.
import type { RuleContext } from './rule';
import { eligibleAmong } from './spreading';
import { isPresent, type NodeInfo } from '../inventory/node-info';
import { requestsOf } from '../inventory/nodes/pool';
import { isGroup, membersOf, type Workload } from '../inventory/workload';
import { amountOf } from '../kubernetes/pod-requests';
import { cached, sumOf } from '../support/collections';

export const ADD_NODES_FIRST = 'Add nodes first: those that it may use have no room for another pod.';

const RESOURCES = ['cpu', 'memory', 'pods'] as const;
type Amounts = Record<(typeof RESOURCES)[number], number>;

const IN_USE = new WeakMap<RuleContext['results'], Map<NodeInfo, Amounts>>();

function inUseByNode(results: RuleContext['results']): Map<NodeInfo, Amounts> {
  const byNode = new Map<NodeInfo, Amounts>();
  for (const [workload, { start }] of results) {
    if (isGroup(workload)) continue;
    const requests = requestsOf(workload.spec);
    for (const node of start.nodes) {
      const inUse = cached(byNode, node, () => ({ cpu: 0, memory: 0, pods: 0 }));
      for (const name of RESOURCES) inUse[name] += requests[name];
    }
  }
  return byNode;
}

/** Whether the nodes that it may use have no room for another of its pods. Where a pool may add one, they have. */
export function nodesAreFull(unit: Workload, { results, nodes, hasPools }: RuleContext): boolean {
  if (results.get(unit)?.start.diagnosis?.filter === 'resources') return true;
  if (hasPools || results.size === 0) return false;
  const inUse = cached(IN_USE, results, () => inUseByNode(results));
  const free = (node: NodeInfo, name: keyof Amounts): number =>
    amountOf(name, node.allocatable[name]) - (inUse.get(node)?.[name] ?? 0);
  return membersOf(unit).every((member) => {
    const usable = eligibleAmong(nodes, member).filter((node) => isPresent(node) && !node.down && !node.unschedulable);
    const requests = requestsOf(member.spec);
    const fits = (some: readonly NodeInfo[]): boolean =>
      RESOURCES.every((name) => requests[name] === 0 || sumOf(some, (node) => free(node, name)) >= requests[name]);
    // Each workload lies as in its own worst order, so a node can seem to have the room that another seems to lack.
    return usable.length > 0 && !(fits(usable) && usable.some((node) => fits([node])));
  });
}

/** Advice that asks for more pods, if they would fit. */
export function ifRoom(advice: string, unit: Workload, context: RuleContext): string {
  return nodesAreFull(unit, context) ? ADD_NODES_FIRST : advice;
}
