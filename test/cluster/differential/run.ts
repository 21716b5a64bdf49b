import { ControlPlane } from '..';

const PACES = [
  { startMs: 20, stopMs: 20 },
  { startMs: 250, stopMs: 20 },
  { startMs: 20, stopMs: 250 },
];

/** Real pods are sometimes slower to start and sometimes slower to stop, so stages take turns. */
export function varyPace(plane: ControlPlane) {
  plane.kubelet.pace = (pod) => PACES[Number(pod.metadata.namespace.replace(/\D/g, '')) % PACES.length];
}

/** Maps over the items, a few at a time. Much of a case's time is waiting. */
export async function mapSome<T, R>(items: T[], atOnce: number, work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  await Promise.all(
    Array.from({ length: atOnce }, async () => {
      for (const [i, item] of queue) results[i] = await work(item);
    }),
  );
  return results;
}
