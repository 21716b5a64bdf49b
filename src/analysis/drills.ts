import { type Inventory, inventoryOf } from '../inventory';
import type { AnalysisInput } from './result';
import { isJudged } from '../inventory/workload';
import { neighboursIn, workloadKey } from '../rules/neighbours';
import type { RuleContext } from '../rules/rule';
import { fewestRecovered } from '../rules/zone-losses';
import { simulate } from '../simulation';
import type { SimulationResults } from '../simulation/results';

interface Drilled extends Omit<SimulationResults, 'ranOutOfSpares'> {
  readonly inventory: Inventory;
}

function drill(input: AnalysisInput): Drilled {
  for (let attempt = 0; ; attempt++) {
    const inventory = inventoryOf(input, attempt);
    if (inventory.nodes.length === 0 && !inventory.hasPools) {
      return { inventory, byWorkload: new Map(), firstParts: new Map(), nodesAdded: {} };
    }
    const results = simulate(inventory, { ...input.settings, onProgress: input.onProgress });
    if (!results.ranOutOfSpares) return { inventory, ...results };
  }
}

/** Whether the manifests change something, and some other workload of the cluster is short of pods in some drill. */
function mayHarmNeighbours({ inventory, byWorkload }: Drilled): boolean {
  if (inventory.start !== 'live' || !inventory.reportedWorkloads.some(({ applied }) => applied)) return false;
  return neighboursIn({ results: byWorkload }).some((workload) => {
    const result = byWorkload.get(workload)!;
    const enough = workload.set.controller === 'StatefulSet' ? 1 : result.start.nodes.length;
    return isJudged(workload) && (!result.whole || fewestRecovered(result) < enough);
  });
}

/** Resolves the input and, where there is a cluster, runs the drills on it. */
export function runDrills(input: AnalysisInput): { context: RuleContext; nodesAdded: Drilled['nodesAdded'] } {
  const drilled = drill(input);
  const { inventory, byWorkload, firstParts, nodesAdded } = drilled;
  const context = { ...inventory, results: byWorkload, firstParts };
  if (!mayHarmNeighbours(drilled)) return { context, nodesAdded };

  // The same orders, so that a rare bad tie is as likely to be met without the manifests as with them.
  const seeds = [...byWorkload.values()][0].samples.map(({ seed }) => seed);
  const before = drill({ ...input, objects: [], settings: { seeds, drills: ['zoneLoss'] } }).byWorkload;
  const resultsBefore = new Map([...before].map(([workload, result]) => [workloadKey(workload), result]));
  return { context: { ...context, resultsBefore }, nodesAdded };
}
