// Runs the check again for the searches, within the limit on effort.
import { ordersOf, workEstimator, workLimit, workOf, workPerOrder } from './effort';
import { applyPlan, type Checked, keyOf, NO_CHANGE, objectsOf, type Plan } from './plan';
import { analyze } from '../analysis';
import { regressionsOf } from '../analysis/comparison';
import { identityOf } from '../analysis/identity';
import type { Analysis } from '../analysis/result';
import type { Inventory } from '../inventory';
import type { Offer } from '../rules/edits';
import type { Edit } from '../rules/edits/edit';
import type { Finding } from '../rules/finding';
import { nodesAreFull } from '../rules/room';
import { isError } from '../rules/rule';
import { inOrderOf, maxOf } from '../support/collections';

/** The share of the effort that runs for warnings alone may take, where they do not fail the run, and beside errors. */
const FOR_MINOR_WARNINGS = 0.3;
const FOR_WARNINGS_BESIDE_ERRORS = 0.5;

/** Up to this much, each fix gets a run of its own. */
const CHEAP_WORK = 3_000_000;

/** Findings often share a fix, so analyses are kept. One takes memory in step with the work of one order. */
const KEPT_WORK = 1_000_000;

export interface SearchOptions {
  /** Warnings get less effort than errors, unless this is set. */
  readonly warningsMatter?: boolean;

  /** Whether an object is made by a construct that is meant for several pods. */
  readonly isBuiltForSeveral?: (id: string) => boolean;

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

  /** The keys of other workloads' findings that an earlier proof brought, which a quick try then looks for too. */
  readonly watched?: ReadonlySet<string>;
}

export interface Outcome {
  readonly works: boolean;

  /** What is left of the finding. */
  readonly left?: Finding;

  /** What is left of the finding, or else the first that the plan brought and that is as bad. */
  readonly obstacle?: Finding;

  /** What is in the way now, as its rule offers to deal with it. Absent where that is the owner's choice. */
  readonly next?: Offer;
}

/** It yields what it wants tried, and is given how that went. */
export type Search<T, Told = Outcome> = Generator<Attempt, T, Told>;

interface Request extends Attempt {
  readonly target: Finding;
}

/** A fix for an error may bring a warning. */
export function isAsBad(finding: Finding, target: Finding): boolean {
  return isError(finding) || !isError(target);
}

/** For each object, the first of those that it is bound up with: a workload, its group, its budgets and its autoscaler. */
function familiesOf({ everyBudget, workloads, groups }: Inventory): (id: string) => string {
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
  for (const { subject, autoscaler } of workloads) {
    if (autoscaler) join(subject.id, autoscaler.subject.id);
  }
  for (const { subject, members = [] } of groups) for (const member of members) join(subject.id, member.subject.id);
  return headOf;
}

export class Reruns {
  /** How many orders the whole check tries. */
  public readonly orders: number;
  private readonly familyOf: (id: string) => string;
  private readonly foreseen: (plan: Plan, orders?: number) => number;
  private readonly limit: number;
  private readonly limitForWarnings: number;
  private readonly hasHarmedNeighbours: boolean;

  private readonly analyses = new Map<string, Analysis>();
  private keptWork = 0;
  private spent = 0;
  private spentOnWarnings = 0;

  constructor(
    private readonly base: Checked,
    private readonly options: SearchOptions,
  ) {
    const { context, findings } = base.analysis;
    this.foreseen = workEstimator(base.analysis);
    this.limit = workLimit(base.analysis);
    this.orders = ordersOf(base.analysis);
    this.hasHarmedNeighbours = findings.some(({ object }) => !context.catalog.findById(object)?.reported);
    this.familyOf = familiesOf(context);
    const ofThoseThatMatter = findings.some(isError) ? FOR_WARNINGS_BESIDE_ERRORS : 1;
    this.limitForWarnings = this.limit * (options.warningsMatter ? ofThoseThatMatter : FOR_MINOR_WARNINGS);
  }

  /** Takes the searches forward side by side. One that the limit cut short has no result. */
  public run<T>(searches: ReadonlyMap<Finding, Search<T>>, onProgress?: SearchOptions['onProgress']): Map<Finding, T> {
    const results = new Map<Finding, T>();
    const waiting = new Map<Finding, Request>();
    const advance = (target: Finding, outcome?: Outcome): void => {
      const step = searches.get(target)!.next(outcome!);
      waiting.delete(target);
      if (step.done) results.set(target, step.value);
      else waiting.set(target, { ...step.value, target });
    };
    for (const target of searches.keys()) advance(target);

    for (let batch = this.nextBatch(waiting); batch.length > 0; batch = this.nextBatch(waiting)) {
      const outcomes = this.tryTogether(batch);
      for (const { target } of batch) {
        if (outcomes.has(target)) advance(target, outcomes.get(target));
        else waiting.set(target, { ...waiting.get(target)!, alone: true });
      }
      onProgress?.(results.size, searches.size);
    }
    return results;
  }

  public offerFor(finding: Finding, { problems, context }: Pick<Analysis, 'problems' | 'context'>): Offer | undefined {
    const offer = problems.get(finding)!.offer?.();
    if (offer === undefined) return undefined;
    const { isBuiltForSeveral, narrow = (each) => each } = this.options;
    const isAdvice = ({ doublesLonePod, object }: Edit): boolean =>
      Boolean(doublesLonePod && !isBuiltForSeveral?.(object));
    const advice = offer.edits.find(isAdvice);
    const edits = offer.edits.filter((edit) => !isAdvice(edit));
    const program = finding.because === undefined ? 'its program' : `the program of ${advice?.object}`;
    const lone = advice && context.workloads.find(({ subject }) => subject.id === advice.object);
    const task =
      lone && nodesAreFull(lone, context) ? 'add nodes first: those that it may use are full' : advice?.words;
    const otherwise = advice ? `If ${program} can run as several pods, ${task}.` : offer.otherwise;
    return narrow({ ...offer, edits, otherwise });
  }

