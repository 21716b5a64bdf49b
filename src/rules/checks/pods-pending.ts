import { isPresent } from '../../inventory/node-info';
import { hasRow, isDaemon, isIdle, isReported, type Workload } from '../../inventory/workload';
import { mayUseNode } from '../../kubernetes/node-selection';
import type { DrillResults } from '../../simulation/results';
import { counted } from '../../support/words';
import { inBase } from '../before';
import { dropRepeatedLabelKeys } from '../edits/spread';
import { Severity } from '../finding';
import { type Advice, oddsOf, eachWorkload, type Rule, type RuleContext } from '../rule';
import { adviceOnMissing, shortfall } from '../shortfall';
import { unfitJob } from '../unfit-jobs';

/** A blocked drain leaves pods waiting too, and drain-blocked tells of that. */
function afterUpgrade(workload: Workload, result: DrillResults, context: RuleContext): Advice | undefined {
  const { nodes = [], diagnosis } = result.afterUpgrade ?? {};
  if (diagnosis === undefined || result.blockedDrain !== undefined) return undefined;
  const advice = adviceOnMissing(workload, nodes.length, workload.replicas, diagnosis, context);
  return {
    ...advice,
    severity: Severity.WARNING,
    message: `Once the drained nodes are replaced, ${advice.message}`,
    odds: oddsOf(result, ({ shortAfterUpgrade }) => shortAfterUpgrade),
    ...(diagnosis.filter === 'volume-node' && { severity: Severity.ERROR, offer: undefined }),
  };
}

/** A DaemonSet that matches no node wants no pod, so Kubernetes calls it healthy. */
function leavesAllNodes(workload: Workload, { before, nodes }: RuleContext): Advice | undefined {
  const { subject, replicas, applied, live } = workload;
  if (before === undefined || !isDaemon(workload) || replicas > 0 || !applied) return undefined;
  const earlier = inBase(before, subject)?.spec.template.spec;
  const nodesInBase = earlier && before.pods.length === 0 ? nodes.filter((node) => mayUseNode(earlier, node)) : [];
  const pods = live.length || nodesInBase.filter(isPresent).length;
  if (pods === 0) return undefined;
  return {
    message: `It goes from ${counted(pods, 'pod')} to none: no node fits its nodeSelector, node affinity and tolerations.`,
    remedy: 'Have it select the nodes that it is for. If it is meant to end, remove it.',
    missingPods: pods,
  };
}

function judge(workload: Workload, context: RuleContext): Advice | undefined {
  const { rejection } = workload;
  if (rejection?.by === 'validation') {
    return {
      message: `No pod is ever created: ${rejection.cause}.`,
      remedy: rejection.remedy,
      offer: () => ({ edits: dropRepeatedLabelKeys(workload, context) }),
    };
  }
  const result = context.results.get(workload);
  const advice = result?.fullyScheduled
    ? (leavesAllNodes(workload, context) ?? afterUpgrade(workload, result, context))
    : undefined;
  return advice ?? shortfall(workload, context, 'pending');
}

export const podsPending: Rule = {
  id: 'pods-pending',
  severity: Severity.ERROR,
  impact: 'missing-pods',
  summary: 'Some pods find no node, or cannot get their disk.',
  needsDrills: true,
  lacksPods: 'at-start',
  check: (context) => [
    ...eachWorkload((each) => hasRow(each) || (isReported(each) && isIdle(each)), judge)(context),
    ...eachWorkload(isReported, unfitJob)(context),
  ],
};
