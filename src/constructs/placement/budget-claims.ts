import { BudgetIndex, releaseKeys } from './helm-releases';
import type { PlacementTarget, Workloads } from './workloads';
import type { Path } from '../../kinds';
import { LabelIndex, Labelled } from '../../kubernetes/label-index';
import { matchesSelector } from '../../kubernetes/selectors';
import type { Labels, LabelSelector, PodDisruptionBudgetSpec } from '../../kubernetes/types';
import type { ResolvedBudget } from '../../policy/budget';
import { selectorWithout } from '../../policy/budget-coverage';
import { cached } from '../../support/collections';
import { AppObject, describe } from '../app-objects';
import type { BudgetClaim } from '../budgets/plan';

/** A workload, and the budget that its options come to. */
export interface BudgetWish {
  readonly workload: PlacementTarget;
  readonly budget?: ResolvedBudget;

  /** The fewest pods that it may have, where it, an autoscaler or the Placement says. */
  readonly fewest?: number;
  readonly lone: boolean;
}

/** Pods that a budget's selector might catch by accident. */
interface Neighbour extends Labelled {
  readonly owner: AppObject;
  readonly unscalable?: boolean;
}

/** The construct id of the budget of the workload at `path` in its holder's output. */
export function placedBudgetId(path: Path): string {
  return ['PodDisruptionBudget', ...path].join('-');
}

/** Percentages round up, so any share of one pod is that pod. */
function blocksOnePod({ minAvailable, maxUnavailable }: PodDisruptionBudgetSpec): boolean {
  return minAvailable === undefined
    ? parseInt(String(maxUnavailable), 10) === 0
    : parseInt(String(minAvailable), 10) > 0;
}

/** Works out which workloads may have a budget, and a selector for it that catches no other pods. */
export class BudgetClaims {
  private index?: LabelIndex<Neighbour>;
  private readonly names = new Map<unknown, Set<string>>();
  private budgets?: BudgetIndex;

  public constructor(private readonly workloads: Workloads) {}

  public claim(wishes: readonly BudgetWish[], errors: string[]): BudgetClaim[] {
    const scalable = wishes.filter(({ workload }) => !workload.target.unscalable);
    const refusals: string[] = [];
    const claims = scalable.map((wish) => {
      const { workload, budget, lone } = wish;
      const others = budget ? this.othersSelectedBy(workload) : [];
      const own = workload.pods.selector;
      const selector =
        others.length > 0 ? selectorWithout({ selector: own, labels: this.labelsOf(workload.owner) }, others) : own;
      const caught = others.find((other) => other.unscalable && matchesSelector(selector, other.labels));
      const reason = budget && this.reasonAgainst(wish, budget.spec, caught);
      if (reason !== undefined && budget?.requested) {
        refusals.push(`disruptionBudget asks for a budget, but ${describe(workload.owner)} ${reason}.`);
      }
      return { ...this.claimFor(workload.owner, selector, reason === undefined ? budget : undefined), lone };
    });
    // One setting serves many workloads. It is an error only where it would be lost on them all.
    if (claims.every(({ budget }) => budget === undefined)) errors.push(...refusals);
    return claims;
  }

  /** Whether its selector also counts the pods of another workload that keeps a count. */
  public countsOthers(workload: PlacementTarget): boolean {
    return this.othersSelectedBy(workload).some(({ unscalable }) => !unscalable);
  }

  private labelsOf(owner: AppObject): Labels {
    return this.workloads.podsOf(owner)?.template.metadata?.labels ?? {};
  }

  /** The pods of every workload in the app, placed or not. */
  private get neighbours(): LabelIndex<Neighbour> {
    this.index ??= new LabelIndex(
      this.workloads
        .entriesOf(() => true)
        .flatMap((owner) => {
          const labels = this.labelsOf(owner);
          const unscalable = this.workloads.workloadKindOf(owner)?.unscalable;
          return [owner.namespace, ...releaseKeys(owner).own].map((namespace) => ({
            namespace,
            labels,
            owner,
            unscalable,
          }));
        }),
    );
    return this.index;
  }

  private othersSelectedBy({ owner: self, pods }: PlacementTarget): Neighbour[] {
    const { namespace, json } = self;
    return [namespace, ...releaseKeys(self).others]
      .flatMap((key) => this.neighbours.select(key, pods.selector))
      .filter(({ owner }) => owner.json.kind !== json.kind || owner.json.metadata?.name !== json.metadata?.name);
  }

  private reasonAgainst(wish: BudgetWish, spec: PodDisruptionBudgetSpec, caught?: Neighbour): string | undefined {
    const { owner, ownerKind } = wish.workload;
    const { json } = owner;
    if (ownerKind.hasOperatorBudget?.(json)) {
      return 'gets a PodDisruptionBudget from its operator, and a pod under two budgets cannot be evicted: remove disruptionBudget';
    }
    this.budgets ??= new BudgetIndex(this.workloads.inventory.ofKind('PodDisruptionBudget'));
    // It covers the pods only once both are in their Helm release's namespace.
    const [cover] = this.budgets.over(releaseKeys(owner).others, this.labelsOf(owner));
    if (cover !== undefined) {
      return `is covered by ${describe(cover)}, and a pod under two budgets cannot be evicted: remove one of the two`;
    }
    if (json.metadata?.name === undefined) return 'has no name to give it: set its metadata.name';
    if (blocksOnePod(spec) && (wish.fewest ?? 1) <= 1) {
      return 'may have a single pod, which this budget would never let go: use maxUnavailable of 1 or more, or add a replica';
    }
    return (
      caught &&
      `has the very pod labels of ${describe(caught.owner)}, whose pods no budget may select: give one of the two a label of its own`
    );
  }

  private claimFor(owner: AppObject, selector: LabelSelector, budget: ResolvedBudget | undefined): BudgetClaim {
    const { holder, path, json, namespace } = owner;
    const taken = cached(this.names, holder.chart, () => new Set());
    const wanted = json.metadata?.name ?? '';
    // Workloads of two kinds may share a name, and their budgets may not.
    const name = taken.has(`${namespace}/${wanted}`) ? `${wanted}-${json.kind.toLowerCase()}` : wanted;
    if (budget !== undefined) taken.add(`${namespace}/${name}`);
    return {
      scope: holder,
      id: placedBudgetId(path),
      name,
      namespace: json.metadata?.namespace || undefined,
      selector,
      podLabels: this.labelsOf(owner),
      budget,
    };
  }
}
