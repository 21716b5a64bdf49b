// The search for one finding's fix: its rule's edits alone, then combined, and last of all more nodes.
import { addableNodes, type AddableNodes, fewestNodes } from './fewest-nodes';
import type { NodesToAdd } from './fix';
import { domainsFor } from './more-nodes';
import { type Checked, keyOf, NO_CHANGE, type Plan } from './plan';
import type { Outcome, Search } from './reruns';
import { identityOf } from '../analysis/identity';
import { membersOf } from '../inventory/workload';
import type { Offer } from '../rules/edits';
import { type Edit, Size } from '../rules/edits/edit';
import type { Finding } from '../rules/finding';
import { distinctBy, sumOf } from '../support/collections';

/** How many plans are tried of one edit, of two, and so on up to `MOST_EDITS`. */
const PLANS_BY_LENGTH = [14, 10, 6, 3];
const PLANS_WITH_NODES = [5, 3];
const FEWEST_QUICK_ORDERS = 4;
const MOST_WATCHED = 3;

export interface SearchResult {
  /** Absent when nothing that was tried helps. */
  readonly plan?: Plan;

  /** The words of each edit that was tried alone, in vain. */
  readonly tried: readonly string[];
  readonly triedNodes: boolean;

  /** The limit on effort ended the search, so a plan may not be the smallest. */
  readonly cutShort: boolean;
  readonly offer: Offer;
}

/** A plan that does not work, and what could be added to it. */
interface Lead {
  readonly plan: Plan;
  readonly offer: Offer;

  /** The finding is as it was. */
  readonly inVain: boolean;
}

function rankOf(edits: readonly Edit[], inVain: boolean): number {
  return sumOf(edits, ({ size }) => size) + (inVain ? Size.CONCESSION : 0);
}

/** Whether later edits could point into a list whose length it changes. */
function shiftsItems({ changes = [] }: Edit): boolean {
  return changes.some(({ path, value }) => path.at(-1) === '-' || value === undefined || path.at(-1) === 'tolerations');
}

/** A budget is loosened only where a pod can be spared, and that may be the pod that an earlier edit adds. */
function backsBudget({ settings = {} }: Edit, { edits }: Plan): boolean {
  const addsPods = (settings.replicas ?? settings.minReplicas) !== undefined;
  return addsPods && edits.some((edit) => edit.settings?.budget !== undefined);
}

export class FixSearch {
  private readonly tried: string[] = [];
  private readonly leads: Lead[] = [];
  private readonly seen = new Set<string>();
  private readonly watched = new Set<string>();
  private triedNodes = false;

  /** On the way to the smallest plan, the latest plan that worked in a quick try, and the latest that did in a proof. */
  private readonly working: { quick?: Plan; proof?: Plan } = {};
  private quickOrders: number;

  constructor(
    private readonly target: Finding,
    private readonly offer: Offer,
    private readonly base: Checked,
    private readonly allOrders: number,
  ) {
    // Enough to meet the fault a few times, if it is still there. One that always shows needs fewer, where orders are dear.
    const { odds = 1 } = target;
    const enough = Math.max(FEWEST_QUICK_ORDERS, Math.ceil(3 / odds));
    this.quickOrders = odds === 1 ? Math.min(enough, Math.max(1, Math.ceil(allOrders / 8))) : enough;
  }

  public *run(): Search<SearchResult> {
    const start = { plan: NO_CHANGE, offer: this.offer, inVain: false };
    let plan = yield* this.editsFrom(start, PLANS_BY_LENGTH);

    // An edit may have to open some nodes to the pods before more of them are of use.
    const [closest] = this.leads.filter(({ inVain, offer }) => !inVain && offer.nodesFor !== undefined);
    for (const lead of [start, ...(closest ? [closest] : [])]) {
      const addable = plan === undefined ? this.addableFor(lead.offer) : undefined;
      if (addable === undefined) continue;
      plan = yield* this.withMoreNodes(lead.plan, addable);
      this.triedNodes = true;
    }
    return { ...this.soFar(), plan, cutShort: false };
  }

  /** The result, if the search goes no further. */
  public soFar(): SearchResult {
    const { tried, triedNodes, offer, working } = this;
    return { plan: working.proof, tried, triedNodes, cutShort: true, offer };
  }

  /** Once the limit is reached, one last proof: of another finding's nodes, or else of the fewest that looked good. */
  public *settle(ofOthers: readonly Plan[]): Search<void> {
    const { nodesFor, lost } = this.offer;
    if (this.working.proof !== undefined || nodesFor === undefined) return;
    const isLost = ({ like }: NodesToAdd): boolean =>
      lost !== undefined && lost(this.base.analysis.context.nodes.find(({ name }) => name === like)!);
    const plan = ofOthers.find(({ addNodes }) => !addNodes.some(isLost)) ?? this.working.quick;
    if (plan !== undefined) yield* this.attemptNodes(plan, 'proof');
  }

