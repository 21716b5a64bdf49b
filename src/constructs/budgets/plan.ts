import { ApiObject, Chart } from 'cdk8s';
import type { Construct, IConstruct } from 'constructs';
import { BUDGET_ID, BudgetObject } from './budget-object';
import { cronJob, job } from '../../kinds/known/job';
import type { Labelled } from '../../kubernetes/label-index';
import { selectorOfBudget } from '../../kubernetes/selectors';
import type { Labels, LabelSelector } from '../../kubernetes/types';
import type { ResolvedBudget } from '../../policy/budget';
import { BudgetDecision, decideBudgets, type KnownBudget } from '../../policy/budget-coverage';
import { sharedKey } from '../../support/shared-keys';
import { type AppObject, DEFAULT_NAMESPACE, objectsOfKind } from '../app-objects';
import { Pod } from '../cdk8s/plus';
import { oncePerSynth } from '../cdk8s/synthesis';

const PLAN = sharedKey('plan');
const DECISIONS = sharedKey('budget-decisions');

/** A workload's pods, and the budget that they get unless another budget in the app covers them. */
export interface BudgetClaim {
  /** The PodDisruptionBudget becomes the child `id` of `scope`, which must be in a chart. */
  readonly scope: Construct;
  readonly id: string;
  readonly name: string;
  readonly namespace?: string;
  readonly selector: LabelSelector;
  readonly podLabels: Labels;

  /** Undefined where none is wanted. */
  readonly budget?: ResolvedBudget;

  /** It has one pod and no autoscaler, so a Placement gives it no spread. */
  readonly lone?: boolean;
}

/** What a construct has worked out for one synth. */
export interface SynthPlan {
  readonly errors: readonly string[];
  readonly claims: readonly BudgetClaim[];

  /** Another construct reports the errors, so that those of its like parts come once. */
  readonly quiet?: boolean;
}

/** This synth's plan of one of our constructs, whichever copy of the library made it. */
export function planOf(construct: IConstruct): SynthPlan | undefined {
  return (Reflect.get(construct, PLAN) as (() => SynthPlan) | undefined)?.();
}

const NO_POD: LabelSelector = { matchExpressions: [{ key: '', operator: 'In', values: [] }] };

function knownBudget({ holder, json, namespace }: AppObject): KnownBudget {
  return {
    name: json.metadata?.name ?? '',
    namespace,
    selector: selectorOfBudget(json) ?? NO_POD,
    path: holder.node.path,
  };
}

/** The pods of a Job or a CronJob. A budget that selects one cannot work out its size, and then allows no eviction. */
function jobPods({ json, namespace }: AppObject): Labelled {
  const [{ template }] = (json.kind === 'Job' ? job : cronJob).podSets(json, { ofKind: () => [] });
  return { namespace, labels: template.metadata?.labels ?? {} };
}

function decideAll(app: IConstruct): Map<BudgetClaim, BudgetDecision> {
  const constructs = app.node.findAll();
  const claims = constructs.flatMap((construct) => planOf(construct)?.claims ?? []);
  const requests = claims.map((claim) => ({
    claim,
    name: claim.name,
    namespace: claim.namespace || DEFAULT_NAMESPACE,
    selector: claim.selector,
    labels: claim.podLabels,
    budget: claim.budget,
    path: claim.scope.node.path,
    chart: Chart.of(claim.scope),
  }));
  // A generated selector matches one construct's pods only, so Jobs need not be serialized for it.
  const mayMatchJobs = claims.some(
    ({ budget, selector }) => budget !== undefined && selector.matchLabels?.[Pod.ADDRESS_LABEL] === undefined,
  );
  const objects = constructs.filter(ApiObject.isApiObject);
  const budgets = objectsOfKind(objects, ['PodDisruptionBudget']).map(knownBudget);
  const jobs = mayMatchJobs ? objectsOfKind(objects, ['Job', 'CronJob']).map(jobPods) : [];
  const decisions = decideBudgets(requests, budgets, jobs);
  return new Map([...decisions].map(([{ claim }, decision]) => [claim, decision]));
}

function budgetObjectFor(
  { scope, id, name, namespace }: BudgetClaim,
  emitted: ReadonlySet<BudgetObject>,
): BudgetObject {
  const existing = scope.node.tryFindChild(id) as BudgetObject;
  if (emitted.has(existing)) {
    if (existing.name === name && existing.namespace === namespace) return existing;
    existing.remove();
  }
  return new BudgetObject(scope, id, name, namespace);
}

/**
 * Runs `makePlan` once in each synth, before any file is written. Its errors fail the synth under the owner's path,
 * and its claims become PodDisruptionBudgets.
 *
 * The budget `reserved` is made now, so that patches and dependencies can reach it. It is removed unless a claim keeps it.
 */
export function planAtSynth(
  owner: IConstruct,
  makePlan: () => SynthPlan,
  reserved?: Pick<BudgetClaim, 'name' | 'namespace'>,
): void {
  const plan = oncePerSynth(owner, makePlan);
  const decisions = oncePerSynth(owner, decideAll, DECISIONS);
  Object.defineProperty(owner, PLAN, { value: plan });

  let emitted = new Set(reserved && [new BudgetObject(owner, BUDGET_ID, reserved.name, reserved.namespace)]);
  const validate = oncePerSynth(owner, () => {
    const errors = plan().quiet ? [] : [...plan().errors];
    const kept = new Set<BudgetObject>();
    for (const claim of plan().claims) {
      const { spec, error } = decisions().get(claim) ?? {};
      if (error !== undefined) errors.push(error);
      if (spec !== undefined) kept.add(Object.assign(budgetObjectFor(claim, emitted), { spec }));
    }
    for (const budget of emitted) {
      if (!kept.has(budget)) budget.remove();
    }
    emitted = kept;
    return [...new Set(errors)];
  });
  owner.node.addValidation({ validate });
}
