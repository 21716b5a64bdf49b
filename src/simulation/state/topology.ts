import { NodeState } from './node-state';
import type { NodeInfo } from '../../inventory/node-info';
import { labelValue } from '../../kubernetes/selectors';
import { cached } from '../../support/collections';

/** The domain of the nodes that lack a topology's label. No pod is ever counted in it. */
export const NO_DOMAIN = 0;

/** Nodes parted into numbered domains by the value of one label. */
export class Topology {
  /** By node. */
  public readonly domainOf: Int32Array;

  /** The label's value, by domain. */
  public readonly values: readonly string[];

  /** By node, a 1 for those that have the label. */
  public readonly labelled: Int32Array;

  /** Some node lacks the label. */
  public readonly partial: boolean;

  /** Stands in for the counts of every empty counter. */
  public readonly zeros: Int32Array;

  /** Counts that emptied counters gave back. */
  public readonly unused: Int32Array[] = [];

  constructor(
    public readonly key: string,
    nodes: readonly NodeInfo[],
  ) {
    const domains = new Map<string | undefined, number>([[undefined, NO_DOMAIN]]);
    this.domainOf = Int32Array.from(nodes, (node) => cached(domains, labelValue(node.labels, key), () => domains.size));
    this.values = [...domains.keys()].map((value) => value ?? '');
    this.labelled = this.domainOf.map((domain) => Number(domain !== NO_DOMAIN));
    this.partial = this.domainOf.includes(NO_DOMAIN);
    this.zeros = new Int32Array(domains.size);
  }
}

/** The nodes that a spread constraint counts, and the domains that they make. */
export class EligibleDomains {
  /** By domain. */
  public readonly nodesIn: Int32Array;
  public domains = 0;

  /** A node counts if it has a 1 in `candidates`, and its state has a 1 in `nodeStates`. */
  constructor(
    public readonly topology: Topology,
    private readonly candidates: Uint8Array,
    private readonly nodeStates: Uint8Array,
  ) {
    this.nodesIn = new Int32Array(topology.values.length);
  }

  public includes(node: number, nodeState: NodeState): boolean {
    return this.candidates[node] === 1 && this.nodeStates[nodeState] === 1;
  }

  /** Adds (1) or removes (-1) a node, if it counts in that state. */
  public count(node: number, nodeState: NodeState, change: 1 | -1): void {
    if (!this.includes(node, nodeState)) return;
    const domain = this.topology.domainOf[node];
    this.nodesIn[domain] += change;
    if (this.nodesIn[domain] === (change === 1 ? 1 : 0)) this.domains += change;
  }
}

/**
 * How many pods of some sort are in each domain, kept up as they come and go.
 * With `eligibleDomains` it counts as spread does: only on their nodes, and no terminating pods.
 * Without, it counts as affinity does: every pod that has a node.
 */
export class DomainCounts {
  /** By domain. */
  public counts: Int32Array;

  /** The domains that have a pod. */
  public occupied = 0;

  /** Grows with every change. */
  public changes = 0;

  /** `group` has the classes that it counts. */
  constructor(
    public readonly group: readonly { readonly priority: number }[],
    public readonly topology: Topology,
    public readonly eligibleDomains?: EligibleDomains,
  ) {
    this.counts = topology.zeros;
  }

  public count(node: number, change: 1 | -1, isDryRun: boolean): void {
    const { domainOf, zeros, unused } = this.topology;
    const domain = domainOf[node];
    if (domain === NO_DOMAIN) return;
    if (this.occupied === 0) this.counts = unused.pop() ?? new Int32Array(zeros.length);
    this.counts[domain] += change;
    if (this.counts[domain] === (change === 1 ? 1 : 0)) this.occupied += change;
    if (!isDryRun) this.changes++;
    if (this.occupied === 0) {
      unused.push(this.counts);
      this.counts = zeros;
    }
  }
}
