import { rollingLimits } from '../../inventory/rolling-update';
import type { Workload } from '../../inventory/workload';
import { Size } from '../edits/edit';
import { setRollingLimits } from '../edits/strategy';
import { Severity } from '../finding';
import { describeOutage, fewestReplicas, mostDown } from '../outage';
import { type Advice, problemsOf, type Rule } from '../rule';

function judge(workload: Workload): Advice | undefined {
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
  const { maxUnavailable } = rollingLimits(update, replicas);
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
  summary: "The update strategy lets all pods, or a quorum's majority, go at once.",
  check: ({ judgedWorkloads }) => problemsOf(judgedWorkloads, judge),
};
