import type { NodeInfo } from '../../inventory/node-info';
import { amountOf, type PodRequests } from '../../kubernetes/pod-requests';
import { cached } from '../../support/collections';

/** In whole percent, as the least-allocated score counts it. */
export function shareLeft(left: number, all: number): number {
  return left > 0 ? Math.floor((left * 100) / all) : 0;
}

/** The part of a resource that is in use, from 0 to 1. */
export function shareUsed(left: number, all: number): number {
  return left > 0 ? (all - left) / all : 1;
}

/** Covers the rounding of floating-point numbers. */
const MARGIN = 1e-6;

/** A resource that the node lacks is left out of the score, so it must not lower the bound. */
function headroomIn(left: number, all: number): number {
  return all === 0 ? 100 : shareLeft(left, all);
}

/** What each node has, and has left, of each resource. Every array is by node. */
export class NodeResources {
  public readonly cpu: Float64Array;
  public readonly memory: Float64Array;
  public readonly freeCpu: Float64Array;
  public readonly freeMemory: Float64Array;
  public readonly freePods: Float64Array;

  /** What is left by the least-allocated score's reckoning. */
  public readonly scoredFreeCpu: Float64Array;
  public readonly scoredFreeMemory: Float64Array;

  /** The mean percentage of those two. No pod's least-allocated score exceeds it. */
  public readonly headroom: Float64Array;

  /**
   * The least-allocated and balance scores together, for a pod of no size. What a pod adds to the balance it takes from
   * the other score, so none gets more, unless that score overlooks some of its requests.
   */
  public readonly ceiling: Float64Array;

  /** No node has ever had less free than this, so a pod that asks for no more fits on every one. */
  public readonly leastFree = { cpu: Infinity, memory: Infinity, pods: Infinity };

  /** Grows whenever a pod comes or goes. */
  public readonly changes: Uint32Array;

  private readonly freeByName = new Map<string, Float64Array>();

  constructor(private readonly nodes: readonly NodeInfo[]) {
    this.freeCpu = this.free('cpu');
    this.freeMemory = this.free('memory');
    this.freePods = this.free('pods');
    this.cpu = this.freeCpu.slice();
    this.memory = this.freeMemory.slice();
    this.scoredFreeCpu = this.freeCpu.slice();
    this.scoredFreeMemory = this.freeMemory.slice();
    this.headroom = new Float64Array(nodes.length).fill(100);
    this.ceiling = Float64Array.from(nodes, ({ index }) => this.ceilingOf(index));
    this.changes = new Uint32Array(nodes.length);
    for (const { index } of nodes) this.lowerLeastFree(index);
  }

  public free(resource: string): Float64Array {
    return cached(this.freeByName, resource, () =>
      Float64Array.from(this.nodes, (node) => amountOf(resource, node.allocatable[resource])),
    );
  }

  /** Books a pod in (1) or out (-1). */
  public book(requests: PodRequests, node: number, change: 1 | -1): void {
    this.freePods[node] -= change;
    this.freeCpu[node] -= change * requests.cpu;
    this.freeMemory[node] -= change * requests.memory;
    this.scoredFreeCpu[node] -= change * requests.scoredCpu;
    this.scoredFreeMemory[node] -= change * requests.scoredMemory;
    this.headroom[node] =
      (headroomIn(this.scoredFreeCpu[node], this.cpu[node]) +
        headroomIn(this.scoredFreeMemory[node], this.memory[node])) /
      2;
    this.ceiling[node] = this.ceilingOf(node);
    for (const [resource, amount] of requests.others) this.free(resource)[node] -= change * amount;
    this.changes[node]++;
    if (change === 1) this.lowerLeastFree(node);
  }

  private ceilingOf(node: number): number {
    const cpu = this.cpu[node];
    const memory = this.memory[node];
    if (cpu === 0 || memory === 0) return Infinity;
    const cpuUsed = shareUsed(this.freeCpu[node], cpu);
    const memoryUsed = shareUsed(this.freeMemory[node], memory);
    // Near a node's limit the score's own reckoning stops falling while the balance still rises, so the lesser use counts.
    const used =
      Math.min(cpuUsed, shareUsed(this.scoredFreeCpu[node], cpu)) +
      Math.min(memoryUsed, shareUsed(this.scoredFreeMemory[node], memory));
    return 200 - 50 * (used + Math.abs(cpuUsed - memoryUsed)) + MARGIN;
  }

  private lowerLeastFree(node: number): void {
    const { leastFree } = this;
    leastFree.cpu = Math.min(leastFree.cpu, this.freeCpu[node]);
    leastFree.memory = Math.min(leastFree.memory, this.freeMemory[node]);
    leastFree.pods = Math.min(leastFree.pods, this.freePods[node]);
  }
}
