import type { Workload } from '../../inventory/workload';
import { toleratesForever, UNREACHABLE_NO_EXECUTE } from '../../kubernetes/tolerations';
import { groupBy } from '../../support/collections';
import type { DrillRecord, Records } from './record';
import { NodeState } from '../state/node-state';
import type { Trial } from '../trial';

/** Cuts off each zone in turn, and waits until the pods' tolerations have run out. */
export function zoneLossDrill(trial: Trial, records: Records): void {
  const { loop, provisioner } = trial;
  const { cluster } = loop;
  for (const [zone, nodes] of groupBy(cluster.presentNodes(), (node) => node.zone)) {
    if (zone === undefined) continue;
    provisioner.lostZone = zone;
    for (const { index } of nodes) cluster.setNodeState(index, NodeState.UNREACHABLE);

    const hit = nodes.flatMap(({ index }) => cluster.podsOn[index]).filter((pod) => trial.takesPart(pod));
    for (const pod of hit) {
      if (!toleratesForever(pod.podClass.spec, UNREACHABLE_NO_EXECUTE)) loop.delete(pod);
    }
    trial.settle();
    for (const workload of new Set(hit.map(({ owner }) => owner!.workload))) {
      record(records.get(workload)!, zone, trial, workload);
    }

    for (const { index } of nodes) cluster.setNodeState(index, NodeState.UP);
    provisioner.lostZone = undefined;
    trial.restoreAll();
  }
}

/** Keeps the fewest survivors. Among equals it keeps those of the reported deploy, so that the report tells one story where it can. */
function record({ afterLoss, deployedUnder }: DrillRecord, zone: string, trial: Trial, workload: Workload): void {
  const nodes = trial.runningNodes(workload);
  const fewest = afterLoss.get(zone)?.nodes.length ?? workload.replicas;
  if (nodes.length > fewest || (nodes.length === fewest && deployedUnder !== trial.loop.order)) return;
  // A finding tells the cause for the worst zone only, and finding it takes a pass over all nodes.
  const explained =
    nodes.length === workload.replicas ||
    [...afterLoss].some(([other, loss]) => other !== zone && loss.diagnosis && loss.nodes.length <= nodes.length);
  afterLoss.set(zone, {
    nodes,
    before: trial.startNodes(workload),
    diagnosis: explained ? undefined : trial.diagnosis(workload),
  });
}
