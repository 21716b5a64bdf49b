import type { Claim } from './claim';
import type { Claims } from './claims';
import { type DumpedPod, sharedClaimNamesOf } from '../live/dumped-pods';
import type { DeclaredSet } from '../live/owners';

export interface WorkloadClaims {
  readonly shared: readonly Claim[];

  /** The names of shared claims that the input lacks. */
  readonly unknown: readonly string[];
  readonly ofMember: (ordinal: number) => readonly Claim[];
  ofPod(pod: DumpedPod): readonly Claim[];
}

/** The claims that a workload's pods mount. `ordinals` has the members in the dump, whose disks outlive them. */
export function claimsOfWorkload(
  { subject, set }: DeclaredSet,
  ordinals: ReadonlyMap<DumpedPod, number> | undefined,
  mostReplicas: number,
  claims: Claims,
): WorkloadClaims {
  const { namespace } = subject;
  const several = mostReplicas > 1 || set.controller === 'DaemonSet';
  const names = sharedClaimNamesOf(set);
  const resolve = (name: string): Claim[] => [claims.named(namespace, name, several) ?? []].flat();
  const shared = names.flatMap(resolve);
  const members = new Map([...(ordinals ?? [])].map(([pod, ordinal]) => [ordinal, pod]));

  const ofMember = (ordinal: number): Claim[] => {
    const seen = members.get(ordinal)?.claimNames.filter((name) => !names.includes(name)) ?? [];
    const templates = set.claimTemplates ?? (set.volumeClaims ? [{ name: 'data' }] : []);
    if (seen.length > 0) return seen.map((name) => claims.orNew(namespace, name, {}));
    return templates.map((template) => {
      const family = `${template.name}-${set.name}`;
      return claims.orNew(namespace, `${family}-${ordinal + (set.firstOrdinal ?? 0)}`, template, { ordinal, family });
    });
  };
  return {
    shared,
    unknown: names.filter((name) => resolve(name).length === 0),
    ofMember,
    ofPod: (pod) => {
      if (ordinals !== undefined) return [...shared, ...ofMember(ordinals.get(pod)!)];
      // A snapshot may have no volumes.
      return pod.pod.spec?.volumes === undefined ? shared : pod.claimNames.flatMap(resolve);
    },
  };
}
