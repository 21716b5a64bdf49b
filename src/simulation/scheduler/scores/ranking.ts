import type { Scoring } from '.';
import type { Groups } from './score';

const NO_GROUP = -1;

/**
 * Finds the best-scored of some nodes. Most candidates are in one of a few zones and hold no related pod,
 * so the scores are worked out once for each group of such nodes, and the resources only for nodes that may still win.
 */
export class Ranking {
  private readonly groups: Groups;

  /** By node, for those that hold a related pod and so are a group of their own. */
  private readonly groupOfNode: Int32Array;
  private readonly groupOfCell: Int32Array;

  constructor(size: number) {
    const [nodes, sizes, totals, scratch] = [
      new Int32Array(size),
      new Int32Array(size),
      new Float64Array(size),
      new Float64Array(size),
    ];
    this.groups = { count: 0, candidates: 0, nodes, sizes, totals, scratch };
    this.groupOfNode = new Int32Array(size).fill(NO_GROUP);
    this.groupOfCell = new Int32Array(size).fill(NO_GROUP);
  }

  /** Moves those of the first `count` nodes that tie for the best score to the front, and returns how many they are. */
  public keepBest(nodes: Int32Array, count: number, scoring: Scoring): number {
    const { groups } = this;
    const { cellOf } = scoring;
    groups.count = 0;
    groups.candidates = count;
    for (const { counts, occupied, topology } of scoring.hostCounters) {
      if (occupied > 0) this.setApart(nodes, count, counts, topology.domainOf);
    }
    this.groupByCell(nodes, count, scoring);
    for (const score of scoring.scores) score.add(groups);
    const ties = this.keepTopTotals(nodes, count, scoring);
    for (let group = 0; group < groups.count; group++) {
      this.groupOfNode[groups.nodes[group]] = NO_GROUP;
      this.groupOfCell[cellOf[groups.nodes[group]]] = NO_GROUP;
    }
    return ties;
  }

  private setApart(nodes: Int32Array, count: number, counts: Int32Array, domainOf: Int32Array): void {
    for (let i = 0; i < count; i++) {
      const node = nodes[i];
      if (counts[domainOf[node]] > 0 && this.groupOfNode[node] === NO_GROUP) {
        this.groupOfNode[node] = this.newGroup(node);
      }
    }
  }

  /** With every cell found, the rest of the nodes could only add to the groups' sizes, and few scores ask for those. */
  private groupByCell(nodes: Int32Array, count: number, { cellOf, cells, needsSizes }: Scoring): void {
    const { groups, groupOfNode, groupOfCell } = this;
    const enough = needsSizes ? Infinity : groups.count + cells;
    for (let i = 0; i < count && groups.count < enough; i++) {
      const node = nodes[i];
      if (groupOfNode[node] !== NO_GROUP) continue;
      if (groupOfCell[cellOf[node]] === NO_GROUP) groupOfCell[cellOf[node]] = this.newGroup(node);
      else groups.sizes[groupOfCell[cellOf[node]]]++;
    }
  }

  private newGroup(node: number): number {
    const { groups } = this;
    groups.nodes[groups.count] = node;
    groups.sizes[groups.count] = 1;
    groups.totals[groups.count] = 0;
    return groups.count++;
  }

  private keepTopTotals(nodes: Int32Array, count: number, { resources, cellOf }: Scoring): number {
    const {
      groups: { totals },
      groupOfNode,
      groupOfCell,
    } = this;
    const { bounds, bonus } = resources;
    let most = -Infinity;
    for (let group = 0; group < this.groups.count; group++) most = Math.max(most, totals[group]);
    most += bonus;
    let best = -Infinity;
    let ties = 0;
    for (let i = 0; i < count; i++) {
      const node = nodes[i];
      const bound = bounds[node];
      if (bound + most < best) continue;
      const shared = totals[groupOfNode[node] === NO_GROUP ? groupOfCell[cellOf[node]] : groupOfNode[node]];
      if (shared + bound + bonus < best) continue;
      const total = shared + resources.of(node);
      if (total < best) continue;
      if (total > best) ties = 0;
      best = total;
      nodes[ties++] = node;
    }
    return ties;
  }
}
