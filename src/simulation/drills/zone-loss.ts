import { groupBy } from '../../support/collections';
import { Condition } from '../nodes';
import type { Outcome, Outcomes } from '../outcome';
import type { Rehearsal } from '../rehearsal';
import { toleratesForever, UNREACHABLE_NO_EXECUTE } from '../tolerations';
import type { Workload } from '../workload';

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
    for (const workload of new Set(hit.map(({ owner }) => owner!.workload))) record(outcomes.get(workload)!, zone, rehearsal, workload);

    for (const { index } of nodes) cluster.setCondition(index, Condition.UP);
    autoscaler.lostZone = undefined;
    rehearsal.restoreAll();
  }
}

/** Keeps the fewest survivors. Among equals it keeps those of the reported deploy, so that the report tells one story where it can. */
function record({ afterLoss, deployedUnder }: Outcome, zone: string, rehearsal: Rehearsal, workload: Workload): void {
  const nodes = rehearsal.runningNodes(workload);
  const fewest = afterLoss.get(zone)?.nodes.length ?? workload.replicas;
  if (nodes.length > fewest || (nodes.length === fewest && deployedUnder !== rehearsal.world.order)) return;
  // A finding tells the cause for the worst zone only, and finding it takes a pass over all nodes.
  const explained = nodes.length === workload.replicas
    || [...afterLoss].some(([other, loss]) => other !== zone && loss.refusal && loss.nodes.length <= nodes.length);
  afterLoss.set(zone, { nodes, before: rehearsal.deployedNodes(workload), refusal: explained ? undefined : rehearsal.refusal(workload) });
}
