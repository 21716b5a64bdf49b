import { isIdle, type Workload } from '../../inventory/workload';
import type { DrillResults } from '../../simulation/results';
import { offerToPlace } from '../edits';
import { dropRepeatedLabelKeys } from '../edits/spread';
import { Severity } from '../finding';
import { harmToNeighbours } from '../neighbours';
import { type Advice, oddsOf, problemsOf, type Rule, type RuleContext } from '../rule';
import { isRefusal, shortfall } from '../shortfall';

function atStart(workload: Workload, result: DrillResults, context: RuleContext): Advice | undefined {
  const { replicas } = workload;
  const { nodes, diagnosis } = result.start;
  if (result.whole || diagnosis === undefined || isRefusal(diagnosis)) return undefined;
  const message = shortfall(nodes.length, replicas, diagnosis);
  return {
    message,
    remedy: diagnosis.remedy,
    missingPods: replicas - nodes.length,
    odds: oddsOf(result, ({ whole }) => !whole),
    offer: () => offerToPlace(workload, context, diagnosis),
  };
}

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

/** `kind` picks the shortfalls that the scheduler causes, or those that admission does. */
export function atMaximum(
  workload: Workload,
  result: DrillResults,
  context: RuleContext,
  kind: 'pending' | 'refused',
): Advice | undefined {
  const { autoscaler } = workload;
  const { nodes = [], diagnosis } = result.atMaximum ?? {};
  if (autoscaler === undefined || diagnosis === undefined || isRefusal(diagnosis) !== (kind === 'refused')) {
    return undefined;
  }
  if (nodes.length >= autoscaler.max) return undefined;

  // One that starts from zero may get no pod at all.
  const neverRuns = nodes.length === 0;
  return {
    severity: neverRuns ? Severity.ERROR : Severity.WARNING,
    message: `At the maximum of autoscaler ${autoscaler.subject.name}, ${shortfall(nodes.length, autoscaler.max, diagnosis)}`,
    remedy: neverRuns ? diagnosis.remedy : `${diagnosis.remedy} Or lower the maximum to ${nodes.length}.`,
    missingPods: autoscaler.max - nodes.length,
    odds: oddsOf(result, ({ shortAtMaximum }) => shortAtMaximum),
    offer: () => offerToPlace(workload, context, diagnosis),
  };
}

export const podsPending: Rule = {
  id: 'pods-pending',
  severity: Severity.ERROR,
  summary: 'Some pods find no node, or cannot get their disk.',
  check: (context) => [
    ...problemsOf([...context.workloads, ...context.allWorkloads.filter(isIdle), ...context.daemonSets], (workload) => {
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
      if (!result.whole) return atStart(workload, result, context);
      return afterUpgrade(workload, result, context) ?? atMaximum(workload, result, context, 'pending');
    }),
    ...harmToNeighbours(context, (workload, after, before) =>
      after.start.nodes.length < before.start.nodes.length ? atStart(workload, after, context) : undefined,
    ),
  ],
};
