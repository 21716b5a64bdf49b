import type { NodeInfo } from '../../../inventory/node-info';
import type { Pod } from '../../state/pods';
import type { DomainCounts } from '../../state/topology';

export type FilterId =
  | 'node-name'
  | 'node-affinity'
  | 'taints'
  | 'cordon'
  | 'unreachable'
  | 'volume-zone'
  | 'volume-node'
  | 'volume-binding'
  | 'volume-single-pod'
  | 'resources'
  | 'host-ports'
  | 'pod-affinity'
  | 'pod-anti-affinity'
  | 'topology-label'
  | 'topology-spread';

/** Why a filter kept a pod off some nodes. */
export interface Reason {
  readonly filter: FilterId;

  /** Completes "the node is": `tainted`. */
  readonly state: string;

  /** The setting or the numbers behind it. */
  readonly detail?: string;

  /** The whole cause, where the state of the refused nodes would not explain it. */
  readonly cause?: string;
  readonly remedy: string;
}

/** The nodes that one filter refused, of those that reached it. */
export interface Step {
  readonly refused: readonly NodeInfo[];
  readonly reason: Reason;
}

interface Explains {
  /** `earlier` has the steps before this one, the latest first. */
  explain(refused: readonly NodeInfo[], pod: Pod, earlier: readonly Step[]): Reason;
}

/** A filter whose answer for a node never changes. */
export interface FixedFilter extends Explains {
  /** All of the pod that the answer depends on. */
  readonly reads: unknown;
  passes(node: NodeInfo): boolean;
}

/** A filter whose answer depends on what runs where. */
export interface Filter extends Explains {
  /** The counts that it reads. A refused pod is tried again when one changes, a pod leaves or a node changes. */
  readonly counters?: readonly DomainCounts[];

  /** It stands for the required anti-affinity of other pods, where the pod has no such term against them. */
  readonly isOthersAntiAffinity?: boolean;

  /** Whether its answers for a pod stay the same, whichever pods of a lower priority go. The default is no. */
  isBeyondPreemption?(pod: Pod): boolean;

  /** Moves the nodes that pass to the front of `nodes[from..to)`, and returns where they end. */
  keep(nodes: Int32Array, from: number, to: number, pod: Pod): number;
}

/** `keep` by a test, for the filters that few pods have. The others spell the loop out, which is several times quicker. */
export function keepIf(nodes: Int32Array, from: number, to: number, passes: (node: number) => boolean): number {
  let end = from;
  for (let i = from; i < to; i++) {
    if (passes(nodes[i])) nodes[end++] = nodes[i];
  }
  return end;
}
