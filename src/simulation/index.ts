import { sumOf } from '../support/collections';
import { deployDrill } from './drills/deploy';
import { drainDrill } from './drills/drain';
import { maximumDrill } from './drills/maximum';
import { rolloutDrill } from './drills/rollout';
import { zoneLossDrill } from './drills/zone-loss';
import { Model, type SimulationInput } from './model';
import { orderOf } from './order';
import type { ResultsByWorkload } from './results';
import { candidatesWanted } from './scheduler/scheduler';
import { Trial } from './trial';

type Drill = (trial: Trial, outcomes: ResultsByWorkload) => void;

const DRILLS: readonly Drill[] = [deployDrill, rolloutDrill, drainDrill, zoneLossDrill, maximumDrill];

/** These turn only on whether pods find a node. Where each had a hundred or more to choose from, no other order would differ. */
const ONLY_NEED_ROOM: readonly Drill[] = [rolloutDrill, drainDrill, maximumDrill];

const MIN_ORDERS = 3;
const MAX_ORDERS = 400;

/** In nodes scored for one pod, over all orders. A pod's way through controllers and kubelet costs about as much as `POD_OVERHEAD` of those. */
const WORK_BUDGET = 1_000_000;
const POD_OVERHEAD = 100;

/** Small inputs get many orders, since a single tie can decide there. The number depends on the input alone, never on the clock. */
function seedsFor({ nodes, workloads }: SimulationInput): number[] {
  const pods = sumOf(workloads, ({ replicas, maxReplicas = 0 }) => replicas + maxReplicas / 4);
  const work = pods * (POD_OVERHEAD + Math.min(nodes.length, candidatesWanted(nodes.length))) + nodes.length;
  return Array.from(
    { length: Math.min(MAX_ORDERS, Math.max(MIN_ORDERS, Math.floor(WORK_BUDGET / work))) },
    (_, seed) => seed,
  );
}

export interface SimulationOptions {
  readonly onProgress?: (done: number, total: number) => void;

  /** The orders to try, in place of the usual ones. */
  readonly seeds?: readonly number[];
}

/** Runs every drill under several orders, and keeps each workload's worst. */
export function simulate(
  input: SimulationInput,
  { onProgress, seeds = seedsFor(input) }: SimulationOptions = {},
): ResultsByWorkload {
  const model = new Model(input);
  const outcomes: ResultsByWorkload = new Map(input.workloads.map((workload) => [workload, { afterLoss: new Map() }]));
  const decided = new Set<Drill>();
  let done = 0;
  for (const seed of seeds) {
    const trial = new Trial(model, orderOf(seed));
    for (const drill of DRILLS) {
      if (!decided.has(drill)) {
        const { closeCalls } = model.scheduler;
        drill(trial, outcomes);
        if (ONLY_NEED_ROOM.includes(drill) && model.scheduler.closeCalls === closeCalls && trial.allTakePart()) {
          decided.add(drill);
        }
      }
      onProgress?.(++done, seeds.length * DRILLS.length);
    }
    trial.clear();
  }
  return outcomes;
}
