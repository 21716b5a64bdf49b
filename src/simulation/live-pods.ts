// Puts the pods of the dump where they are.
import type { Model } from './model';
import { orderOf } from './order';
import { type Fault, NO_NODE, Phase, type Pod, type SavedPod } from './state/pods';
import { Trial } from './trial';
import type { LivePod } from '../inventory/live/live-pod';
import { isDaemon, type Workload } from '../inventory/workload';

const PHASES: Readonly<Record<LivePod['state'], Phase>> = {
  ready: Phase.READY,
  unready: Phase.STARTING,
  unstarted: Phase.STARTING,
  unscheduled: Phase.PENDING,
  terminating: Phase.TERMINATING,
  lingering: Phase.TERMINATING,
};

function savedPodOf({ model, disks }: Trial, workload: Workload, pod: LivePod): SavedPod {
  const { state, ordinal, claims } = pod;
  const own = model.classes.get(workload)!.live.get(pod.template)!;
  const node = model.nodeNumbers.get(pod.nodeName ?? '') ?? NO_NODE;
  const isBound = state !== 'unscheduled';
  return {
    podClass: isBound ? own : own.template,
    disks:
      claims.length === 0 ? undefined : claims.map((claim) => (isBound ? disks.of(claim) : disks.forNewPod(claim))),
    ordinal,
    onlyNode: isDaemon(workload) ? node : undefined,
    fault: state === 'unready' || state === 'unstarted' || model.heldPods?.has(pod) ? (state as Fault) : undefined,
    node: isBound ? node : NO_NODE,
    phase: PHASES[state],
  };
}

function adopt(trial: Trial, workload: Workload): [LivePod, Pod][] {
  const controller = trial.resetController(workload);
  const adopted: [LivePod, Pod][] = [];
  for (const live of workload.live) {
    const saved = savedPodOf(trial, workload, live);
    if (saved.onlyNode !== NO_NODE) adopted.push([live, controller.adopt(saved)]);
  }
  return adopted;
}

export function adoptLivePods(trial: Trial, workload: Workload): void {
  for (const [live, pod] of adopt(trial, workload)) {
    if (live.state === 'terminating') trial.loop.finishDeleting(pod);
  }
}

/**
 * The pods that are Pending in the dump, and that the model would place although nothing has changed. The real scheduler
 * knows something that the model does not, so they stay Pending. Where the model sees a reason too, it can tell when that ends.
 */
export function findHeldPods(model: Model): Set<LivePod> {
  const { classes, cluster, inventory, scheduler } = model;
  if (![...classes.keys()].some(({ live }) => live.some(({ refused }) => refused))) return new Set();

  const { nextStart } = scheduler;
  const trial = new Trial(model, orderOf(0));
  const pods = [...classes.keys()].flatMap((workload) => adopt(trial, workload));
  // A pod that has preempted others waits for them to end.
  const clearing = new Set(pods.filter(([{ state }]) => state === 'terminating').map(([, { node }]) => node));
  if (inventory.pools.areLive) trial.settle();
  else trial.loop.run();
  const hasHadItsChance = (node: number): boolean =>
    cluster.nodes[node].spareOf !== undefined || (inventory.isDumped(cluster.nodes[node]) && !clearing.has(node));
  const held = pods.filter(([live, { node }]) => live.refused && node !== NO_NODE && hasHadItsChance(node));
  trial.clear();
  scheduler.nextStart = nextStart;
  return new Set(held.map(([live]) => live));
}
