// What the rules on pods that share one node or one zone have in common.
import type { Advice } from './rule';
import type { Workload } from '../inventory/workload';

/** Pods that were found where they are `run` there, and those that the manifests make `land` there. */
export function verbFor({ applied }: Workload): string {
  return applied ? 'land' : 'run';
}

/** Advice for pods that a shared disk keeps together. */
export function heldByDisk({ sharedClaims }: Workload, crowded: string): Advice | undefined {
  const tying = sharedClaims.find(({ sharing, bound, provisioning }) => {
    return sharing !== 'many' || (bound ? bound.reach !== undefined : provisioning?.scope !== 'none');
  });
  return (
    tying && {
      message: `${crowded}, with the volume of claim ${tying.name}.`,
      remedy: 'Give each pod its own claim in a StatefulSet, or use ReadWriteMany storage.',
    }
  );
}
