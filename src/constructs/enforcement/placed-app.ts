import { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { type KindInfo, workloadKindOf } from '../../kinds';
import { isListKind } from '../../kubernetes/lists';
import { matchesSelector, selectorOfBudget } from '../../kubernetes/selectors';
import { cached } from '../../support/collections';
import { isSameData } from '../../support/values';
import { type AppObject, DEFAULT_NAMESPACE, nearest, writtenObjectsIn } from '../app-objects';
import { BUDGET_ID } from '../budgets/budget-object';
import { type BudgetClaim, planOf } from '../budgets/plan';
import { apiObjectsUnder, isOurs } from '../cdk8s/api-objects';
import { ownPlacementOf } from '../layers';
import { placedBudgetId } from '../placement/budget-claims';
import { BudgetIndex, releaseKeys } from '../placement/helm-releases';
import { placersOf } from '../placement/placers';

/** A workload that one of our constructs made or placed. */
export interface GovernedWorkload {
  /** The construct whose props place it. */
  readonly placer: IConstruct;

  /** The object as it will be written. Undefined where the placer has errors of its own, and so no output. */
  readonly entry?: AppObject;

  /** The Rollout that takes its template, as it will be written. */
  readonly runner?: AppObject;
  readonly kind: KindInfo;

  /** Undefined for pods that get neither spread nor a budget. */
  readonly claim?: BudgetClaim;

  /** It is a helper of its construct, such as CoreDNS's autoscaler, and gets only the choice of nodes. */
  readonly auxiliary?: boolean;
}

/** An app in one synth, once every construct of ours has decided its edits and budgets. */
export class PlacedApp {
  private readonly failed = new Set<IConstruct>();
  private readonly claims = new Map<IConstruct, Map<string, BudgetClaim>>();
  private budgets?: BudgetIndex;

  public constructor(private readonly app: IConstruct) {
    for (const construct of app.node.findAll()) {
      const plan = planOf(construct);
      if (plan === undefined) continue;
      // A construct makes its budgets when it is validated, and cdk8s comes to it only after the scopes around it.
      if (construct.node.validate().length + plan.errors.length > 0) this.failed.add(construct);
      for (const claim of plan.claims) cached(this.claims, claim.scope, () => new Map()).set(claim.id, claim);
    }
  }

  /** The workloads in a construct's own output. */
  public workloadsIn(construct: IConstruct): GovernedWorkload[] {
    if (!ApiObject.isApiObject(construct)) return [];
    return isOurs(construct) ? this.madeIn(construct) : this.placedIn(construct);
  }

  /** The budget that was made for a claim, unless a patch has pointed it at other pods. */
  public ownBudgetOf({ scope, id, podLabels, namespace }: BudgetClaim): AppObject | undefined {
    const object = scope.node.tryFindChild(id);
    if (!ApiObject.isApiObject(object)) return undefined;
    const [budget] = writtenObjectsIn(object);
    const selector = selectorOfBudget(budget.json);
    const covers =
      selector && matchesSelector(selector, podLabels) && budget.namespace === (namespace || DEFAULT_NAMESPACE);
    return covers ? budget : undefined;
  }

  /** A budget that the workload's own gave way to. One of ours with its name in another chart is for another cluster. */
  public otherBudgetOver(workload: AppObject, { name, podLabels }: BudgetClaim): AppObject | undefined {
    const { chart } = workload.holder;
    const mayHoldBudgets = ({ kind }: ApiObject): boolean => kind === 'PodDisruptionBudget' || isListKind(kind);
    this.budgets ??= new BudgetIndex(apiObjectsUnder(this.app).filter(mayHoldBudgets).flatMap(writtenObjectsIn));
    const budgets = this.budgets
      .over([workload.namespace, ...releaseKeys(workload).others], podLabels)
      .filter(({ holder }) => !isOurs(holder) || holder.chart === chart || holder.name !== name);
    return nearest(budgets, workload.holder)[0];
  }

  private madeIn(object: ApiObject): GovernedWorkload[] {
    const placer = object.node.scope!;
    const kind = workloadKindOf(object);
    if (kind === undefined) return [];
    const auxiliary = placer.node.defaultChild !== object;
    if (this.failed.has(placer)) return [{ placer, kind, auxiliary }];
    const claim = auxiliary
      ? undefined
      : this.claims.get(ownPlacementOf(placer)?.budgetOwner ?? placer)?.get(BUDGET_ID);
    return [{ placer, kind, auxiliary, claim, entry: writtenObjectsIn(object)[0] }];
  }

  private placedIn(holder: ApiObject): GovernedWorkload[] {
    const items = placersOf(this.app).get(holder);
    if (items === undefined) return [];
    return writtenObjectsIn(holder).flatMap((entry) => {
      const { placer, workload } = items.get(entry.path.join('.')) ?? {};
      if (placer === undefined || workload === undefined) return [];
      const { owner, target: kind } = workload;
      if (this.failed.has(placer)) return [{ placer, kind }];
      // A Deployment that lends its template to a Rollout has the Rollout's budget.
      const claim = this.claims.get(owner.holder)?.get(placedBudgetId(owner.path));
      const runners = owner === workload.entry ? [] : writtenObjectsIn(owner.holder);
      return [{ placer, kind, entry, claim, runner: runners.find(({ path }) => isSameData(path, owner.path)) }];
    });
  }
}
