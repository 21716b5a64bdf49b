import { MAX_SCORE, type Score } from './score';
import type { MinorVersion } from '../../kubernetes/version';
import type { Demand } from '../demand';
import type { Ledger } from '../ledger';

/** From this release on, a pod that requests nothing is not scored for balance. */
const BEST_EFFORT_UNBALANCED_SINCE: MinorVersion = 33;

/** Least allocated and balanced allocation, each of weight 1. */
export function resourceScore(demand: Demand, ledger: Ledger, version: MinorVersion = Infinity): Score {
  const { cpu, memory, freeCpu, freeMemory, scoredFreeCpu, scoredFreeMemory } = ledger;
  const balances = demand.cpu + demand.memory > 0 || version < BEST_EFFORT_UNBALANCED_SINCE;
  return ({ nodes, count, totals }) => {
    const { cpu: cpuWanted, memory: memoryWanted, scoredCpu, scoredMemory } = demand;
    for (let i = 0; i < count; i++) {
      const node = nodes[i];
      const cpuLeft = shareLeft(scoredFreeCpu[node] - scoredCpu, cpu[node]);
      const memoryLeft = shareLeft(scoredFreeMemory[node] - scoredMemory, memory[node]);
      // The scheduler leaves out a resource that the node lacks altogether.
      const hasBoth = cpu[node] > 0 && memory[node] > 0;
      totals[i] += hasBoth ? Math.floor((cpuLeft + memoryLeft) / 2) : cpuLeft + memoryLeft;
      if (!balances) continue;
      const gap = hasBoth ? shareUsed(freeCpu[node] - cpuWanted, cpu[node]) - shareUsed(freeMemory[node] - memoryWanted, memory[node]) : 0;
      totals[i] += Math.floor((1 - Math.abs(gap / 2)) * MAX_SCORE);
    }
  };
}

function shareLeft(left: number, all: number): number {
  return left > 0 ? Math.floor(left * MAX_SCORE / all) : 0;
}

function shareUsed(left: number, all: number): number {
  return left > 0 ? (all - left) / all : 1;
}
