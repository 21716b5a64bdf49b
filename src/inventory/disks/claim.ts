import type { FreeVolumes, Reach } from './free-volumes';

export type { FreeVolume, Reach } from './free-volumes';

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

  /** The volumes that it may bind to. */
  readonly candidates: FreeVolumes;

  /** Undefined when no volume is made for it. */
  readonly provisioning?: Provisioning;

  /** It gets its volume at once, wherever its pod may run. */
  readonly immediate: boolean;

  /** For a StatefulSet's claim, its ordinal and what all claims of its template have in common. */
  readonly member?: { readonly ordinal: number; readonly family: string };

  /** It has a volume that the input lacks, and that is only taken to stay in one zone. */
  readonly zoneIsAssumed?: boolean;

  /** Why it may get no volume. */
  readonly unbindable?: string;

  /** There is no such claim, and nothing makes one. */
  readonly missing?: boolean;
}
