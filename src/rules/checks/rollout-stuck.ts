import { rollingLimits } from '../../inventory/rolling-update';
import { hasRow, type Workload } from '../../inventory/workload';
import type { Diagnosis } from '../../simulation/scheduler/diagnosis';
import { counted } from '../../support/words';
import { type Offer, offerToPlace, withEdits } from '../edits';
import { makeRoomInRollout, recreate } from '../edits/strategy';
import { Severity } from '../finding';
import { oddsOf, eachWorkload, type Rule, type RuleContext } from '../rule';
import { isRefusal } from '../shortfall';

/** Where one of these stops a new pod, the place of an old pod would do. */
const HELD_BY_OLD_PODS: readonly Diagnosis['filter'][] = ['resources', 'host-ports', 'pod-anti-affinity', 'quota'];
const HELD_BY_A_DISK: readonly Diagnosis['filter'][] = ['volume-attach', 'volume-single-pod'];

/** Why no old pod may go before a new one is ready, if that is so. */
function whyAllStay({ replicas, set: { update, controller } }: Workload): string | undefined {
  if (update?.type !== 'RollingUpdate') return undefined;
  if (update.steps !== undefined) return 'traffic moves to the new pods only once all those of a step are ready';
  if (controller === 'DaemonSet') return parseInt(String(update.maxSurge), 10) > 0 ? 'it has a maxSurge' : undefined;
  if (rollingLimits(update, replicas).maxUnavailable > 0) return undefined;
  const setting = update.maxUnavailable === 0 ? 'is' : `${update.maxUnavailable} of ${replicas} rounds to`;
  return `maxUnavailable ${setting} 0`;
}

function remedyFor(workload: Workload, { filter, remedy }: Diagnosis): string {
  if (HELD_BY_A_DISK.includes(filter)) {
    return 'Set strategy.type: Recreate, so that the old pod gives up the disk first.';
  }
  if (whyAllStay(workload) === undefined || !HELD_BY_OLD_PODS.includes(filter)) return remedy;
  const { update } = workload.set;
  if (update?.type === 'RollingUpdate' && update.steps !== undefined) {
    return (
      `Leave room for the new pods beside the old ones: ` +
      `a canary with dynamicStableScale and small steps needs the least. ${remedy}`
    );
  }
  if (workload.set.controller === 'DaemonSet') {
    return 'Set maxSurge: 0 and maxUnavailable: 1 in updateStrategy.rollingUpdate, so that the old pod makes room.';
  }
  const instead = filter === 'quota' ? 'raise the quota' : 'add a node';
  return `Set strategy.rollingUpdate.maxUnavailable: 1, so that an old pod makes room, or ${instead}.`;
}

function offerFor(workload: Workload, context: RuleContext, diagnosis: Diagnosis): Offer {
  if (HELD_BY_A_DISK.includes(diagnosis.filter)) return { edits: recreate(workload) };
  if (diagnosis.filter === 'not-ready') return { edits: [] };
  return withEdits(offerToPlace(workload, context, diagnosis), makeRoomInRollout(workload));
}

function fateOfNextPod(diagnosis: Diagnosis): string {
  if (isRefusal(diagnosis)) return ', as the next is refused';
  if (diagnosis.filter === 'not-ready') return '';
  return diagnosis.filter === 'volume-attach' ? ', as the next cannot get its disk' : ', as the next finds no node';
}

export const rolloutStuck: Rule = {
  id: 'rollout-stuck',
  severity: Severity.ERROR,
  summary: 'A change of the pod template never completes.',
  needsDrills: true,
  causes: ['unready-pods', 'no-room'],
  check: eachWorkload(hasRow, (workload, context) => {
    const result = context.results.get(workload);
    // Where every new pod is refused, pods-refused says so.
    if (result?.stuckRollout === undefined || workload.rejection !== undefined) return undefined;
    const { upToDate, diagnosis, atStart } = result.stuckRollout;
    if (!result.fullyScheduled && !atStart) return undefined;
    const ofManifests = workload.applied ? 'The rollout of this change' : 'The rollout that is under way';
    const reason = whyAllStay(workload);
    return {
      message:
        `${atStart ? ofManifests : 'A rollout'} stops with ${upToDate} of ${counted(workload.replicas, 'pod')} replaced` +
        `${fateOfNextPod(diagnosis)}: ${diagnosis.cause}.${reason ? ` No old pod may go first, since ${reason}.` : ''}`,
      remedy: remedyFor(workload, diagnosis),
      cause: diagnosis.filter === 'not-ready' ? 'unready-pods' : 'no-room',
      odds: oddsOf(result, ({ rolloutStuck: stuck }) => stuck),
      offer: () => offerFor(workload, context, diagnosis),
    };
  }),
};
