import type { ResolvedBudget } from './budget';
import { copySelector } from './constraints';
import { SelectorIndex } from './selector-index';
import { Labelled, LabelIndex } from '../kubernetes/label-index';
import { labelValue, matchesSelector } from '../kubernetes/selectors';
import type { LabelSelector, Labels, PodDisruptionBudgetSpec, Requirement } from '../kubernetes/types';
import { JOB_NAME_LABEL } from '../kubernetes/well-known';

/** A budget that is in the app. */
export interface KnownBudget {
  readonly name: string;
  readonly namespace: string;
  readonly selector: LabelSelector;

  /** Its construct path, for errors. */
  readonly path: string;

  /** For one of ours, the chart that it is in. */
  readonly chart?: unknown;
}

/** A workload, and the budget that it wants. */
export interface BudgetRequest extends KnownBudget, Labelled {
  readonly budget?: ResolvedBudget;
}

/** Neither is set where no budget is wanted, or a default one yields to another. */
export interface BudgetDecision {
  readonly spec?: PodDisruptionBudgetSpec;
  readonly error?: string;
}

/** One workload in the charts of two clusters: were they applied to one, the second would replace the first. */
function areTwins(a: KnownBudget, b: KnownBudget): boolean {
  return a.chart !== undefined && b.chart !== undefined && a.chart !== b.chart && a.name === b.name;
}

/** A requirement that `ours` meets and `theirs` does not. */
function difference(ours: Labels, theirs: Labels): Requirement | undefined {
  // A Job's name comes first, since it leaves out the pods of all Jobs.
  const onlyTheirs = [JOB_NAME_LABEL, ...Object.keys(theirs)].find(
    (key) => labelValue(theirs, key) !== undefined && labelValue(ours, key) === undefined,
  );
  if (onlyTheirs !== undefined) return { key: onlyTheirs, operator: 'DoesNotExist' };
  const key = Object.keys(ours).find((candidate) => labelValue(theirs, candidate) !== ours[candidate]);
  return key === undefined ? undefined : { key, operator: 'In', values: [ours[key]] };
}

/** A workload's selector, narrowed to leave out those of `others` whose labels differ from its pods'. */
export function selectorWithout(
  request: Pick<BudgetRequest, 'selector' | 'labels'>,
  others: readonly Labelled[],
): LabelSelector {
  return others.reduce((selector, other) => {
    const requirement = matchesSelector(selector, other.labels) ? difference(request.labels, other.labels) : undefined;
    return requirement === undefined
      ? selector
      : { ...selector, matchExpressions: [...(selector.matchExpressions ?? []), requirement] };
  }, copySelector(request.selector));
}

/**
 * Decides who gets a budget, so that no pod is under two: the API server would never evict it.
 * A budget's selector is narrowed where it would also match `jobs`, or pods that have another budget.
 */
export function decideBudgets<R extends BudgetRequest>(
  requests: readonly R[],
  existing: readonly KnownBudget[],
  jobs: readonly Labelled[],
): Map<R, BudgetDecision> {
  const budgets = new SelectorIndex<KnownBudget>();
  const names = new Map<string, KnownBudget>();
  const add = (budget: KnownBudget): void => {
    budgets.add(budget);
    names.set(`${budget.namespace}/${budget.name}`, budget);
  };
  existing.forEach(add);
  const workloads = new LabelIndex(requests);
  const jobPods = new LabelIndex(jobs);

  const decide = (request: R, { spec, requested }: ResolvedBudget): BudgetDecision => {
    const { name, namespace, path, chart } = request;
    const coverOf = (pods: R): KnownBudget | undefined =>
      budgets.matching(namespace, pods.labels).find((other) => !areTwins(request, other));
    const cover = coverOf(request);
    if (cover !== undefined) {
      const error =
        `disruptionBudget asks for a budget, but PodDisruptionBudget ${cover.name} (${cover.path}) covers the pods of ${name} already, ` +
        'and a pod under two budgets cannot be evicted: remove one of the two.';
      return requested ? { error } : {};
    }
    const namesake = names.get(`${namespace}/${name}`);
    if (namesake !== undefined && !areTwins(request, namesake)) {
      return {
        error:
          `disruptionBudget would be named ${name}, like the PodDisruptionBudget of ${namesake.path}, which selects other pods: ` +
          'rename one of the two, or set disruptionBudget: { enabled: false }.',
      };
    }
    const covered = workloads
      .select(namespace, request.selector)
      .filter((other) => other !== request && !areTwins(request, other) && coverOf(other));
    const selector = selectorWithout(request, [...jobPods.select(namespace, request.selector), ...covered]);
    add({ name, namespace, selector, path, chart });
    return { spec: { ...spec, selector } };
  };

  const decisions = new Map<R, BudgetDecision>();
  for (const requested of [true, false]) {
    for (const request of requests) {
      if (request.budget?.requested === requested) decisions.set(request, decide(request, request.budget));
    }
  }
  return decisions;
}
