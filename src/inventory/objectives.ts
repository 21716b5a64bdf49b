import { membersOf, type Workload } from './workload';
import {
  entriesOfAnnotation,
  isLossName,
  majorityOf,
  MUST_SURVIVE_ANNOTATION,
  type ObjectiveSpec,
  type ScopedObjective,
} from '../kubernetes/objectives';
import { parseSelector } from '../kubernetes/parse-selector';
import { scaled } from '../kubernetes/percentages';
import { matchesSelector } from '../kubernetes/selectors';

/** What one workload must survive, in pods. */
export interface Objective {
  readonly loss: string;
  readonly keep: number;
  readonly recoverWithinSeconds?: number;
}

export interface Objectives {
  /** For each workload or group that has any. */
  readonly byUnit: ReadonlyMap<Workload, readonly Objective[]>;

  /** The company's that apply to none. */
  readonly unused: readonly ScopedObjective[];
}

/** The pods that a workload needs to serve: one, or a quorum's majority. */
export function podsNeeded({ set, replicas }: Workload): number {
  return set.quorum ? majorityOf(replicas) : 1;
}

/** Those of its annotation. The readers have refused a malformed one on any object that the report is about. */
export function ownObjectives({ subject }: Workload): ObjectiveSpec[] {
  const text = subject.object.metadata?.annotations?.[MUST_SURVIVE_ANNOTATION];
  const entries = (text === undefined ? undefined : entriesOfAnnotation(text)) ?? [];
  return (entries as (ObjectiveSpec | null)[]).filter((entry): entry is ObjectiveSpec => isLossName(entry?.loss));
}

export function objectiveFor(unit: Workload, { loss, keep, recoverWithinSeconds }: ObjectiveSpec): Objective {
  return {
    loss,
    keep: keep == null ? podsNeeded(unit) : scaled(keep, unit.replicas, Math.ceil),
    ...(recoverWithinSeconds != null && { recoverWithinSeconds }),
  };
}

function testFor({ selector, namespace }: ScopedObjective): (workload: Workload) => boolean {
  const parsed = selector === undefined ? {} : parseSelector(selector);
  // As one set of labels, so that `tier!=batch` does not pass on the object for a label that only its pods have.
  const matches = ({ subject, labels }: Workload): boolean => {
    const own = subject.object.metadata?.labels;
    return matchesSelector(parsed, { ...labels, ...own }) || matchesSelector(parsed, { ...own, ...labels });
  };
  return (workload) => (namespace === undefined || workload.namespace === namespace) && matches(workload);
}

/** A group has the objectives of all its members, and their `keep` counts the pods of the whole group. */
export function objectivesOf(units: readonly Workload[], company: readonly ScopedObjective[]): Objectives {
  const tests = company.map(testFor);
  const unused = new Set(company);
  const byUnit = new Map<Workload, Objective[]>();
  for (const unit of units) {
    const members = membersOf(unit);
    const applying = company.filter((_, index) => members.some(tests[index]));
    for (const objective of applying) unused.delete(objective);
    const stated = [...members.filter(({ subject }) => subject.reported).flatMap(ownObjectives), ...applying];
    const objectives = stated.map((spec) => objectiveFor(unit, spec));
    if (objectives.length === 0) continue;
    byUnit.set(unit, [...new Map(objectives.map((each) => [JSON.stringify(each), each])).values()]);
  }
  return { byUnit, unused: [...unused] };
}
