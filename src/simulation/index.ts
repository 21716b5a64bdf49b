import type { Inventory } from '../inventory';
import { hasPods, isDaemon } from '../inventory/workload';
import { candidatesWanted } from '../kubernetes/node-sampling';
import { sumOf } from '../support/collections';
import { drainDrill } from './drills/drain';
import { maximumDrill } from './drills/maximum';
import { rolloutDrill } from './drills/rollout';
import { zoneLossDrill } from './drills/zone-loss';
import { Model } from './model';
import { orderOf } from './order';
import { Recorder } from './recorder';
import type { SimulationResults } from './results';
import type { DrillName, SimulationSettings } from './settings';
import { dropWaitingPods, makeStartingState } from './starting-state';
import { Trial } from './trial';

export const DRILLS: Readonly<Record<DrillName, (trial: Trial, recorder: Recorder, inventory: Inventory) => void>> = {
  rollout: (trial, recorder) => rolloutDrill(trial, recorder),
  drain: (trial, recorder, { drain }) => drainDrill(trial, recorder, drain),
  zoneLoss: (trial, recorder) => zoneLossDrill(trial, recorder),
  maximum: (trial, recorder) => maximumDrill(trial, recorder),
};
const DRILL_NAMES = Object.keys(DRILLS) as DrillName[];

/** These drills turn only on whether pods find a node, and fill in these fields of a sample. */
const ONLY_NEED_ROOM = { rollout: 'rolloutStuck', drain: 'drainBlocked' } as const;

const MIN_ORDERS = 3;
const MAX_ORDERS = 400;

/** In nodes scored for one pod, over all orders. */
const WORK_BUDGET = 1_000_000;

/** A pod's way through controllers and kubelet costs about as much as scoring this many nodes. */
const POD_OVERHEAD = 100;

/** An estimate, in the units of `WORK_BUDGET`. */
export function workOfOneOrder({ nodes, workloadsWithNeighbours }: Inventory): number {
  const pods = sumOf(workloadsWithNeighbours.filter(hasPods), (workload) => {
    const { replicas, maxReplicas = 0, live } = workload;
    return Math.max(replicas, live.length) / (isDaemon(workload) ? 4 : 1) + maxReplicas / 4;
  });
  return pods * (POD_OVERHEAD + Math.min(nodes.length, candidatesWanted(nodes.length))) + nodes.length;
}

/** Small inputs get many orders, since a single tie can decide there. The number never depends on the clock. */
export function seedsFor(inventory: Inventory): number[] {
  const work = workOfOneOrder(inventory);
  const orders = Math.min(MAX_ORDERS, Math.max(MIN_ORDERS, Math.floor(WORK_BUDGET / work)));
  return Array.from({ length: orders }, (_, seed) => seed);
}

/** Gives the latest order the outcome of the one before it, for a drill that was not run again. */
function repeatOutcome({ results }: Recorder, field: 'rolloutStuck' | 'drainBlocked'): void {
  for (const { samples } of results.values()) samples.at(-1)![field] ||= samples.at(-2)?.[field];
}

/** Runs the drills under several orders, and keeps each workload's worst. */
export function simulate(inventory: Inventory, settings: SimulationSettings = {}): SimulationResults {
  const { seeds = seedsFor(inventory), drills = DRILL_NAMES, onProgress } = settings;
  const model = new Model(inventory);
  const recorder = new Recorder();
  const nodesAdded: Record<string, number> = {};
  const decided = new Set<DrillName>();
  let done = 0;
  for (const seed of seeds) {
    onProgress?.(done, seeds.length * drills.length);
    const trial = new Trial(model, orderOf(seed));
    makeStartingState(trial);
    recorder.recordStart(trial);
    dropWaitingPods(trial);
    trial.save();
    const atStart = trial.provisioner.startedNodes;
    nodesAdded.deploy = Math.max(nodesAdded.deploy ?? 0, atStart);

    for (const name of drills) {
      const field = name === 'rollout' || name === 'drain' ? ONLY_NEED_ROOM[name] : undefined;
      if (field !== undefined && decided.has(name)) {
        repeatOutcome(recorder, field);
      } else {
        const { closeCalls } = model.scheduler;
        trial.mostPoolNodes = atStart;
        DRILLS[name](trial, recorder, inventory);
        nodesAdded[name] = Math.max(nodesAdded[name] ?? 0, trial.mostPoolNodes - atStart);
        // Where each pod had a hundred or more nodes to choose from, no other order would differ.
        const allWhole = [...recorder.results.values()].every(({ whole }) => whole);
        if (allWhole && model.scheduler.closeCalls === closeCalls) decided.add(name);
      }
      done++;
      onProgress?.(done, seeds.length * drills.length);
    }
    if (trial.provisioner.ranOutOfSpares) return { byWorkload: new Map(), nodesAdded, ranOutOfSpares: true };
    trial.clear();
  }
  return { byWorkload: recorder.results, nodesAdded, ranOutOfSpares: false };
}
