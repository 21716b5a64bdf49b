import { groupBy } from '../collections';
import { Condition } from '../nodes';
import { type Outcomes, worseStanding } from '../outcome';
import type { Rehearsal } from '../rehearsal';
import { toleratesForever, UNREACHABLE_NO_EXECUTE } from '../tolerations';

/** Cuts off each zone in turn, and waits until the pods' tolerations have run out. */
export function zoneLossDrill(rehearsal: Rehearsal, outcomes: Outcomes): void {
  const { world, autoscaler } = rehearsal;
  const { cluster } = world;
  for (const [zone, nodes] of groupBy(cluster.presentNodes(), (node) => node.zone)) {
    if (zone === undefined) continue;
    autoscaler.lostZone = zone;
    for (const { index } of nodes) cluster.setCondition(index, Condition.UNREACHABLE);

    const hit = nodes.flatMap(({ index }) => cluster.podsOn[index]).filter((pod) => rehearsal.takesPart(pod));
    for (const pod of hit) {
      if (!toleratesForever(pod.podClass.spec, UNREACHABLE_NO_EXECUTE)) world.delete(pod);
    }
    rehearsal.settle();
    for (const workload of new Set(hit.map(({ owner }) => owner!.workload))) {
      const { afterLoss } = outcomes.get(workload)!;
      afterLoss.set(zone, worseStanding(afterLoss.get(zone), rehearsal, workload));
    }

    for (const { index } of nodes) cluster.setCondition(index, Condition.UP);
    autoscaler.lostZone = undefined;
    rehearsal.restoreAll();
  }
}