  private *attempt(plan: Plan, depth: 'quick' | 'proof'): Search<Outcome> {
    const orders = depth === 'quick' && this.quickOrders < this.allOrders ? this.quickOrders : undefined;
    return yield { plan, orders, alone: this.offer.competes || plan.addNodes.length > 0, watched: this.watched };
  }

  private *attemptNodes(plan: Plan, depth: 'quick' | 'proof'): Search<Outcome> {
    const isProof = depth === 'proof' || this.quickOrders >= this.allOrders;
    const outcome = yield* this.attempt(plan, depth);
    if (outcome.works) this.working[isProof ? 'proof' : 'quick'] = plan;
    return outcome;
  }

  private *prove(plan: Plan): Search<Outcome> {
    const first = yield* this.attempt(plan, 'quick');
    if (!first.works || this.quickOrders >= this.allOrders) return first;
    const proof = yield* this.attempt(plan, 'proof');
    if (!proof.works) this.quickOrders *= 4;
    return proof;
  }

  private isNew(plan: Plan): boolean {
    const key = keyOf(plan, this.base);
    return !this.seen.has(key) && Boolean(this.seen.add(key));
  }

  private *editsFrom(start: Lead, limits: readonly number[]): Search<Plan | undefined> {
    let leads = [start];
    for (const limit of limits) {
      const candidates = leads
        .flatMap(({ plan, offer, inVain }) =>
          offer.edits.map((edit) => ({ plan: { ...plan, edits: [...plan.edits, edit] }, inVain })),
        )
        .sort((a, b) => rankOf(a.plan.edits, a.inVain) - rankOf(b.plan.edits, b.inVain));
      leads = [];
      let left = limit;
      for (const { plan } of candidates) {
        if (left === 0 || !this.isNew(plan)) continue;
        left--;
        const outcome = yield* this.prove(plan);
        if (outcome.works) return yield* this.withoutNeedlessEdits(plan);
        if (plan.edits.length === 1 && plan.addNodes.length === 0) this.tried.push(plan.edits[0].words);
        if (outcome.next) {
          leads.push({ plan, offer: outcome.next, inVain: outcome.left?.message === this.target.message });
        }
      }
      this.leads.push(...leads);
    }
    return undefined;
  }

  /** An edit may have done no more than show the way to the next. */
  private *withoutNeedlessEdits(found: Plan): Search<Plan> {
    let plan = found;
    if (found.addNodes.length === 0) this.working.proof = found;
    for (const edit of found.edits.slice(0, -1).filter((each) => !shiftsItems(each) && !backsBudget(each, found))) {
      const shorter = { ...plan, edits: plan.edits.filter((each) => each !== edit) };
      const isSame = keyOf(shorter, this.base) === keyOf(plan, this.base);
      if (isSame || (this.isNew(shorter) && (yield* this.prove(shorter)).works)) plan = shorter;
    }
    return plan;
  }

  private addableFor(offer: Offer): AddableNodes[] | undefined {
    const { context } = this.base.analysis;
    const { nodesFor } = offer;
    // Whatever an edit has uncovered, the loss is still that of the finding.
    const { lost, apartBy } = this.offer;
    const all = nodesFor ? membersOf(nodesFor).flatMap((each) => domainsFor(each, { lost, apartBy }, context)) : [];
    const domains = distinctBy(all, ({ like }) => like);
    return domains.length > 0 ? addableNodes(nodesFor!, domains) : undefined;
  }

  /** Sees first whether plenty of nodes help, if need be with some edit, and then how few do. */
  private *withMoreNodes(start: Plan, addable: AddableNodes[]): Search<Plan | undefined> {
    const generous = { ...start, addNodes: addable.map(({ like, count }) => ({ like, count })) };
    const { works, next } = yield* this.attempt(generous, 'quick');
    const found = works
      ? generous
      : next && (yield* this.editsFrom({ plan: generous, offer: next, inVain: false }, PLANS_WITH_NODES));
    if (found === undefined) return undefined;

    const withNodes = (addNodes: readonly NodesToAdd[]): Plan => ({ ...found, addNodes });
    for (;;) {
      const ranAllOrders = this.quickOrders >= this.allOrders;
      const fewest = yield* fewestNodes(addable, (nodes) => this.attemptNodes(withNodes(nodes), 'quick'));
      const plan = withNodes(fewest);
      const proof = yield* this.attempt(plan, 'proof');
      if (proof.works) return plan;

      // Pods of another workload may have found room too, and shown a fault of their own.
      const obstacle = proof.left === undefined ? proof.next : undefined;
      const mended = obstacle?.edits.length
        ? yield* this.editsFrom({ plan, offer: obstacle, inVain: false }, PLANS_WITH_NODES)
        : undefined;
      if (mended !== undefined || ranAllOrders) return mended;

      // More orders are needed only where the quick tries looked for what the proof met, and missed it.
      const key = proof.left === undefined && proof.obstacle ? identityOf(proof.obstacle) : undefined;
      if (key === undefined || this.watched.has(key) || this.watched.size >= MOST_WATCHED) this.quickOrders *= 8;
      if (key !== undefined) this.watched.add(key);
    }
  }
}
