import type { NodeSelectorTerm } from '../../kubernetes/types';

/** Where a volume can be used. Undefined for everywhere. */
export type Reach = readonly NodeSelectorTerm[] | undefined;

/** A PersistentVolume that no claim has. */
export interface FreeVolume {
  readonly name: string;

  /** In bytes. */
  readonly size: number;
  readonly reach: Reach;
}

/** How a StorageClass makes a volume. */
export interface Provisioning {
  /** The class's `allowedTopologies`. */
  readonly allowed: Reach;

  /** What the new volume is tied to. */
  readonly scope: 'node' | 'zone' | 'two-zones' | 'none';
}

/** A PersistentVolumeClaim, and what it means for the pods that mount it. */
export interface Claim {
  readonly name: string;

  /** Who can use it at a time: `one-node` for a ReadWriteOnce disk that is attached, `one-pod` for ReadWriteOncePod. */
  readonly sharing: 'one-node' | 'one-pod' | 'many';

  /** Set when the claim has its volume. */
  readonly bound?: { readonly reach: Reach };

  /** The volumes that it may bind to, the smallest first. */
  readonly candidates: readonly FreeVolume[];

  /** Undefined when no volume is made for it. */
  readonly provisioning?: Provisioning;

  /** It gets its volume at once, wherever its pod may run. */
  readonly immediate: boolean;

  /** For a StatefulSet's claim, its ordinal and what all claims of its template have in common. */
  readonly member?: { readonly ordinal: number; readonly family: string };

  /** Why it may get no volume. */
  readonly unbindable?: string;

  /** There is no such claim, and nothing makes one. */
  readonly missing?: boolean;
}
