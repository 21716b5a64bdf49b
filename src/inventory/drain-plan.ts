import type { DrainSettings } from './input';
import type { NodeFacts } from './node-info';
import { GROUP_LABELS, nodePoolOf, rotationOf, upgraderOf } from './upgraders';
import { scaled } from '../kubernetes/percentages';
import { matchesSelector } from '../kubernetes/selectors';
import { HOSTNAME_LABEL } from '../kubernetes/well-known';
import { cloudZoneOf } from '../kubernetes/zones';
import { groupBy } from '../support/collections';

/** No kubelet is there to stop the pods of a node that is down. One that comes on demand is drained only by name. */
export function isDrained(node: NodeFacts, { selector }: DrainSettings): boolean {
  return !node.down && (selector === undefined ? node.provider === undefined : matchesSelector(selector, node.labels));
}

/** Karpenter replaces each node that it drains. A surge that is given, even of 0, is for its nodes too. */
function isReplaced(node: NodeFacts, drain: DrainSettings): boolean {
  if (!isDrained(node, drain)) return false;
  return drain.surge === undefined ? (rotationOf(node, drain)?.newNode ?? 'never') !== 'never' : drain.surge > 0;
}

/** Nodes that are drained one batch after another. */
export interface DrainRound<T> {
  readonly nodes: readonly T[];
  readonly batchSize: number;

  /** How many of the next nodes have their replacements started before a batch is drained. */
  readonly ahead: number;

  /** All are cordoned first, and they are drained in any order. */
  readonly cordonsAll: boolean;
}

/** Where they are replaced, the nodes of each managed group go as its service upgrades them. */
export function drainRounds<T extends NodeFacts>(present: readonly T[], drain: DrainSettings): DrainRound<T>[] {
  const { parallel } = drain;
  const roundOf = (node: T): string => {
    const zone = upgraderOf(node) === 'GKE' && cloudZoneOf(node);
    const groups = [nodePoolOf(node), ...GROUP_LABELS.map((key) => node.labels[key])];
    return isReplaced(node, drain) ? JSON.stringify([groups, zone]) : '';
  };
  const drained = present.filter((node) => isDrained(node, drain));
  return [...groupBy(drained, roundOf).values()].map((nodes) => {
    const surge = drain.surge ?? Number(rotationOf(nodes[0], drain)?.newNode === 'before');
    const upgrader = surge === 0 ? undefined : upgraderOf(nodes[0]);
    const atATime = parallel ?? (upgrader === 'GKE' || upgrader === 'AKS' ? surge : 1);
    const batchSize = Math.max(1, scaled(atATime, nodes.length, Math.ceil));
    if (upgrader !== 'EKS') return { nodes, batchSize, ahead: surge, cordonsAll: false };
    const zones = new Set(nodes.map(cloudZoneOf)).size;
    return { nodes, batchSize, ahead: Math.max(surge, batchSize, 2 * zones), cordonsAll: true };
  });
}

const UPGRADES = {
  EKS: 'as EKS upgrades a node group: new nodes first, all old ones cordoned, and drains in any order',
  GKE: 'as GKE upgrades a node pool: zone by zone, as many at a time as surge',
  AKS: 'as AKS upgrades a node pool: as many at a time as surge',
  Karpenter: 'as Karpenter does in a NodePool, each by a node of the same size and zone',
};

/** How the drill replaced the nodes, and where a managed upgrade is stricter. */
export function notesOnSurge(nodes: readonly NodeFacts[], drain: DrainSettings): string[] {
  const replaced = nodes.filter((node) => isReplaced(node, drain));
  return [...new Set(replaced.map((node) => (nodePoolOf(node) === undefined ? upgraderOf(node) : 'Karpenter')))].map(
    (upgrader) =>
      upgrader === undefined
        ? 'Nodes in no managed group were cordoned only when drained, and replaced in their own zones. EKS cordons all ' +
          'old nodes first, GKE drains as many at a time as surge, and AKS promises no zone.'
        : `Nodes were replaced ${UPGRADES[upgrader]}.`,
  );
}

/** A new node for each that is replaced. It differs in its name, and so lacks the old one's local disks. */
export function replacementNodes(nodes: readonly NodeFacts[], drain: DrainSettings): NodeFacts[] {
  return nodes
    .filter((node) => node.spareOf === undefined && isReplaced(node, drain))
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
