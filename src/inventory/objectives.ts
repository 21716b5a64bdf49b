import { pinnedZoneOf } from './groups';
import type { CheckInput } from './input';
import { membersOf, rowIdOf, type Workload } from './workload';
import { exemptionFor, exemptionsIn } from '../kubernetes/exemptions';
import { LabelIndex } from '../kubernetes/label-index';
import { requiredNodeLabel } from '../kubernetes/node-selection';
import {
  entriesOfAnnotation,
  isLossName,
  majorityOf,
  MUST_SURVIVE_ANNOTATION,
  type ObjectiveSpec,
  type ScopedObjective,
  whyNeverBack,
} from '../kubernetes/objectives';
import { WAIVED_ANNOTATION } from '../kubernetes/own-keys';
import { parseSelector } from '../kubernetes/parse-selector';
import { scaled } from '../kubernetes/percentages';
import type { ObjectMeta } from '../kubernetes/types';
import { cached, distinctBy } from '../support/collections';

const ANY_NAMESPACE = '*';

/** What one workload must survive, in pods. */
export interface Objective {
  readonly loss: string;
  readonly keep: number;
  readonly recoverWithinSeconds?: number;

  /** The company's objective has a time, which asks nothing of pods that cannot come back. */
  readonly timeNotJudged?: boolean;
}

/** An objective that a workload is exempt from. */
export interface WaivedObjective extends Objective {
  readonly reason: string;
}

export interface Objectives {
  /** For each workload or group that has any. */
  readonly byUnit: ReadonlyMap<Workload, readonly Objective[]>;

  /** The same as they are written, with those that it is exempt from. */
  readonly stated: ReadonlyMap<Workload, readonly ObjectiveSpec[]>;
  readonly waived: ReadonlyMap<Workload, readonly WaivedObjective[]>;

  /** The company's that apply to none. */
  readonly unused: readonly ScopedObjective[];
}

/** The pods that a workload needs to serve: one, or a quorum's majority. */
export function podsNeeded({ set, replicas }: Workload): number {
  return set.quorum ? majorityOf(replicas) : 1;
}

/** Where its annotations are. Those of a Deployment whose template a Rollout takes are the Rollout's. */
function metadataOf({ subject, lender, lends }: Workload): (ObjectMeta | undefined)[] {
  return lends ? [] : [subject.object.metadata, lender?.object.metadata];
}

function objectivesUnder(key: string, workload: Workload): ObjectiveSpec[] {
  const entries = metadataOf(workload).flatMap((metadata) => {
    const text = metadata?.annotations?.[key];
    return (text === undefined ? undefined : entriesOfAnnotation(text)) ?? [];
  });
  return (entries as (ObjectiveSpec | null)[]).filter((entry): entry is ObjectiveSpec => isLossName(entry?.loss));
}

/** Those of its annotation. The readers have refused a malformed one on any object that the report is about. */
export function ownObjectives(workload: Workload): ObjectiveSpec[] {
  return objectivesUnder(MUST_SURVIVE_ANNOTATION, workload);
}

/** Why a unit is exempt from a loss, if it is. A group is only when all its members are. */
function reasonToWaive(unit: Workload, loss: string): string | undefined {
  const reasons = membersOf(unit).map((member) => {
    const exemptions = metadataOf(member).flatMap((metadata) => exemptionsIn(metadata) ?? []);
    return exemptionFor(loss, exemptions)?.reason;
  });
  return reasons.includes(undefined) ? undefined : reasons[0];
}

export function objectiveFor(unit: Workload, { loss, keep, recoverWithinSeconds }: ObjectiveSpec): Objective {
  return {
    loss,
    keep: keep == null ? podsNeeded(unit) : scaled(keep, unit.replicas, Math.ceil),
    ...(recoverWithinSeconds != null && { recoverWithinSeconds }),
  };
}

/** The company's objectives are inherited, so their time is only for pods that can come back. */
function inheritedObjective(unit: Workload, spec: ObjectiveSpec, zoneKey: string): Objective {
  const isNeverBack = (member: Workload): boolean =>
    whyNeverBack(spec.loss, {
      stateful: member.set.controller === 'StatefulSet',
      zoneKey,
      pinnedTo: (key) => (key === zoneKey ? pinnedZoneOf(member, key) : requiredNodeLabel(member.spec, key)),
    }) !== undefined;
  if (spec.recoverWithinSeconds == null || !membersOf(unit).some(isNeverBack)) return objectiveFor(unit, spec);
  return { ...objectiveFor(unit, { ...spec, recoverWithinSeconds: undefined }), timeNotJudged: true };
}

/** For each unit, those of the company's objectives that select it or one of its members, in their order. */
function selecting(units: readonly Workload[], company: readonly ScopedObjective[]): Map<Workload, ScopedObjective[]> {
  const labelled = units.flatMap((unit) =>
    membersOf(unit).flatMap(({ subject, namespace, labels }) => {
      const own = subject.object.metadata?.labels;
      // As one set of labels, so that `tier!=batch` does not pass on the object for a label that only its pods have.
      const sets = [
        { ...labels, ...own },
        { ...own, ...labels },
      ];
      return sets.flatMap((set) => [namespace, ANY_NAMESPACE].map((each) => ({ unit, namespace: each, labels: set })));
    }),
  );
  const index = new LabelIndex(labelled);
  const byUnit = new Map<Workload, ScopedObjective[]>();
  for (const objective of company) {
    const { selector, namespace = ANY_NAMESPACE } = objective;
    const selected = index.select(namespace, selector === undefined ? {} : parseSelector(selector));
    for (const unit of new Set(selected.map((each) => each.unit))) cached(byUnit, unit, () => []).push(objective);
  }
  return byUnit;
}

/** A group has the objectives of all its members, and their `keep` counts the pods of the whole group. Without `mayExempt`, the company's bind all. */
export function objectivesOf(units: readonly Workload[], input: CheckInput): Objectives {
  const { objectives: company = [], topologyKey: zoneKey, mayExempt = true, keptObjectives } = input;
  const selected = selecting(company.length > 0 ? units : [], company);
  const unused = new Set(company);
  const byUnit = new Map<Workload, Objective[]>();
  const written = new Map<Workload, ObjectiveSpec[]>();
  const waived = new Map<Workload, WaivedObjective[]>();
  for (const unit of units) {
    const members = membersOf(unit);
    const applying = [...(selected.get(unit) ?? []), ...(keptObjectives?.get(rowIdOf(members[0])) ?? [])];
    written.set(unit, [...members.flatMap(ownObjectives), ...applying]);
    for (const objective of applying) unused.delete(objective);
    const freed = new Set(mayExempt ? applying.filter(({ loss }) => reasonToWaive(unit, loss) !== undefined) : []);
    const excused = [...members.flatMap((member) => objectivesUnder(WAIVED_ANNOTATION, member)), ...freed].flatMap(
      (spec) => {
        const reason = reasonToWaive(unit, spec.loss);
        return reason === undefined ? [] : { ...inheritedObjective(unit, spec, zoneKey), reason };
      },
    );
    if (excused.length > 0) waived.set(unit, distinctBy(excused, JSON.stringify));
    const objectives = [
      ...members.flatMap(ownObjectives).map((spec) => objectiveFor(unit, spec)),
      ...applying.filter((each) => !freed.has(each)).map((spec) => inheritedObjective(unit, spec, zoneKey)),
    ];
    if (objectives.length > 0) byUnit.set(unit, distinctBy(objectives, JSON.stringify));
  }
  return { byUnit, stated: written, waived, unused: [...unused] };
}
