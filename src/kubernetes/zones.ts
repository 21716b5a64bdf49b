import { labelValue } from './selectors';
import type { Labels } from './types';
import { ZONE_LABEL } from './well-known';

/** Deprecated since 1.17, and still all that some clouds and installers set. */
export const OLDER_ZONE_LABEL = 'failure-domain.beta.kubernetes.io/zone';
export const ZONE_LABELS = [ZONE_LABEL, OLDER_ZONE_LABEL];

/** A node's zone as the scheduler's list of nodes and the node controller read it: from either label. */
export function cloudZoneOf({ labels }: { readonly labels: Labels }): string | undefined {
  return labelValue(labels, ZONE_LABEL) ?? labelValue(labels, OLDER_ZONE_LABEL);
}

/** The zones that some nodes are in, sorted. */
export function zonesAmong(nodes: readonly { readonly zone?: string }[]): string[] {
  return [...new Set(nodes.flatMap(({ zone }) => zone ?? []))].sort();
}
