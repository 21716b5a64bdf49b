// Services that give pods their nodes on demand.
import { labelValue } from './selectors';
import type { Labels, Taint } from './types';

export interface Provider {
  readonly name: string;

  /** A machine for any pods that fit nowhere, a node for each single pod, or one Node that stands for all its room. */
  readonly supplies: 'machines' | 'node-per-pod' | 'virtual-node';

  /** It has at least this many zones, whichever it has nodes in now. */
  readonly zones: number;

  /** The labels that it gives a new node because a pod selects them. */
  readonly labelsOnRequest?: RegExp;
}

const COMPUTE_TYPE_LABEL = 'eks.amazonaws.com/compute-type';

export const FARGATE: Provider = { name: 'Fargate', supplies: 'node-per-pod', zones: 1 };
export const FARGATE_SCHEDULER = 'fargate-scheduler';
export const FARGATE_LABELS: Labels = { [COMPUTE_TYPE_LABEL]: 'fargate' };

const AUTO_MODE: Provider = {
  name: 'EKS Auto Mode',
  supplies: 'machines',
  zones: 2,
  labelsOnRequest: /^(eks\.amazonaws\.com\/instance-|node\.kubernetes\.io\/instance-type$)/,
};

/** It also makes nodes with any label of a user's, for a pod that selects and tolerates that. */
const AUTOPILOT: Provider = {
  name: 'GKE Autopilot',
  supplies: 'machines',
  zones: 3,
  labelsOnRequest: /^(?!topology\.|failure-domain\.|kubernetes\.io\/(os|hostname)$)/,
};
const VIRTUAL_KUBELET: Provider = { name: 'a virtual kubelet', supplies: 'virtual-node', zones: 0 };

export function providerOf(name: string, labels: Labels, taints: readonly Taint[]): Provider | undefined {
  const computeType = labelValue(labels, COMPUTE_TYPE_LABEL);
  if (computeType === 'fargate') return FARGATE;
  if (computeType === 'auto') return AUTO_MODE;
  // Autopilot's nodes have no label of their own. Those of a Standard cluster begin with gke-.
  if (name.startsWith('gk3-')) return AUTOPILOT;
  const isVirtual =
    labels.type === 'virtual-kubelet' || taints.some(({ key }) => key === 'virtual-kubelet.io/provider');
  return isVirtual ? VIRTUAL_KUBELET : undefined;
}
