// A rollout that a change starts, and that sticks, counts however old its fault is.
import { type Change, type ChangeProps, workloadsById } from './change';
import { Resolved } from './resolved';
import type { Judged, Side } from './result';
import { analyzeSide } from './side';
import { isReported, type Workload } from '../inventory/workload';
import { differences } from '../kubernetes/stored';
import { rolloutStuck } from '../rules/checks/rollout-stuck';

const OLD_FAULT = { sentence: 'The base has the same fault, but this change starts the rollout.' };

const idOf = ({ subject }: Workload): string => subject.id;

/** Those whose pod template differs from the base's in anything, if only in an image. */
function rolledBy({ after, earlier }: Change): Workload[] {
  const inBase = workloadsById(earlier);
  return after.context.workloads.filter(isReported).filter(({ subject, set }) => {
    const was = inBase.get(subject.id)?.find((each) => each.set.name === set.name && !each.subject.fromCluster);
    return was !== undefined && set.update !== undefined && differences(was.set.template, set.template).length > 0;
  });
}

export function stuckRolloutsOf(change: Change, { after, before }: ChangeProps): Judged[] {
  const rolled = rolledBy(change);
  const ids = new Set(rolled.map(idOf));

  // A change that does not bear on scheduling has moved no pod so far. Where its rollout may stick, it is tried.
  const mayStick = (workload: Workload): boolean => {
    const result = change.after.context.results.get(workload);
    return result !== undefined && (result.stuckRollout !== undefined || !result.fullyScheduled);
  };
  const restart = [...(after.restart ?? []), ...ids];
  const { context, problems }: Side = rolled.some(mayStick)
    ? analyzeSide(new Resolved({ ...after, restart }), before, { seeds: change.seeds, drills: [] })
    : change.after;

  // A pod that is not ready may be so for a moment, and the change may be its cure.
  const stuck = new Set(
    [...context.results]
      .filter(([, { stuckRollout }]) => stuckRollout?.atStart && stuckRollout.diagnosis.filter !== 'not-ready')
      .map(([workload]) => idOf(workload)),
  );
  return [...problems]
    .filter(([{ rule, object }]) => rule === rolloutStuck.id && ids.has(object) && stuck.has(object))
    .map(([finding, problem]) => {
      const earlier = change.earlier.findings.find(
        ({ rule, object }) => rule === finding.rule && object === finding.object,
      );
      const standing = earlier ? { state: 'worse' as const, worsening: OLD_FAULT } : { state: 'new' as const };
      return { finding, problem, standing: { ...standing, alwaysCounts: true } };
    });
}
