/** Workloads mostly ask for a few usual sizes. Scores for any further ones are worked out each time. */
const SLOTS = 64;

export const NO_SLOT = -1;
export const UNKNOWN = 255;

/** Each node's resource score, of 0 to 200, for each size of pod. It holds until a pod comes to the node or leaves. */
export class ScoreCache {
  private readonly scores: Uint8Array;
  private readonly slots = new Map<string, number>();

  constructor(nodes: number) {
    this.scores = new Uint8Array(nodes * SLOTS).fill(UNKNOWN);
  }

  /** `size` is all of a pod that its score depends on. */
  public slotFor(size: string): number {
    if (!this.slots.has(size) && this.slots.size < SLOTS) this.slots.set(size, this.slots.size);
    return this.slots.get(size) ?? NO_SLOT;
  }

  public get(node: number, slot: number): number {
    return this.scores[node * SLOTS + slot];
  }

  public set(node: number, slot: number, score: number): void {
    this.scores[node * SLOTS + slot] = score;
  }

  public forget(node: number): void {
    this.scores.fill(UNKNOWN, node * SLOTS, (node + 1) * SLOTS);
  }
}
