import type { Before } from './before';
import { type Finding, Severity } from './finding';
import type { Inventory } from '../inventory';
import type { Offer } from './edits';
import type { Subject } from '../inventory/catalog';
import type { LossKind } from '../inventory/losses';
import { isGroup, type Workload } from '../inventory/workload';
import type { DrillResults, Sample } from '../simulation/results';
import { sumOf } from '../support/collections';

/** What a rule says of a finding. */
export interface Advice extends Omit<Finding, 'rule' | 'severity' | 'object' | 'file' | 'line'> {
  /** Where it is not the rule's. */
  readonly severity?: Severity;

  /** Where it is not that of the thing that was judged. */
  readonly subject?: Subject;

  /** The rules that it would yield to do not tell of its cause. */
  readonly hasOwnCause?: boolean;

  /** What to try against it. Absent where the choice is the owner's. It is called only in a search for fixes. */
  readonly offer?: () => Offer;
}

export interface Problem extends Advice {
  readonly subject: Subject;
}

export interface RuleContext extends Inventory {
  /** What the drills found. Empty when there is no cluster. */
  readonly results: ReadonlyMap<Workload, DrillResults>;

  /** The losses that were drilled, each with the domain that was lost first. */
  readonly firstDomains: ReadonlyMap<LossKind, string>;

  /** The orders that were asked for. Absent when there is no cluster. */
  readonly seeds?: readonly number[];

  /** What the manifests are applied to. Absent for an audit, and for a new install without a base. */
  readonly before?: Before;

  /** Whether it served through every case of a loss before the change. Set only where two runs are compared. */
  readonly servedBefore?: (unit: Workload, loss: LossKind) => boolean;
}

export interface Rule {
  readonly id: string;
  readonly severity: Severity;
  readonly summary: string;

  /** Rules that run before it and tell of the same cause. It is silent about an object on which one has a finding. */
  readonly yieldsTo?: readonly Rule[];

  /** It tells of something that is not there, and so is silent when the input may lack such objects. */
  readonly reportsAbsence?: 'workloads' | 'budgets';

  /** What its findings mean for the pods, by which reports rank them. Absent where no pod is missing now, or after a loss. */
  readonly impact?: 'missing-pods' | 'outage' | 'objective' | 'loss';

  /** Its findings tell of an outage, also where no loss has been drilled. */
  readonly takesDown?: boolean;

  /** It reads what the drills found, so a run without them cannot show that one of its findings is gone. */
  readonly needsDrills?: boolean;

  /** It tells of a limit of the check, and of no fault. No fix is looked for. */
  readonly isCoverageGap?: boolean;

  /** Its message names all that is wrong, so a known finding in other words is another fault. */
  readonly differsByMessage?: boolean;

  /** The values of its findings' `cause`, the mildest first. A known finding with a graver one is worse. */
  readonly causes?: readonly string[];

  /** When the pods that it tells of are missing. A known finding is worse once that is a larger share of them. */
  readonly lacksPods?: 'at-start' | 'after-zone-loss';
  check(context: RuleContext): readonly Problem[];
}

/** The problems that `judge` finds with each of some things. */
export function problemsOf<T extends Pick<Workload, 'subject'>>(
  things: readonly T[],
  judge: (thing: T) => Advice | undefined,
): Problem[] {
  return things.flatMap((thing) => {
    const advice = judge(thing);
    if (advice === undefined) return [];
    if (!isGroup(thing)) return { subject: thing.subject, ...advice };
    const { subject, set } = thing;
    return { ...advice, subject, group: set.name, message: `Group ${set.name}: ${advice.message}` };
  });
}

/** A check that judges each workload of some sort. */
export function eachWorkload(
  isWanted: (workload: Workload) => boolean,
  judge: (workload: Workload, context: RuleContext) => Advice | undefined,
): Rule['check'] {
  return (context) => problemsOf(context.workloads.filter(isWanted), (workload) => judge(workload, context));
}

/** A check that judges each workload or group that came up whole, and so went through every drill. */
export function eachDrilled(
  judge: (unit: Workload, result: DrillResults, context: RuleContext) => Advice | undefined,
): Rule['check'] {
  return (context) =>
    problemsOf(context.units, (unit) => {
      const result = context.results.get(unit);
      return result?.fullyScheduled ? judge(unit, result, context) : undefined;
    });
}

/** The share of the orders in which something happened, to two places and never rounded to nothing or to all. */
export function oddsOf({ samples }: DrillResults, happened: (sample: Sample) => boolean | undefined): number {
  const weightOf = ({ weight = 1 }: Sample): number => weight;
  const share = sumOf(samples.filter(happened), weightOf) / sumOf(samples, weightOf);
  return share === 1 ? 1 : Math.min(0.99, Math.max(0.01, Math.round(share * 100) / 100));
}

export function isError({ severity }: Finding): boolean {
  return severity === Severity.ERROR;
}
