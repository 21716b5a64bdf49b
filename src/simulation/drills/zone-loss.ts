import type { NodeInfo } from '../../inventory/node-info';
import { isDaemon, type Workload } from '../../inventory/workload';
import { labelValue } from '../../kubernetes/selectors';
import { toleratesForever, UNREACHABLE_NO_EXECUTE } from '../../kubernetes/tolerations';
import { ZONE_LABEL } from '../../kubernetes/well-known';
import { cached, countBy, groupBy } from '../../support/collections';
import { diagnosisOf, runningNodes } from '../observe';
import type { Recorder } from '../recorder';
import { NodeState } from '../state/node-state';
import { Phase, type PodClass } from '../state/pods';
import type { Trial } from '../trial';

// The node controller's defaults.
const UNHEALTHY_ZONE_SHARE = 0.55;
const MIN_UNHEALTHY_NODES = 3;
const LARGE_ZONE_NODES = 50;

type CloudZone = string | undefined;

function cloudZoneOf({ labels }: NodeInfo): CloudZone {
  return labelValue(labels, ZONE_LABEL);
}

/** The node controller evicts nothing in a small cloud zone of which most nodes are down, but not all. */
function zonesWithoutEvictions(
  sizes: ReadonlyMap<CloudZone, number>,
  nodesDown: ReadonlySet<NodeInfo>,
): Set<CloudZone> {
  const down = countBy(nodesDown, cloudZoneOf);
  const stops = ([zone, count]: [CloudZone, number]): boolean => {
    const size = sizes.get(zone)!;
    return (
      count >= MIN_UNHEALTHY_NODES && count < size && count / size >= UNHEALTHY_ZONE_SHARE && size <= LARGE_ZONE_NODES
    );
  };
  return new Set([...down].filter(stops).map(([zone]) => zone));
}

function recordRecovery(
  trial: Trial,
  recorder: Recorder,
  workload: Workload,
  zone: string,
  evictionsStopped: boolean,
): void {
  const { afterLoss } = recorder.of(workload);
  const sample = recorder.sampleOf(workload);
  const nodes = runningNodes(trial, workload);
  sample.fewestRecovered = Math.min(sample.fewestRecovered ?? Infinity, nodes.length);
  if (nodes.length >= (afterLoss.get(zone)?.nodes.length ?? Infinity)) return;
  // A finding tells the cause for the worst zone only, and finding it takes a pass over all nodes.
  const needsCause =
    nodes.length < sample.start.pods &&
    ![...afterLoss].some(([other, loss]) => other !== zone && loss.diagnosis && loss.nodes.length <= nodes.length);
  afterLoss.set(zone, { nodes, diagnosis: needsCause ? diagnosisOf(trial, workload) : undefined, evictionsStopped });
}

/** Cuts off each zone in turn, and waits until the pods' tolerations have run out. */
export function zoneLossDrill(trial: Trial, recorder: Recorder): void {
  const { loop, provisioner } = trial;
  const { cluster } = loop;
  const present = cluster.presentNodes();
  const cloudZoneSizes = countBy(present, cloudZoneOf);
  const alreadyDown = present.filter(({ down }) => down);
  const staysByClass = new Map<PodClass, boolean>();
  const stays = (podClass: PodClass): boolean =>
    cached(staysByClass, podClass, () => toleratesForever(podClass.spec, UNREACHABLE_NO_EXECUTE));
  for (const [zone, nodes] of groupBy(present, (node) => node.zone)) {
    if (zone === undefined) continue;
    provisioner.lostZone = zone;
    for (const { index } of nodes) cluster.setNodeState(index, NodeState.UNREACHABLE);
    const hit = nodes
      .flatMap(({ index }) => cluster.podsOn[index])
      .filter(({ owner, isActive }) => owner !== undefined && isActive && !isDaemon(owner.workload));

    const lostPods = countBy(
      hit.filter(({ phase }) => phase === Phase.READY),
      ({ owner }) => owner!.workload,
    );
    for (const [workload, lost] of lostPods) {
      const { survivors } = recorder.of(workload);
      survivors.set(zone, Math.min(survivors.get(zone) ?? Infinity, recorder.sampleOf(workload).start.pods - lost));
    }

    const spared = zonesWithoutEvictions(cloudZoneSizes, new Set([...alreadyDown, ...nodes]));
    const notEvicted = new Set<Workload>();
    for (const pod of hit) {
      if (spared.size > 0 && spared.has(cloudZoneOf(cluster.nodes[pod.node]))) notEvicted.add(pod.owner!.workload);
      else if (!stays(pod.podClass)) loop.delete(pod);
    }
    trial.settle();

    for (const workload of new Set([...lostPods.keys(), ...trial.changed])) {
      if (!isDaemon(workload)) recordRecovery(trial, recorder, workload, zone, notEvicted.has(workload));
    }
    const elsewhere = (victim: Workload): number => recorder.sampleOf(victim).start.pods - (lostPods.get(victim) ?? 0);
    recorder.recordPreemptions(trial, (victim) => runningNodes(trial, victim).length < elsewhere(victim), zone);

    provisioner.lostZone = undefined;
    trial.restoreAll(() => {
      for (const { index } of nodes) cluster.setNodeState(index, NodeState.UP);
    });
  }
}
