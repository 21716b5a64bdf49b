import { isJudged } from '../../inventory/workload';
import { NODE_FAILURES, toleratesForever, tolerationFor } from '../../kubernetes/tolerations';
import { leaveFailedNodes } from '../edits/tolerations';
import { Severity } from '../finding';
import { eachWorkload, type Rule } from '../rule';

export const toleratesNodeFailure: Rule = {
  id: 'tolerates-node-failure',
  severity: Severity.WARNING,
  impact: 'loss',
  summary: 'Pods stay on a failed node for ever.',
  check: eachWorkload(isJudged, (workload, context) => {
    const { spec } = workload;
    const taint = NODE_FAILURES.find((each) => toleratesForever(spec, each));
    if (taint === undefined) return undefined;
    const keyless = !tolerationFor(spec, taint)?.key;
    return {
      message:
        `A toleration without ${keyless ? 'a key' : 'tolerationSeconds'} covers ${taint.key}, ` +
        `so pods on a failed node are never evicted or replaced.`,
      remedy: keyless
        ? 'Replace it with tolerations for the keys that the pods need.'
        : 'Give it effect: NoExecute and tolerationSeconds, or remove it.',
      offer: keyless ? undefined : () => ({ edits: leaveFailedNodes(workload, context) }),
    };
  }),
};
