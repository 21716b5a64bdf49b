import type { Severity } from './finding';
import type { DrillResults } from '../simulation/results';
import type { Inventory } from '../inventory';
import type { Subject } from '../inventory/catalog';
import type { Workload } from '../inventory/workload';

export interface Advice {
  readonly message: string;
  readonly remedy: string;

  /** Where it is not the rule's. */
  readonly severity?: Severity;
}

export interface Problem extends Advice {
  readonly subject: Subject;
}

export interface RuleContext extends Inventory {
  /** What the drills found. Empty when there is no cluster. */
  readonly results: ReadonlyMap<Workload, DrillResults>;
}

export interface Rule {
  readonly id: string;
  readonly severity: Severity;
  readonly summary: string;

  /** One cause gives one finding: it is silent about an object on which one of these rules, which run before it, has a finding. */
  readonly yieldsTo?: readonly Rule[];
  check(context: RuleContext): readonly Problem[];
}

/** The problems that `judge` finds with each of some things. */
export function problemsOf<T extends { readonly subject: Subject }>(
  things: readonly T[],
  judge: (thing: T) => Advice | undefined,
): Problem[] {
  return things.flatMap((thing) => {
    const advice = judge(thing);
    return advice === undefined ? [] : [{ ...advice, subject: thing.subject }];
  });
}

/** The problems that `judge` finds with each workload that came up whole, and so went through every drill. */
export function drillProblems(
  { workloads, results }: RuleContext,
  judge: (workload: Workload, result: DrillResults) => Advice | undefined,
): Problem[] {
  return problemsOf(workloads, (workload) => {
    const result = results.get(workload);
    return result?.whole ? judge(workload, result) : undefined;
  });
}
