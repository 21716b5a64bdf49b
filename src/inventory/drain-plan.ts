import type { DrainSettings } from './input';
import type { NodeFacts } from './node-info';
import { scaled } from '../kubernetes/percentages';
import { matchesSelector } from '../kubernetes/selectors';
import { HOSTNAME_LABEL } from '../kubernetes/well-known';

/** Nodes that are down are not drained: no kubelet is there to stop their pods. */
export function isDrained(node: NodeFacts, { selector = {} }: DrainSettings): boolean {
  return !node.down && matchesSelector(selector, node.labels);
}

/** How many of some nodes are drained at a time. A percentage rounds up. */
export function batchSize({ parallel = 1 }: DrainSettings, nodes: number): number {
  return Math.max(1, scaled(parallel, nodes, Math.ceil));
}

/** With a surge, a new node for each that is drained. It differs in its name, and so lacks the old one's local disks. */
export function replacementNodes(nodes: readonly NodeFacts[], drain: DrainSettings): NodeFacts[] {
  if (!drain.surge) return [];
  return nodes
    .filter((node) => node.spareOf === undefined && isDrained(node, drain))
    .map((node) => {
      const name = `${node.name}-replacement`;
      const oldNames = [node.name, node.labels[HOSTNAME_LABEL]];
      const isName = (key: string, value: string): boolean =>
        oldNames.includes(value) && /node|host|name/i.test(key.split('/').at(-1)!);
      const labels = Object.entries(node.labels).map(([key, value]) => [key, isName(key, value) ? name : value]);
      return {
        name,
        labels: Object.fromEntries(labels),
        // Kubernetes sets these for the state that a node is in.
        taints: node.taints.filter(({ key }) => !key.startsWith('node.kubernetes.io/')),
        unschedulable: false,
        allocatable: node.allocatable,
        replaces: node.name,
      };
    });
}
