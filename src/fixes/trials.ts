// Runs the check again for the searches, within a limit on effort that follows from the input alone.
import { findingKey, isAsBad, Judge } from './judge';
import { applyPlan, type Checked, keyOf, type Plan } from './plan';
import { analyze } from '../analysis';
import type { Analysis } from '../analysis/result';
import type { Inventory } from '../inventory';
import type { Offer } from '../rules/edits';
import { type Finding, Severity } from '../rules/finding';
import { seedsFor, workOfOneOrder } from '../simulation';

/**
 * The effort for findings that fail the run, and for the others. `work` is in the simulation's units, of which
 * one check of a small cluster takes a million. A large input takes more, and gets that many `checks`.
 */
const LIMITS = {
  failing: { work: 40_000_000, checks: 8 },
  other: { work: 5_000_000, checks: 2 },
};
type Priority = keyof typeof LIMITS;

/** Up to this much, each fix gets a run of its own. */
const CHEAP_WORK = 3_000_000;

/** Findings often share a fix, so analyses are kept. One takes memory in step with the work of one order. */
const KEPT_WORK = 1_000_000;

export interface SearchOptions {
  /** Warnings get less effort than errors, unless this is set. */
  readonly warningsMatter?: boolean;

  /** Takes from each rule's offer what the search may not try. */
  readonly narrow?: (offer: Offer) => Offer;
  readonly onProgress?: (done: number, total: number) => void;
}

export interface Attempt {
  readonly plan: Plan;

  /** How many orders to try, to see quickly whether it has a chance. Without this it is the whole check, and a proof. */
  readonly orders?: number;

  /** It must have a run of its own. */
  readonly alone?: boolean;
}

export interface Outcome {
  readonly works: boolean;

  /** What is left of the finding. */
  readonly left?: Finding;

  /** What is in the way now, as its rule offers to deal with it. Absent where that is the owner's choice. */
  readonly next?: Offer;
}

/** It yields what it wants tried, and is given how that went. */
export type Search<T> = Generator<Attempt, T, Outcome>;

interface Request {
  readonly target: Finding;
  readonly attempt: Attempt;
}

/** For each object, the first of those that it is bound up with: a workload, its budgets and its autoscaler. */
function familiesOf({ everyBudget, workloadsWithNeighbours }: Inventory): (id: string) => string {
  const parents = new Map<string, string>();
  const headOf = (id: string): string => {
    let head = id;
    while (parents.has(head)) head = parents.get(head)!;
    return head;
  };
  const join = (id: string, other: string): void => {
    if (headOf(id) !== headOf(other)) parents.set(headOf(other), headOf(id));
  };
  for (const { subject, covers } of everyBudget) {
    for (const { workload } of covers) join(subject.id, workload.subject.id);
  }
  for (const { subject, autoscaler } of workloadsWithNeighbours)
    if (autoscaler) join(subject.id, autoscaler.subject.id);
  return headOf;
}

export class Trials {
  /** How many orders the whole check tries. */
  public readonly orders: number;
  private readonly judge: Judge;
  private readonly familyOf: (id: string) => string;
  private readonly work: number;
  private readonly hasErrors: boolean;

  private readonly analyses = new Map<string, Analysis>();
  private readonly spent: Record<Priority, number> = { failing: 0, other: 0 };

  constructor(
    private readonly base: Checked,
    private readonly options: SearchOptions,
  ) {
    const { context, drilled } = base.analysis;
    this.orders = drilled ? seedsFor(context).length : 0;
    this.judge = new Judge(base.analysis);
    this.familyOf = familiesOf(context);
    this.work = workOfOneOrder(context);
    this.hasErrors = base.analysis.findings.some(({ severity }) => severity === Severity.ERROR);
  }

  /** Takes the searches forward side by side. One that the limit cut short has no result. */
  public run<T>(searches: ReadonlyMap<Finding, Search<T>>): Map<Finding, T> {
    const results = new Map<Finding, T>();
    const waiting = new Map<Finding, Attempt>();
    const advance = (target: Finding, outcome?: Outcome): void => {
      const step = searches.get(target)!.next(outcome!);
      waiting.delete(target);
      if (step.done) results.set(target, step.value);
      else waiting.set(target, step.value);
    };
    for (const target of searches.keys()) advance(target);

    for (let batch = this.nextBatch(waiting); batch.length > 0; batch = this.nextBatch(waiting)) {
      const outcomes = this.tryTogether(batch);
      for (const { target, attempt } of batch) {
        if (outcomes.has(target)) advance(target, outcomes.get(target));
        else waiting.set(target, { ...attempt, alone: true });
      }
      this.options.onProgress?.(results.size, searches.size);
    }
    return results;
  }

  public offerFor(finding: Finding, { problems }: Analysis): Offer | undefined {
    const offer = problems.get(finding)!.offer?.();
    return offer && (this.options.narrow?.(offer) ?? offer);
  }

  private priorityOf({ severity }: Finding): Priority {
    return severity === Severity.ERROR || this.options.warningsMatter ? 'failing' : 'other';
  }

