import type { Catalog } from './catalog';
import type { PodSpec } from '../kubernetes/types';

/** The named claims that a workload's pods all mount. */
export interface SharedClaims {
  /** Their volumes are taken to be in one zone. */
  readonly zonal: string[];

  /** Not in the manifests, and mounted by several pods: they may as well be network file systems. */
  readonly unknown: string[];
}

export function sharedClaimsOf(
  { volumes = [] }: PodSpec,
  namespace: string,
  replicas: number,
  catalog: Catalog,
): SharedClaims {
  const claims: SharedClaims = { zonal: [], unknown: [] };
  for (const name of volumes.flatMap((volume) => volume.persistentVolumeClaim?.claimName ?? [])) {
    const claim = catalog.find('PersistentVolumeClaim', namespace, name);
    const modes: unknown = claim?.object.spec?.accessModes;
    if (claim === undefined && replicas > 1) {
      claims.unknown.push(name);
    } else if (!Array.isArray(modes) || !(modes.includes('ReadWriteMany') || modes.includes('ReadOnlyMany'))) {
      claims.zonal.push(name);
    }
  }
  return claims;
}
