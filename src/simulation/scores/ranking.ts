import type { Scoring } from '.';
import type { Groups } from './score';

const NO_GROUP = -1;

/**
 * Finds the best-scored of some nodes. Most candidates are in one of a few zones and hold no related pod,
 * so the scores are worked out once for each group of such nodes, and the resources only for nodes that may still win.
 */
export class Ranking {
  private readonly groups: Groups;

  /** By position among the candidates. */
  private readonly groupOf: Int32Array;
  private readonly groupOfCell: Int32Array;

  constructor(size: number) {
    const [nodes, sizes, totals, scratch] = [new Int32Array(size), new Int32Array(size), new Float64Array(size), new Float64Array(size)];
    this.groups = { count: 0, nodes, sizes, totals, scratch };
    this.groupOf = new Int32Array(size);
    this.groupOfCell = new Int32Array(size).fill(NO_GROUP);
  }

  /** Moves those of the first `count` nodes that tie for the best score to the front, and returns how many they are. */
  public keepBest(nodes: Int32Array, count: number, scoring: Scoring): number {
    const { groups, groupOf } = this;
    groups.count = 0;
    groupOf.fill(NO_GROUP, 0, count);
    for (const { counts, occupied, topology } of scoring.hostTallies) {
      if (occupied > 0) this.setApart(nodes, count, counts, topology.domainOf);
    }
    this.groupByCell(nodes, count, scoring.cellOf);
    for (const score of scoring.scores) score.add(groups);
    return this.keepTopTotals(nodes, count, scoring);
  }

  private setApart(nodes: Int32Array, count: number, counts: Int32Array, domainOf: Int32Array): void {
    for (let i = 0; i < count; i++) {
      if (counts[domainOf[nodes[i]]] > 0 && this.groupOf[i] === NO_GROUP) this.groups.sizes[this.groupOf[i] = this.newGroup(nodes[i])]++;
    }
  }

  private groupByCell(nodes: Int32Array, count: number, cellOf: Int32Array): void {
    const { groups, groupOf, groupOfCell } = this;
    const { sizes } = groups;
    for (let i = 0; i < count; i++) {
      if (groupOf[i] !== NO_GROUP) continue;
      const cell = cellOf[nodes[i]];
      if (groupOfCell[cell] === NO_GROUP) groupOfCell[cell] = this.newGroup(nodes[i]);
      sizes[groupOf[i] = groupOfCell[cell]]++;
    }
    for (let group = 0; group < groups.count; group++) groupOfCell[cellOf[groups.nodes[group]]] = NO_GROUP;
  }

  private newGroup(node: number): number {
    const { groups } = this;
    groups.nodes[groups.count] = node;
    groups.sizes[groups.count] = 0;
    groups.totals[groups.count] = 0;
    return groups.count++;
  }

  private keepTopTotals(nodes: Int32Array, count: number, { resources }: Scoring): number {
    const { groups: { totals }, groupOf } = this;
    let best = -Infinity;
    let ties = 0;
    for (let i = 0; i < count; i++) {
      const node = nodes[i];
      if (totals[groupOf[i]] + resources.atMost(node) < best) continue;
      const total = totals[groupOf[i]] + resources.of(node);
      if (total < best) continue;
      if (total > best) ties = 0;
      best = total;
      nodes[ties++] = node;
    }
    return ties;
  }
}
