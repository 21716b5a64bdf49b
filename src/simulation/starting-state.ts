// Makes the state from which every drill starts: the cluster's pods where they are, and the manifests applied on top.
import { waitingPods } from './observe';
import type { Order } from './order';
import { NO_NODE, Phase, type SavedPod } from './state/pods';
import type { Trial } from './trial';
import type { LivePod } from '../inventory/live/live-pod';
import { isDaemon, type Workload } from '../inventory/workload';
import { groupBy } from '../support/collections';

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
    fault: state === 'unready' || state === 'unstarted' ? state : undefined,
    node: isBound ? node : NO_NODE,
    phase: PHASES[state],
  };
}

function adoptLivePods(trial: Trial, workload: Workload): void {
  const controller = trial.resetController(workload);
  for (const live of workload.live) {
    const saved = savedPodOf(trial, workload, live);
    if (saved.onlyNode === NO_NODE) continue;
    const pod = controller.adopt(saved);
    if (live.state === 'terminating') trial.loop.finishDeleting(pod);
  }
}

/**
 * Workloads in the sequence in which they are applied, DaemonSets first. Helm, kustomize and GitOps controllers each
 * sort objects their own way, and controllers race each other, so that differs by order and not by place in a file.
 */
function inApplySequence(workloads: readonly Workload[], { seed, random }: Order): Workload[] {
  const objects = [...groupBy(workloads, ({ subject }) => subject).values()];
  if (seed === 1) objects.reverse();
  const sequence = (seed > 1 && objects.length > 1 ? random.shuffled(objects) : objects).flat();
  return [...sequence.filter(isDaemon), ...sequence.filter((workload) => !isDaemon(workload))];
}

export function makeStartingState(trial: Trial): void {
  const workloads = [...trial.model.classes.keys()];
  const staying = workloads.filter(({ applied }) => !applied).sort((a, b) => (a.subject.id < b.subject.id ? -1 : 1));
  const applied = inApplySequence(
    workloads.filter((workload) => workload.applied),
    trial.loop.order,
  );
  for (const workload of [...staying, ...applied]) adoptLivePods(trial, workload);
  for (const workload of staying) trial.controllerOf(workload).apply();
  trial.settle();
  for (const workload of applied) {
    trial.controllerOf(workload).apply();
    trial.settle();
  }
}

/**
 * Takes the waiting pods from new workloads that did not come up whole. The check has failed for those already,
 * and their pods would take the room that a drill frees, so that other workloads were blamed too.
 */
export function dropWaitingPods(trial: Trial): void {
  for (const workload of [...trial.controllers.keys()]) {
    if (!workload.applied || workload.live.length > 0 || isDaemon(workload)) continue;
    if (waitingPods(trial, workload).length > 0) trial.cap(workload);
  }
  trial.loop.run();
}