  /** A quick try leaves enough for a proof, without which it would be of no use. */
  private hasEffortLeft({ target, plan, orders }: Request): boolean {
    const forProof = orders === undefined ? 0 : this.foreseen(NO_CHANGE);
    const needed = this.foreseen(plan, orders) + forProof;
    const isInShare = isError(target) || this.spentOnWarnings + needed <= this.limitForWarnings;
    if (isInShare && this.spent + needed <= this.limit) return true;
    // Nodes that were tried for one finding cost nothing for the next.
    return plan.addNodes.length > 0 && this.analyses.has(this.runKey(plan, orders));
  }

  /**
   * Plans that can be tried in one run: they change different workloads, and none of those is short of room.
   * Quick tries go first, so that the proofs gather.
   */
  private nextBatch(waiting: ReadonlyMap<Finding, Request>): Request[] {
    const open = [...waiting.values()].filter((request) => this.hasEffortLeft(request));
    const quick = this.ofDifferentFamilies(open.filter(({ orders }) => orders !== undefined));
    if (quick.length > 0) return quick;

    const proofs = open.filter(({ orders }) => orders === undefined);
    const shared = proofs.length * this.foreseen(NO_CHANGE) > CHEAP_WORK ? this.ofDifferentFamilies(proofs) : [];
    if (shared.length > 0) return shared;

    // One search at a time and to its end, or the limit could find them all half done.
    const { problems } = this.base.analysis;
    return inOrderOf(open, ({ target, orders }) => [
      Number(!isError(target)),
      Number(orders !== undefined),
      problems.get(target)!.subject.position,
    ]).slice(0, 1);
  }

  private ofDifferentFamilies(requests: readonly Request[]): Request[] {
    const byFamily = new Map<string, Request>();
    for (const request of requests) {
      const { target, alone, plan } = request;
      const family = this.familyOf(target.object);
      const staysWithin = objectsOf(plan).every((id) => this.familyOf(id) === family);
      if (!alone && staysWithin && !byFamily.has(family)) byFamily.set(family, request);
    }
    return [...byFamily.values()];
  }

  private runKey(plan: Plan, orders: number | undefined): string {
    return `${orders} ${keyOf(plan, this.base)}`;
  }

  private analysisWith(plan: Plan, orders: number | undefined, forErrors: boolean): Analysis {
    const key = this.runKey(plan, orders);
    const known = this.analyses.get(key);
    if (known !== undefined) return known;

    const seeds = orders === undefined ? undefined : Array.from({ length: orders }, (_, seed) => seed);
    if (this.keptWork > KEPT_WORK) {
      this.analyses.clear();
      this.keptWork = 0;
    }
    const withoutNeighbours = orders !== undefined && !this.hasHarmedNeighbours;
    const analysis = analyze({ ...applyPlan(plan, this.base), settings: { seeds }, withoutNeighbours });
    this.analyses.set(key, analysis);
    this.keptWork += workPerOrder(analysis);

    const work = workOf(analysis, orders);
    this.spent += work;
    if (!forErrors) this.spentOnWarnings += work;
    return analysis;
  }

  /** A request whose outcome may be due to another's plan is left without one. */
  private tryTogether(batch: readonly Request[]): Map<Finding, Outcome> {
    const plan = {
      edits: batch.flatMap((each) => each.plan.edits),
      addNodes: batch.flatMap((each) => each.plan.addNodes),
    };
    const isProof = batch[0].orders === undefined;
    const orders = isProof ? undefined : maxOf(batch, (each) => each.orders!);
    const forErrors = batch.some(({ target }) => isError(target));
    const after = this.analysisWith(plan, orders, forErrors);

    const { findings: brought, outages, shrunk } = regressionsOf(after, this.base.analysis, orders ?? this.orders);
    const problems = new Map([...after.problems, ...outages]);
    const left = new Map(after.findings.map((finding) => [identityOf(finding), finding]));
    const families = new Set(batch.map(({ target }) => this.familyOf(target.object)));
    const ofOthers = brought.filter(({ object }) => !families.has(this.familyOf(object)));

    const outcomes = new Map<Finding, Outcome>();
    for (const { target, watched } of batch) {
      const isShared = batch.length > 1;
      if (isShared && isProof && ofOthers.some((each) => isAsBad(each, target))) continue;

      // A few orders can show what many would hide behind a rarer fault, so only a proof looks at other workloads.
      const counts = (id: string): boolean =>
        (isProof && !isShared) || this.familyOf(id) === this.familyOf(target.object);
      const rest = left.get(identityOf(target));
      const isSeen = (each: Finding): boolean => counts(each.object) || watched?.has(identityOf(each)) === true;
      const obstacle = rest ?? brought.find((each) => isSeen(each) && isAsBad(each, target));
      const next = obstacle && this.offerFor(obstacle, { problems, context: after.context });
      if (isShared && next?.competes) continue;
      outcomes.set(target, { works: obstacle === undefined && !shrunk.some(counts), left: rest, obstacle, next });
    }
    return outcomes;
  }
}
