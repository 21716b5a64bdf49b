import { rollingLimits } from '../../inventory/rolling-update';
import type { FilterId } from '../../simulation/scheduler/filters/filter';
import { Severity } from '../finding';
import { drillProblems, type Rule } from '../rule';

/** Where one of these refuses a new pod, the place of an old pod would do. */
const HELD_BY_OLD_PODS: readonly (FilterId | undefined)[] = ['resources', 'host-ports', 'pod-anti-affinity'];

export const rolloutStuck: Rule = {
  id: 'rollout-stuck',
  severity: Severity.ERROR,
  summary: 'A change of the pod template never completes.',
  check: (context) =>
    drillProblems(context, ({ replicas, set: { update } }, { stuckRollout }) => {
      if (stuckRollout === undefined) return undefined;
      const { upToDate, diagnosis } = stuckRollout;
      const keepsAll = update?.type === 'RollingUpdate' && rollingLimits(update, replicas).maxUnavailable === 0;
      const held = keepsAll
        ? ` No old pod may go first, since maxUnavailable ${update.maxUnavailable === 0 ? 'is' : `${update.maxUnavailable} of ${replicas} rounds to`} 0.`
        : '';
      return {
        message: `A rollout stops with ${upToDate} of ${replicas} pods replaced, as the next finds no node: ${diagnosis.cause}.${held}`,
        remedy:
          keepsAll && HELD_BY_OLD_PODS.includes(diagnosis.filter)
            ? 'Set strategy.rollingUpdate.maxUnavailable: 1, so that an old pod makes room, or add a node.'
            : diagnosis.remedy,
      };
    }),
};
