import type { Requirement, Taint } from './types';

/** How one provider tells its spot nodes from the others. */
export interface SpotProvider {
  /** On every spot node. */
  readonly label: readonly [key: string, value: string];

  /** On an older kind of node that may be taken away too. */
  readonly olderLabel?: readonly [key: string, value: string];

  /** A label that all nodes have, and whose value differs on spot nodes. Pods can spread only over such a one. */
  readonly capacityKey?: string;

  /** Its spot nodes have `label` as a `NoSchedule` taint too, or often do. */
  readonly tainted?: boolean;
}

export const SPOT_PROVIDERS = {
  karpenter: { label: ['karpenter.sh/capacity-type', 'spot'], capacityKey: 'karpenter.sh/capacity-type' },
  eks: { label: ['eks.amazonaws.com/capacityType', 'SPOT'], capacityKey: 'eks.amazonaws.com/capacityType' },
  gke: {
    label: ['cloud.google.com/gke-spot', 'true'],
    olderLabel: ['cloud.google.com/gke-preemptible', 'true'],
    capacityKey: 'cloud.google.com/gke-provisioning',
    tainted: true,
  },
  aks: { label: ['kubernetes.azure.com/scalesetpriority', 'spot'], tainted: true },
} as const satisfies Record<string, SpotProvider>;

/** What keeps a pod off the spot nodes of a provider, or of them all. A node without the label passes. */
export function offSpotNodes(provider?: SpotProvider): Requirement[] {
  const providers: readonly SpotProvider[] = provider === undefined ? Object.values(SPOT_PROVIDERS) : [provider];
  return providers
    .flatMap(({ label, olderLabel }) => (olderLabel === undefined ? [label] : [label, olderLabel]))
    .map(([key, value]) => ({ key, operator: 'NotIn', values: [value] }));
}

export function onSpotNodes({ label: [key, value] }: SpotProvider): Requirement {
  return { key, operator: 'In', values: [value] };
}

export function spotTaintOf({ label: [key, value], tainted }: SpotProvider): Taint | undefined {
  return tainted ? { key, value, effect: 'NoSchedule' } : undefined;
}
