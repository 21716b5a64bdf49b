import { leavingPods } from './leaving';
import type { Resolved } from './resolved';
import type { AnalysisInput } from './result';
import type { RuleContext } from '../rules/rule';
import { simulate } from '../simulation';
import { OutOfSpares } from '../simulation/nodes/spare-nodes';
import type { Orders, SimulationResults } from '../simulation/results';

const FEW_ORDERS = 20;

function notesOn({ drilled, placed }: Orders): string[] {
  if (drilled >= FEW_ORDERS) return [];
  const few = `The input is large, so the drills ran under only ${drilled} orders`;
  return [
    placed > drilled
      ? `${few}, among them the worst placements of ${placed}. What a drain or a recovery does only by chance can go unseen.`
      : `${few}. What happens only by chance can go unseen.`,
  ];
}

/** Runs the drills, where there is a cluster. */
export function runDrills(
  side: Resolved<AnalysisInput>,
  settings: AnalysisInput['settings'],
  attempt = 0,
): { context: RuleContext } & Pick<SimulationResults, 'nodesAdded'> {
  const inventory = side.inventory(attempt);
  if (inventory.nodes.length === 0 && !inventory.hasPools) {
    return { context: { ...inventory, results: new Map(), firstDomains: new Map() }, nodesAdded: {} };
  }
  const workloads = [...inventory.workloads, ...leavingPods(side.input, inventory)];
  const withProgress = { ...settings, onProgress: side.input.onProgress };
  try {
    const { byWorkload, firstDomains, nodesAdded, orders } = simulate({ ...inventory, workloads }, withProgress);
    const notes = settings?.seeds === undefined ? [...inventory.notes, ...notesOn(orders)] : inventory.notes;
    const nodes = inventory.nodes.filter(({ decommissioned }) => !decommissioned);
    return {
      context: { ...inventory, nodes, notes, results: byWorkload, firstDomains, seeds: orders.seeds },
      nodesAdded,
    };
  } catch (error) {
    if (error instanceof OutOfSpares) return runDrills(side, settings, attempt + 1);
    throw error;
  }
}
