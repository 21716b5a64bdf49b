// Advice for pods whose disks decide where they run, so that no change to their spread moves them.
import type { Claim } from '../inventory/disks/claim';
import { isOnOneNode } from '../inventory/disks/volumes';
import type { Workload } from '../inventory/workload';
import { HOSTNAME_LABEL } from '../kubernetes/well-known';

/** Nothing makes a volume for it, so it goes where a free one is. */
function takesFreeVolume({ bound, provisioning, candidates }: Claim): boolean {
  return bound === undefined && provisioning === undefined && candidates.all.some(({ reach }) => reach !== undefined);
}

/** Undefined where no disk keeps a pod from another domain of `key`. Unless it `holdsAll`, a spread can place some. */
export function diskAdvice(workload: Workload, key: string): { remedy: string; holdsAll: boolean } | undefined {
  const holds = ({ bound }: Claim): boolean =>
    bound?.reach !== undefined && (key !== HOSTNAME_LABEL || isOnOneNode(bound.reach));
  const members = Array.from({ length: workload.replicas }, (_, ordinal) => [
    ...workload.sharedClaims,
    ...workload.memberClaims(ordinal),
  ]);
  const held = members.flatMap((claims) => claims.find(holds) ?? []);
  if (held.length === 0) {
    const claim = members.flat().find(takesFreeVolume);
    return (
      claim && {
        holdsAll: false,
        remedy:
          `Its pods run only where a free PersistentVolume fits their claims, such as ${claim.name}, ` +
          `so each place that they should use needs one.`,
      }
    );
  }
  const [place, unit] = isOnOneNode(held[0].bound!.reach) ? ['on its node', 'node'] : ['in its zone', 'zone'];
  const holdsAll = held.length === members.length;
  return {
    holdsAll,
    remedy:
      `A disk holds ${holdsAll ? 'each pod' : 'each pod that has one'} ${place}, as that of claim ${held[0].name} does, ` +
      `so no constraint moves it: give a pod a new disk in another place, or use storage that is not tied to a ${unit}.`,
  };
}
