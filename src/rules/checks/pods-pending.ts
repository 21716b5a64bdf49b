import { isIdle, type Workload } from '../../inventory/workload';
import type { DrillResults } from '../../simulation/results';
import { offerToPlace } from '../edits';
import { dropRepeatedLabelKeys } from '../edits/spread';
import { Severity } from '../finding';
import { harmToNeighbours } from '../neighbours';
import { type Advice, oddsOf, problemsOf, type Rule, type RuleContext } from '../rule';
import { missingAtStart, shortAtMaximum, shortAtStart, shortfall } from '../shortfall';

/** A blocked drain leaves pods waiting too, and drain-blocked tells of that. */
function afterUpgrade(workload: Workload, result: DrillResults, context: RuleContext): Advice | undefined {
  const { replicas } = workload;
  const { nodes = [], diagnosis } = result.afterUpgrade ?? {};
  if (diagnosis === undefined || result.blockedDrain !== undefined) return undefined;
  return {
    severity: diagnosis.filter === 'volume-node' ? Severity.ERROR : Severity.WARNING,
    message: `Once the drained nodes are replaced, ${shortfall(nodes.length, replicas, diagnosis)}`,
    remedy: diagnosis.remedy,
    missingPods: replicas - nodes.length,
    odds: oddsOf(result, ({ shortAfterUpgrade }) => shortAfterUpgrade),
    offer: diagnosis.filter === 'volume-node' ? undefined : () => offerToPlace(workload, context, diagnosis),
  };
}

export const podsPending: Rule = {
  id: 'pods-pending',
  severity: Severity.ERROR,
  tellsOf: 'missing-pods',
  summary: 'Some pods find no node, or cannot get their disk.',
  needsDrills: true,
  missingIn: missingAtStart,
  check: (context) => [
    ...problemsOf(
      [...context.judgedWorkloads, ...context.reportedWorkloads.filter(isIdle), ...context.daemonSets],
      (workload) => {
        const { rejection } = workload;
        if (rejection?.by === 'validation') {
          return {
            message: `No pod is ever created: ${rejection.cause}.`,
            remedy: rejection.remedy,
            offer: () => ({ edits: dropRepeatedLabelKeys(workload, context) }),
          };
        }
        const result = context.results.get(workload);
        if (result === undefined) return undefined;
        if (!result.whole) return shortAtStart(workload, result, context, 'pending');
        return afterUpgrade(workload, result, context) ?? shortAtMaximum(workload, result, context, 'pending');
      },
    ),
    ...harmToNeighbours(context, (workload, after, before) =>
      after.start.nodes.length < before.start.nodes.length
        ? shortAtStart(workload, after, context, 'pending')
        : undefined,
    ),
  ],
};
