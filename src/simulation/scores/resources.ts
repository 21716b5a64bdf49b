// Least allocated and balanced allocation, each of weight 1. They differ from node to node, so they are no `Score` of groups.
import { MAX_SCORE } from './score';
import type { MinorVersion } from '../../kubernetes/version';
import { type Demand, demandOf } from '../demand';
import { type Ledger, shareLeft } from '../ledger';
import type { PodClass } from '../pods';

/** From this release on, a pod that requests nothing is not scored for balance. */
const BEST_EFFORT_UNBALANCED_SINCE: MinorVersion = 33;

/** The newest release that the scores were compared with. Its least-allocated score overlooks the incoming pod's own `resources`. */
const COMPARED_UP_TO: MinorVersion = 34;

export class ResourceScore {
  /** A node's headroom plus `balance` is no less than `of` gives, and far quicker to find. */
  public readonly headroom: Float64Array;

  /** The most that balance can give. */
  public readonly balance: number;
  private readonly demand: Demand;

  constructor({ spec }: PodClass, private readonly ledger: Ledger, version = COMPARED_UP_TO) {
    const demand = demandOf(spec);
    const { scoredCpu, scoredMemory } = spec.resources && version <= COMPARED_UP_TO ? demandOf({ ...spec, resources: undefined }) : demand;
    this.demand = { ...demand, scoredCpu, scoredMemory };
    this.headroom = ledger.headroom;
    this.balance = demand.cpu + demand.memory > 0 || version < BEST_EFFORT_UNBALANCED_SINCE ? MAX_SCORE : 0;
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

function shareUsed(left: number, all: number): number {
  return left > 0 ? (all - left) / all : 1;
}
