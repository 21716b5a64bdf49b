/** Workloads mostly ask for a few usual sizes. Scores for any further ones are worked out each time. */
const MAX_SIZES = 256;

/** The resource scores for one size of pod. Both arrays are by node. */
export interface KeptScores {
  /** From 0 to 200. */
  readonly scores: Uint8Array;

  /** The node's count of `changes` when its score was worked out. The score holds until that moves on. */
  readonly asOf: Uint32Array;
}

export class ScoreCache {
  /** By node, grows whenever a pod comes or goes. */
  public readonly changes: Uint32Array;
  private readonly bySize = new Map<string, KeptScores>();

  constructor(nodes: number) {
    this.changes = new Uint32Array(nodes).fill(1);
  }

  /** `size` is all of a pod that its score depends on. */
  public keptFor(size: string): KeptScores | undefined {
    const { length } = this.changes;
    if (!this.bySize.has(size) && this.bySize.size < MAX_SIZES) {
      this.bySize.set(size, { scores: new Uint8Array(length), asOf: new Uint32Array(length) });
    }
    return this.bySize.get(size);
  }
}
