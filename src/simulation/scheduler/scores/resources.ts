// Least allocated and balanced allocation, each of weight 1. They differ from node to node, so they are no `Score` of groups.
import { MAX_SCORE } from './score';
import { type PodRequests, podRequestsOf } from '../../../kubernetes/pod-requests';
import type { MinorVersion } from '../../../kubernetes/version';
import { type NodeResources, shareLeft, shareUsed } from '../../state/node-resources';
import type { PodClass } from '../../state/pods';

/** From this release on, a pod that requests nothing is not scored for balance. */
const BEST_EFFORT_UNBALANCED_SINCE: MinorVersion = 33;

/** The newest release that the scores were compared with. Its least-allocated score overlooks the incoming pod's own `resources`. */
const COMPARED_UP_TO: MinorVersion = 34;

export class ResourceScore {
  /** A node's bound plus `bonus` is no less than `of` gives, and far quicker to find. */
  public readonly bounds: Float64Array;
  public readonly bonus: number;

  /** The most that balance can give. */
  private readonly balance: number;
  private readonly requests: PodRequests;

  constructor(
    { spec }: PodClass,
    private readonly nodeResources: NodeResources,
    version = COMPARED_UP_TO,
  ) {
    const requests = podRequestsOf(spec);
    const { scoredCpu, scoredMemory } =
      spec.resources && version <= COMPARED_UP_TO ? podRequestsOf({ ...spec, resources: undefined }) : requests;
    this.requests = { ...requests, scoredCpu, scoredMemory };
    this.balance = requests.cpu + requests.memory > 0 || version < BEST_EFFORT_UNBALANCED_SINCE ? MAX_SCORE : 0;
    const hasCeiling = this.balance > 0 && scoredCpu === requests.cpu && scoredMemory === requests.memory;
    this.bounds = hasCeiling ? nodeResources.ceiling : nodeResources.headroom;
    this.bonus = hasCeiling ? 0 : this.balance;
  }

  public of(node: number): number {
    const {
      requests,
      nodeResources: { cpu, memory, freeCpu, freeMemory, scoredFreeCpu, scoredFreeMemory },
    } = this;
    const cpuLeft = shareLeft(scoredFreeCpu[node] - requests.scoredCpu, cpu[node]);
    const memoryLeft = shareLeft(scoredFreeMemory[node] - requests.scoredMemory, memory[node]);
    // The scheduler leaves out a resource that the node lacks altogether.
    if (cpu[node] === 0 || memory[node] === 0) return cpuLeft + memoryLeft + this.balance;
    const gap =
      shareUsed(freeCpu[node] - requests.cpu, cpu[node]) - shareUsed(freeMemory[node] - requests.memory, memory[node]);
    return Math.floor((cpuLeft + memoryLeft) / 2) + Math.floor((1 - Math.abs(gap / 2)) * this.balance);
  }
}
