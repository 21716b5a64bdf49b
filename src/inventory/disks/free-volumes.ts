import { matchesTerm, type NamedNode } from '../../kubernetes/node-selection';
import { labelValue } from '../../kubernetes/selectors';
import type { NodeSelectorTerm } from '../../kubernetes/types';
import { cached } from '../../support/collections';

/** Where a volume can be used. Undefined for everywhere. */
export type Reach = readonly NodeSelectorTerm[] | undefined;

/** A PersistentVolume that no claim has. */
export interface FreeVolume {
  readonly name: string;

  /** In bytes. */
  readonly size: number;
  readonly reach: Reach;
}

/** The free volumes that some claims may bind to, the smallest first. A node finds its own without trying each. */
export class FreeVolumes {
  /** By a label and its value, the places in `all` of the volumes that name it. */
  private readonly byLabel = new Map<string, Map<string | undefined, number[]>>();
  private readonly unlabelled: number[] = [];
  private readonly byNode = new Map<NamedNode, FreeVolume[]>();

  constructor(public readonly all: readonly FreeVolume[]) {
    all.forEach(({ reach = [{}] }, place) => {
      for (const { matchExpressions } of reach) {
        const { key, values = [] } = matchExpressions?.find(({ operator }) => operator === 'In') ?? {};
        if (key === undefined) {
          this.unlabelled.push(place);
        } else {
          const byValue = cached(this.byLabel, key, () => new Map<string | undefined, number[]>());
          for (const value of values) cached(byValue, value, () => []).push(place);
        }
      }
    });
  }

  /** Those that a node can use. */
  public on(node: NamedNode): readonly FreeVolume[] {
    if (this.all.length === 0) return this.all;
    return cached(this.byNode, node, () => {
      const named = [...this.byLabel].flatMap(([key, byValue]) => byValue.get(labelValue(node.labels, key)) ?? []);
      return [...new Set([...this.unlabelled, ...named])]
        .sort((a, b) => a - b)
        .map((place) => this.all[place])
        .filter(({ reach }) => reaches(reach, node));
    });
  }
}

export const NO_VOLUMES = new FreeVolumes([]);

export function reaches(reach: Reach, node: NamedNode): boolean {
  return reach?.some((term) => matchesTerm(term, node)) ?? true;
}