  /** Even where warnings matter, half of the effort is kept for errors. A plan that looks good still gets its proof. */
  private hasEffortLeft({ target, attempt }: Request): boolean {
    const priority = this.priorityOf(target);
    const { work, checks } = LIMITS[priority];
    const share = priority === 'failing' && target.severity === Severity.WARNING && this.hasErrors ? 0.5 : 1;
    const forProof = attempt.orders === undefined ? this.costOf(undefined) : 0;
    return this.spent[priority] < share * Math.max(work, checks * this.costOf(undefined)) + forProof;
  }

  /** Reading the objects costs about as much as one order. */
  private costOf(orders: number | undefined): number {
    return ((orders ?? this.orders) + 1) * this.work;
  }

  /**
   * Plans that can be tried in one run: they change different workloads, and none of those is short of room.
   * Quick tries go first, so that the proofs gather.
   */
  private nextBatch(waiting: ReadonlyMap<Finding, Attempt>): Request[] {
    const open = [...waiting]
      .map(([target, attempt]) => ({ target, attempt }))
      .filter((request) => this.hasEffortLeft(request));
    const quick = this.ofDifferentFamilies(open.filter(({ attempt }) => attempt.orders !== undefined));
    if (quick.length > 0) return quick;

    const proofs = open.filter(({ attempt }) => attempt.orders === undefined);
    const shared = proofs.length * this.costOf(undefined) > CHEAP_WORK ? this.ofDifferentFamilies(proofs) : [];
    if (shared.length > 0) return shared;

    // One search at a time and to its end, or the limit could find them all half done.
    const rank = ({ target, attempt }: Request): number =>
      Number(target.severity !== Severity.ERROR) * 2 + Number(attempt.orders !== undefined);
    return open.sort((a, b) => rank(a) - rank(b) || this.positionOf(a) - this.positionOf(b)).slice(0, 1);
  }

  private ofDifferentFamilies(requests: readonly Request[]): Request[] {
    const byFamily = new Map<string, Request>();
    for (const request of requests) {
      const { alone, plan } = request.attempt;
      const family = this.familyOf(request.target.object);
      const staysWithin = plan.edits.every(({ object }) => this.familyOf(object) === family);
      if (!alone && staysWithin && !byFamily.has(family)) byFamily.set(family, request);
    }
    return [...byFamily.values()];
  }

  private positionOf({ target }: Request): number {
    return this.base.analysis.problems.get(target)!.subject.position;
  }

  private analysisWith(plan: Plan, orders: number | undefined, priority: Priority): Analysis {
    const key = `${orders} ${keyOf(plan, this.base)}`;
    const known = this.analyses.get(key);
    if (known !== undefined) return known;

    this.spent[priority] += this.costOf(orders);
    const seeds = orders === undefined ? undefined : Array.from({ length: orders }, (_, seed) => seed);
    if (this.analyses.size * this.work > KEPT_WORK) this.analyses.clear();
    const analysis = analyze({ ...applyPlan(plan, this.base), settings: { seeds } });
    this.analyses.set(key, analysis);
    return analysis;
  }

  /** A request whose outcome may be due to another's plan is left without one. */
  private tryTogether(batch: readonly Request[]): Map<Finding, Outcome> {
    const attempts = batch.map(({ attempt }) => attempt);
    const plan = {
      edits: attempts.flatMap((each) => each.plan.edits),
      addNodes: attempts.flatMap((each) => each.plan.addNodes),
    };
    const isProof = attempts[0].orders === undefined;
    const orders = isProof ? undefined : attempts.reduce((most, each) => Math.max(most, each.orders!), 0);
    const priority = batch.some(({ target }) => this.priorityOf(target) === 'failing') ? 'failing' : 'other';
    const after = this.analysisWith(plan, orders, priority);

    const brought = this.judge.brought(after);
    const shrunk = this.judge.shrunk(after);
    const left = new Map(after.findings.map((finding) => [findingKey(finding), finding]));
    const families = new Set(batch.map(({ target }) => this.familyOf(target.object)));
    const ofOthers = brought.filter(({ object }) => !families.has(this.familyOf(object)));

    const outcomes = new Map<Finding, Outcome>();
    for (const { target } of batch) {
      const isShared = batch.length > 1;
      if (isShared && isProof && ofOthers.some((each) => isAsBad(each, target.severity))) continue;

      // A few orders can show what many would hide behind a rarer fault, so only a proof looks at other workloads.
      const counts = (id: string): boolean =>
        (isProof && !isShared) || this.familyOf(id) === this.familyOf(target.object);
      const rest = left.get(findingKey(target));
      const obstacle = rest ?? brought.find((each) => counts(each.object) && isAsBad(each, target.severity));
      const next = obstacle && this.offerFor(obstacle, after);
      if (isShared && next?.competes) continue;
      outcomes.set(target, { works: obstacle === undefined && !shrunk.some(counts), left: rest, next });
    }
    return outcomes;
  }
}
