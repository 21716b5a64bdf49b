import { makeStartingState } from './starting-state';
import { sumOf } from '../support/collections';
import { drainDrill } from './drills/drain';
import { maximumDrill } from './drills/maximum';
import { rolloutDrill } from './drills/rollout';
import { zoneLossDrill } from './drills/zone-loss';
import { Model } from './model';
import { orderOf } from './order';
import type { SimulationResults } from './results';
import type { Records } from './drills/record';
import type { DrillName, SimulationSettings } from './settings';
import type { Inventory } from '../inventory';
import { zonesAmong } from '../kubernetes/zones';
import { candidatesWanted } from '../kubernetes/node-sampling';
import { Trial } from './trial';

type Drill = (trial: Trial, records: Records) => void;

const DRILLS: Readonly<Record<DrillName, Drill>> = {
  rollout: rolloutDrill,
  drain: drainDrill,
  zoneLoss: zoneLossDrill,
  maximum: maximumDrill,
};
const DRILL_NAMES = Object.keys(DRILLS) as DrillName[];

const MIN_ORDERS = 3;
const MAX_ORDERS = 400;

/** In nodes scored for one pod, over all orders. A pod's way through controllers and kubelet costs about as much as `POD_OVERHEAD` of those. */
const WORK_BUDGET = 1_000_000;
const POD_OVERHEAD = 100;

/** Small inputs get many orders, since a single tie can decide there. The number depends on the input alone, never on the clock. */
function seedsFor({ nodes, workloads }: Inventory): number[] {
  const pods = sumOf(workloads, ({ replicas, maxReplicas = 0 }) => replicas + maxReplicas / 4);
  const work = pods * (POD_OVERHEAD + Math.min(nodes.length, candidatesWanted(nodes.length))) + nodes.length;
  return Array.from(
    { length: Math.min(MAX_ORDERS, Math.max(MIN_ORDERS, Math.floor(WORK_BUDGET / work))) },
    (_, seed) => seed,
  );
}

/** Runs the drills under several orders, and keeps each workload's worst. */
export function simulate(inventory: Inventory, settings: SimulationSettings = {}): SimulationResults {
  const { seeds = seedsFor(inventory), drills = DRILL_NAMES, onProgress } = settings;
  const model = new Model(inventory);
  const records: Records = new Map(inventory.workloads.map((workload) => [workload, { afterLoss: new Map() }]));
  const decided = new Set<DrillName>();
  let done = 0;
  for (const seed of seeds) {
    const trial = new Trial(model, orderOf(seed));
    makeStartingState(trial, records);
    for (const name of drills) {
      if (!decided.has(name)) {
        const { closeCalls } = model.scheduler;
        DRILLS[name](trial, records);
        // Where each pod had a hundred or more nodes to choose from, no other order would differ.
        const hadRoom = model.scheduler.closeCalls === closeCalls && trial.allTakePart();
        if (hadRoom && name !== 'zoneLoss') decided.add(name);
      }
      done++;
      onProgress?.(done, seeds.length * drills.length);
    }
    if (trial.provisioner.ranOutOfSpares) return { byWorkload: new Map(), ranOutOfSpares: true };
    trial.clear();
  }
  const zones = zonesAmong(inventory.nodes);
  const byWorkload = new Map(
    [...records].map(([workload, record]) => {
      const start = record.start!;
      const untouched = { ...start, before: start.nodes };
      const afterLoss = new Map(zones.map((zone) => [zone, record.afterLoss.get(zone) ?? untouched]));
      return [workload, { ...record, start, afterLoss, whole: start.nodes.length === workload.replicas }];
    }),
  );
  return { byWorkload, ranOutOfSpares: false };
}
