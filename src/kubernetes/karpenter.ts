import type { Quantity, Requirement, Taint } from './types';

export const KARPENTER_GROUP = 'karpenter.sh';
export const KARPENTER_AWS_GROUP = 'karpenter.k8s.aws';

/** On every node that Karpenter has made: the name of its NodePool. */
export const NODE_POOL_LABEL = 'karpenter.sh/nodepool';
export const CAPACITY_TYPE_LABEL = 'karpenter.sh/capacity-type';

export interface NodeClassRef {
  readonly group?: string;
  readonly kind?: string;
  readonly name?: string;
}

/** What the check reads of a NodePool, in v1 and v1beta1. */
export interface KarpenterNodePoolSpec {
  readonly template?: {
    readonly metadata?: { readonly labels?: Record<string, string> };
    readonly spec?: {
      readonly requirements?: readonly Requirement[];
      readonly taints?: readonly Taint[];
      readonly startupTaints?: readonly Taint[];
      readonly nodeClassRef?: NodeClassRef;
      /** How long a node's drain may take, as in `1h30m`. */
      readonly terminationGracePeriod?: string;
      /** v1beta1 only. In v1 it is the node class's. */
      readonly kubelet?: { readonly maxPods?: number };
    };
  };
  readonly limits?: Record<string, Quantity>;
  readonly weight?: number;
  /** A static NodePool has this many nodes, whatever the pods need. */
  readonly replicas?: number;
}

const SECONDS_IN: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600 };

/** Undefined for text that a NodePool does not take as a duration. */
export function secondsOfDuration(text: string): number | undefined {
  if (!/^(\d{1,9}[smh])+$/.test(text)) return undefined;
  return [...text.matchAll(/(\d+)(.)/g)].reduce((sum, [, amount, unit]) => sum + Number(amount) * SECONDS_IN[unit], 0);
}

/** What the check reads of an EC2NodeClass. */
export interface Ec2NodeClass {
  readonly spec?: { readonly kubelet?: { readonly maxPods?: number } };
  readonly status?: { readonly subnets?: readonly { readonly zone?: string }[] };
}
