import { labelValue } from '../kubernetes/selectors';
import { isSpot } from '../kubernetes/spot';
import type { Labels } from '../kubernetes/types';
import { HOSTNAME_LABEL } from '../kubernetes/well-known';

/** A node, or a group of nodes that a pool could start, which has no names yet. */
export interface Machine {
  readonly name?: string;
  readonly labels: Labels;
  readonly zone?: string;
}

/** A way to divide the nodes into failure domains, whose nodes fail together. The drill loses each domain in turn. */
export interface LossKind {
  /** As users write it. */
  readonly name: string;

  /** What one of its domains is called, where there is a word for that. */
  readonly noun?: 'zone' | 'node';

  /** The label that the user named it by. */
  readonly key?: string;

  /** The only domain of a loss that always takes the same nodes. In any other, every node should be in some domain. */
  readonly onlyDomain?: string;

  /** The Nodes are deleted. Otherwise they stay, and are unreachable. */
  readonly deletesNodes?: boolean;

  /** Every workload is judged by it, also another team's, and one without an objective. */
  readonly judgesAll?: boolean;

  /** Undefined for a node that is in none. */
  domainOf(machine: Machine): string | undefined;

  /** The label over which to spread pods against it. `zoneKey` is the cluster's. */
  spreadKey(zoneKey: string): string | undefined;

  /** Completes "the loss of". */
  describe(domain: string): string;
}

/** Nodes that are lost together: zone a, node n1, or the spot nodes. */
export interface FailureDomain {
  readonly loss: LossKind;
  readonly domain: string;
}

export const ZONE_LOSS: LossKind = {
  name: 'zone',
  noun: 'zone',
  judgesAll: true,
  domainOf: ({ zone }) => zone,
  spreadKey: (zoneKey) => zoneKey,
  describe: (zone) => `zone ${zone}`,
};

export const NODE_LOSS: LossKind = {
  name: 'node',
  noun: 'node',
  domainOf: ({ name }) => name,
  spreadKey: () => HOSTNAME_LABEL,
  describe: (name) => `node ${name}`,
};

export const SPOT_LOSS: LossKind = {
  name: 'spot',
  onlyDomain: 'spot',
  deletesNodes: true,
  domainOf: (machine) => (isSpot(machine) ? 'spot' : undefined),
  spreadKey: () => undefined,
  describe: () => 'the spot nodes',
};

export const BUILT_IN_LOSSES: readonly LossKind[] = [ZONE_LOSS, NODE_LOSS, SPOT_LOSS];

function lossByLabel(name: string): LossKind {
  const [key, onlyDomain] = name.split('=') as [string, string?];
  return {
    name,
    key,
    onlyDomain,
    domainOf({ labels }) {
      const value = labelValue(labels, key);
      return onlyDomain === undefined || value === onlyDomain ? value : undefined;
    },
    spreadKey: () => key,
    describe: (value) => `the nodes with ${key}=${value}`,
  };
}

/** `if zone a is lost`, `if the spot nodes are lost`. */
export function ifLost({ loss, domain }: FailureDomain, lost = loss.describe(domain)): string {
  return `if ${lost} ${loss.noun === undefined ? 'are' : 'is'} lost`;
}

/** The name of the drill for a loss, as the JSON report has it. */
export function drillOfLoss(name: string): string {
  return `${name}Loss`;
}

export function lossNamed(name: string): LossKind {
  return BUILT_IN_LOSSES.find((loss) => loss.name === name) ?? lossByLabel(name);
}

/** The losses that are always drilled, and then those of some names. */
export function lossesNamed(names: readonly string[]): LossKind[] {
  return [...new Set([...BUILT_IN_LOSSES, ...[...new Set(names)].sort().map(lossNamed)])];
}

/** Whether the nodes can show a loss. A cluster without spot nodes shows that their loss takes nothing. */
export function canShow(loss: LossKind, nodes: readonly Machine[]): boolean {
  return loss === SPOT_LOSS || nodes.some((node) => loss.domainOf(node) !== undefined);
}
