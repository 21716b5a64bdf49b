import { type Filter, keepIf } from './filter';
import type { NodeInfo } from '../../../inventory/node-info';
import { formatAmount } from '../../../kubernetes/phrases';
import type { PodRequests } from '../../../kubernetes/pod-requests';
import { maxOf } from '../../../support/collections';
import type { NodeResources } from '../../state/node-resources';

export function resourceFilter(requests: PodRequests, nodeResources: NodeResources): Filter {
  // A pod that asks for none of a resource fits even where it is overbooked.
  const cpu = requests.cpu || -Infinity;
  const memory = requests.memory || -Infinity;
  return {
    keep(nodes, from, to) {
      let end = keepRoomy(nodes, from, to, nodeResources, cpu, memory);
      for (const [name, amount] of requests.others) {
        const free = nodeResources.free(name);
        end = keepIf(nodes, from, end, (node) => free[node] >= amount);
      }
      return end;
    },
    explain(refused) {
      const needs = [['cpu', cpu], ['memory', memory], ...requests.others, ['pods', 1]] as const;
      const shortages = needs
        .map(([name, amount]) => ({ name, text: shortage(name, amount, nodeResources.free(name), refused) }))
        .filter(({ text }) => text);
      const lowered = shortages.map(({ name }) => name).filter((name) => name !== 'pods');
      return {
        filter: 'resources',
        state: 'full',
        detail: shortages.map(({ text }) => text).join('; '),
        remedy:
          lowered.length > 0
            ? `Add nodes, or lower the request for ${lowered.join(' and ')}.`
            : 'Add nodes, or raise their limit on pods.',
      };
    },
  };
}

function keepRoomy(
  nodes: Int32Array,
  from: number,
  to: number,
  { freePods, freeCpu, freeMemory, leastFree }: NodeResources,
  cpu: number,
  memory: number,
): number {
  if (leastFree.pods >= 1 && leastFree.cpu >= cpu && leastFree.memory >= memory) return to;
  let end = from;
  for (let i = from; i < to; i++) {
    const node = nodes[i];
    if (freePods[node] < 1 || freeCpu[node] < cpu || freeMemory[node] < memory) continue;
    if (end < i) nodes[end] = node;
    end++;
  }
  return end;
}

function shortage(name: string, amount: number, free: Float64Array, nodes: readonly NodeInfo[]): string | undefined {
  const short = nodes.filter(({ index }) => free[index] < amount);
  if (short.length === 0) return undefined;
  if (short.every(({ allocatable }) => !Object.hasOwn(allocatable, name))) return `status.allocatable lists no ${name}`;
  if (name === 'pods') return 'no further pod is allowed';
  return `a pod needs ${formatAmount(name, amount)} ${name}, with at most ${formatAmount(
    name,
    maxOf(short, ({ index }) => free[index]),
  )} free`;
}
