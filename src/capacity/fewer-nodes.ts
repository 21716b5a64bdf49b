// Which nodes can go. Like the search for nodes to add, it takes for granted that more nodes do no harm.
import { type Candidate, cellOf, inBalance, RESOURCES } from './candidates';
import type { CapacityLimit } from './capacity';
import { obstaclesIn } from './obstacles';
import type { Runs, Steps } from './runs';
import { least } from '../fixes/fewest-nodes';
import { isDaemon } from '../inventory/workload';
import { podRequestsOf } from '../kubernetes/pod-requests';
import { groupBy, maxOf, sumOf } from '../support/collections';

/** With no more nodes than this left to try, each gets its turn. With more, the first speaks for its group and zone. */
const FEW_NODES = 12;

/** A guess at the share of nodes that is needed because pods do not fill them to the brim. It only orders the tries. */
const LOST_TO_PACKING = 1 / 16;

/** Near the limit, chance decides whether one more node can go. So less than this share of a group and zone is not looked for. */
const LEAST_GAIN = 1 / 50;

export class FewerNodes {
  /** What is proven so far. */
  public removed: readonly Candidate[] = [];
  public next?: { readonly node: string; readonly obstacles: readonly CapacityLimit[] };

  /** Whether every group and zone was tried down to its last node. */
  public isExact = true;
  private readonly known = new Map<string, readonly CapacityLimit[]>();

  /** `open` are those of all nodes that may be tried. */
  constructor(
    private readonly runs: Runs,
    private readonly all: readonly Candidate[],
    private readonly open: readonly Candidate[],
  ) {}

  /** Takes nodes in balance until one cannot go, sets that one or its whole group and zone aside, and goes on. */
  public *run(): Steps<void> {
    let { open } = this;
    for (let isFirst = true; ; isFirst = false) {
      const sequence = this.sequenceOf(open);
      if (sequence.length === 0) break;
      const alike = sequence.filter((each) => cellOf(each) === cellOf(sequence[0]));
      if (!isFirst && (yield* this.hasLittleToGive(alike))) {
        this.isExact = false;
        open = without(open, alike);
        continue;
      }
      const count = yield* this.mostOf(sequence, isFirst);
      const [stopper] = sequence.slice(count);
      const obstacles = this.obstaclesTo(sequence.slice(0, count + 1));
      this.removed = [...this.removed, ...sequence.slice(0, count)];
      open = without(open, this.removed);
      // The count may have been only the most that was tried.
      if (obstacles.length === 0 || stopper === undefined) continue;
      this.next = { node: stopper.node.name, obstacles };
      const isAlone = open.length <= FEW_NODES || obstacles.every(({ object }) => stopper.workloads.has(object));
      open = open.filter((each) => (isAlone ? each !== stopper : cellOf(each) !== cellOf(stopper)));
    }
    yield* this.explain();
  }

  /** Whether a large group and zone has no room for the least gain, and not just a pod that cannot move. */
  private *hasLittleToGive(alike: readonly Candidate[]): Steps<boolean> {
    const gain = alike.slice(0, Math.floor(alike.length * LEAST_GAIN));
    if (gain.length < 2 || (yield* this.works(gain, this.runs.quickOrders))) return false;
    return this.obstaclesTo(gain).some(({ object }) => !gain.some(({ workloads }) => workloads.has(object)));
  }

  /** One node always stays. */
  private sequenceOf(open: readonly Candidate[]): Candidate[] {
    const staying = without(this.all, this.removed);
    // A node that has to stay and holds no workload, as one of the control plane, is not taken to be room for them.
    const usable = staying.filter(({ staysFor, workloads }) => staysFor === undefined || workloads.size > 0);
    return inBalance(open, usable).slice(0, staying.length - 1);
  }

  /** How many of a sequence can go. Few orders find the number, and all of them prove it. */
  private *mostOf(sequence: readonly Candidate[], isFirst: boolean): Steps<number> {
    const { quickOrders } = this.runs;
    const works = (count: number, orders?: number): Steps<boolean> => this.works(sequence.slice(0, count), orders);
    const failsAfter = function* (count: number): Steps<boolean> {
      return !(yield* works(count + 1, quickOrders));
    };
    const downFrom = function* (most: number, orders?: number, likelyFewer = 0): Steps<number> {
      return most - (yield* least(most, (fewer) => works(most - fewer, orders), likelyFewer));
    };

    // At first the answer is near what the requests allow. Later it is near none.
    const byRequests = isFirst ? this.mostByRequests(sequence) : 0;
    if (byRequests > 0) {
      return yield* downFrom(yield* downFrom(byRequests, quickOrders, Math.floor(byRequests * LOST_TO_PACKING)));
    }
    if (!(yield* this.canGo(sequence[0]))) return 0;
    return yield* downFrom(yield* least(sequence.length, failsAfter));
  }

  /** How many of a sequence can go if the other nodes, less their largest zone, need only hold the sum of all requests. */
  private mostByRequests(sequence: readonly Candidate[]): number {
    const workloads = this.runs.today.context.workloads.filter((workload) => !isDaemon(workload));
    const zones = groupBy(this.all, ({ node }) => node.zone);
    const counts = RESOURCES.map((resource) => {
      const wanted = sumOf(workloads, ({ spec, replicas }) => replicas * podRequestsOf(spec)[resource]);
      const left = new Map([...zones].map(([zone, nodes]) => [zone, sumOf(nodes, ({ room }) => room[resource])]));
      const firstTooMany = sequence.findIndex(({ node, room }) => {
        left.set(node.zone, left.get(node.zone)! - room[resource]);
        return sumOf(left.values(), Number) - (left.size > 1 ? maxOf(left.values(), Number) : 0) < wanted;
      });
      return firstTooMany < 0 ? sequence.length : firstTooMany;
    });
    return Math.min(...counts);
  }

  /** Says what stops the next node, with all gone that can go. */
  private *explain(): Steps<void> {
    this.next = undefined;
    const [next] = this.sequenceOf(without(this.open, this.removed));
    if (next === undefined) return;
    if (this.obstaclesTo([next]).length === 0 && (yield* this.canGo(next))) {
      this.removed = [...this.removed, next];
      return yield* this.explain();
    }
    this.next = { node: next.node.name, obstacles: this.obstaclesTo([next]) };
  }

  private *canGo(node: Candidate): Steps<boolean> {
    return (yield* this.works([node], this.runs.quickOrders)) && (yield* this.works([node]));
  }

  /** Whether some nodes can go beside those that are proven to. */
  private *works(more: readonly Candidate[], orders?: number): Steps<boolean> {
    const key = `${orders} ${this.namesWith(more)}`;
    if (!this.known.has(key)) {
      const after = yield { plan: { edits: [], addNodes: [], removeNodes: this.namesWith(more) }, orders };
      this.known.set(key, obstaclesIn(after, this.runs.today, orders ?? this.runs.orders));
    }
    return this.known.get(key)!.length === 0;
  }

  /** As far as they were tried. */
  private obstaclesTo(more: readonly Candidate[]): readonly CapacityLimit[] {
    const [proof, quick] = [undefined, this.runs.quickOrders].map((orders) =>
      this.known.get(`${orders} ${this.namesWith(more)}`),
    );
    return proof ?? quick ?? [];
  }

  private namesWith(more: readonly Candidate[]): string[] {
    return [...this.removed, ...more].map(({ node }) => node.name);
  }
}

function without(all: readonly Candidate[], some: readonly Candidate[]): Candidate[] {
  const excluded = new Set(some);
  return all.filter((each) => !excluded.has(each));
}
