import { rolloutWavesOf } from '../../inventory/groups';
import { rollingLimits } from '../../inventory/rolling-update';
import { type Group, isGroup, type Workload } from '../../inventory/workload';
import { SYNC_WAVE_ANNOTATION } from '../../kubernetes/well-known';
import { sumOf } from '../../support/collections';
import { listed } from '../../support/words';
import { Size } from '../edits/edit';
import { forEachMember } from '../edits/groups';
import { setRollingLimits, surgeOnly } from '../edits/strategy';
import { Severity } from '../finding';
import { describeOutage, fewestReplicas, mostDown } from '../outage';
import { type Advice, problemsOf, type Rule } from '../rule';

/** The most pods that a workload's own rollout takes down at a time. */
function downInRollout(workload: Workload): number {
  const { update } = workload.set;
  const replicas = fewestReplicas(workload);
  if (update === undefined) return 0;
  return update.type === 'Recreate' ? replicas : rollingLimits(update, replicas).maxUnavailable;
}

/** One apply changes every set, and each then rolls by its own strategy, with no regard to the others. */
function judgeGroup(group: Group): Advice | undefined {
  const replicas = fewestReplicas(group);
  const wave = rolloutWavesOf(group.members).find((each) => sumOf(each, downInRollout) > mostDown(group, replicas));
  if (wave === undefined) return undefined;
  const taken = `takes ${describeOutage(sumOf(wave, downInRollout), replicas)} down at once. No budget holds a rollout back.`;
  const names = listed(wave.map(({ set }) => set.name));
  if (wave.length === 1) {
    return {
      message: `A rollout of ${names} ${taken}`,
      remedy: 'Let it replace one pod at a time.',
      offer: () => ({ edits: setRollingLimits(wave[0], { maxUnavailable: 1 }, Size.SETTING) }),
    };
  }
  const inTurn = `Roll them in turn: give each its own ${SYNC_WAVE_ANNOTATION}, or use the strategy OnDelete with a rollout operator.`;
  return {
    message: `One apply rolls ${names} together, which ${taken}`,
    remedy: `${inTurn} Deployments can instead surge, with maxUnavailable: 0.`,
    // Waves and OnDelete work only with a tool that the owner may not have.
    offer: () => ({ edits: forEachMember(group, surgeOnly), otherwise: inTurn }),
  };
}

function judge(workload: Workload): Advice | undefined {
  if (isGroup(workload)) return judgeGroup(workload);
  const { set, sharedClaims } = workload;
  const { update } = set;
  const replicas = fewestReplicas(workload);
  if (update === undefined || replicas < 2) return undefined;
  if (update.type === 'Recreate') {
    // A disk that only one node can mount leaves no other way.
    if (sharedClaims.some(({ sharing }) => sharing !== 'many')) return undefined;
    return {
      message: `With the strategy Recreate, every rollout stops all ${replicas} pods before it starts a new one.`,
      remedy:
        'Use the strategy RollingUpdate. If two versions must never run together, suppress this finding with that reason.',
    };
  }
  const maxUnavailable = downInRollout(workload);
  if (maxUnavailable <= mostDown(workload, replicas)) return undefined;
  return {
    message:
      `With maxUnavailable: ${update.maxUnavailable}, ` +
      `a rollout takes ${describeOutage(maxUnavailable, replicas)} down at once. No budget holds a rollout back.`,
    remedy: 'Set maxUnavailable: 1 in its update strategy.',
    offer: () => ({ edits: setRollingLimits(workload, { maxUnavailable: 1 }, Size.SETTING) }),
  };
}

export const rolloutOutage: Rule = {
  id: 'rollout-outage',
  severity: Severity.WARNING,
  takesDown: true,
  summary: "The update strategy lets all pods, or a quorum's majority, go at once.",
  check: ({ units }) => problemsOf(units, judge),
};
