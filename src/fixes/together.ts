// Fixes that are proven one by one may clash, or make one another needless. This finds a set that works as a whole.
import { ordersOf } from './effort';
import { searchFixes } from './index';
import { applyPlan, type Checked, isOnlyEdits, NO_CHANGE, objectsOf, type Plan } from './plan';
import { isAsBad, type SearchOptions } from './reruns';
import type { SearchResult } from './search';
import { analyze } from '../analysis';
import { regressionsOf } from '../analysis/comparison';
import { identityOf } from '../analysis/identity';
import type { Offer } from '../rules/edits';
import type { Edit } from '../rules/edits/edit';
import type { Finding } from '../rules/finding';
import { isError } from '../rules/rule';

const MOST_ROUNDS = 8;

interface Step {
  readonly target: Finding;
  readonly edits: readonly Edit[];
}

/** One fix for each object, errors first. The object's other findings may have changed by the next round. */
function stepsAmong(results: ReadonlyMap<Finding, SearchResult>): Step[] {
  const taken = new Set<string>();
  return [...results]
    .sort(([a], [b]) => Number(isError(b)) - Number(isError(a)))
    .flatMap(([target, { plan }]) => {
      if (plan === undefined || !isOnlyEdits(plan)) return [];
      const objects = [target.object, ...objectsOf(plan)];
      if (objects.some((id) => taken.has(id))) return [];
      for (const id of objects) taken.add(id);
      return { target, edits: plan.edits };
    });
}

/** The state after as many of the steps as work together, found by halving. */
function take(steps: readonly Step[], state: Checked, taken: Edit[]): Checked {
  const edits = steps.flatMap((step) => step.edits);
  const input = applyPlan({ edits, addNodes: [] }, state);
  const analysis = analyze(input);

  const { findings: brought, shrunk } = regressionsOf(analysis, state.analysis, ordersOf(analysis));
  const remaining = new Set(analysis.findings.map(identityOf));
  const fails = ({ target }: Step): boolean =>
    remaining.has(identityOf(target)) || brought.some((finding) => isAsBad(finding, target));
  if (shrunk.length === 0 && !steps.some(fails)) {
    taken.push(...edits);
    return { input, analysis };
  }
  if (steps.length === 1) return state;
  const half = Math.ceil(steps.length / 2);
  return take(steps.slice(half), take(steps.slice(0, half), state, taken), taken);
}

/** The same for an edit that is offered again, after others have moved the items of a list. */
function meaningOf({ object, words, changes = [] }: Edit): string {
  return JSON.stringify([object, words, changes.map(({ value }) => value)]);
}

/**
 * It takes only edits of the fixes in `found`, which are those that the report shows: no nodes, and no restart.
 * `countingIn` picks the findings that nothing suppresses and no baseline knows. `left` are those that outlast the plan.
 */
export function fixTogether(
  base: Checked,
  found: ReadonlyMap<Finding, SearchResult>,
  countingIn: (state: Checked) => Finding[],
  { isBuiltForSeveral }: SearchOptions,
): { plan: Plan; left: Finding[] } {
  const edits: Edit[] = [];
  const shown = [...found].flatMap(([target, { plan }]) => (plan && isOnlyEdits(plan) ? { target, plan } : []));
  const fixable = new Set(shown.map(({ target }) => identityOf(target)));
  const allowed = new Set(shown.flatMap(({ plan }) => plan.edits.map(meaningOf)));
  const narrow = (offer: Offer): Offer => ({
    edits: offer.edits.filter((edit) => allowed.has(meaningOf(edit))),
    competes: offer.competes,
  });

  let [state, results] = [base, found];
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const steps = stepsAmong(results);
    const next = steps.length > 0 ? take(steps, state, edits) : state;
    if (next === state) break;
    state = next;
    const targets = countingIn(state).filter((finding) => fixable.has(identityOf(finding)));
    results = searchFixes(state, targets, { warningsMatter: true, narrow, isBuiltForSeveral });
  }
  return { plan: { ...NO_CHANGE, edits }, left: countingIn(state) };
}
