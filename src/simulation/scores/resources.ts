// Least allocated and balanced allocation, each of weight 1. They differ from node to node, so they are no `Score` of groups.
import { MAX_SCORE } from './score';
import type { MinorVersion } from '../../kubernetes/version';
import type { Demand } from '../demand';
import type { Ledger } from '../ledger';

/** From this release on, a pod that requests nothing is not scored for balance. */
const BEST_EFFORT_UNBALANCED_SINCE: MinorVersion = 33;

export class ResourceScore {
  /** The most that balance can give. */
  private readonly balance: number;

  constructor(private readonly demand: Demand, private readonly ledger: Ledger, version: MinorVersion = Infinity) {
    this.balance = demand.cpu + demand.memory > 0 || version < BEST_EFFORT_UNBALANCED_SINCE ? MAX_SCORE : 0;
  }

  /** No less than `of` gives, and far quicker to find. */
  public atMost(node: number): number {
    return this.ledger.headroom[node] + this.balance;
  }

  public of(node: number): number {
    const { demand, ledger: { cpu, memory, freeCpu, freeMemory, scoredFreeCpu, scoredFreeMemory } } = this;
    const cpuLeft = shareLeft(scoredFreeCpu[node] - demand.scoredCpu, cpu[node]);
    const memoryLeft = shareLeft(scoredFreeMemory[node] - demand.scoredMemory, memory[node]);
    // The scheduler leaves out a resource that the node lacks altogether.
    if (cpu[node] === 0 || memory[node] === 0) return cpuLeft + memoryLeft + this.balance;
    const gap = shareUsed(freeCpu[node] - demand.cpu, cpu[node]) - shareUsed(freeMemory[node] - demand.memory, memory[node]);
    return Math.floor((cpuLeft + memoryLeft) / 2) + Math.floor((1 - Math.abs(gap / 2)) * this.balance);
  }
}

function shareLeft(left: number, all: number): number {
  return left > 0 ? Math.floor(left * MAX_SCORE / all) : 0;
}

function shareUsed(left: number, all: number): number {
  return left > 0 ? (all - left) / all : 1;
}
