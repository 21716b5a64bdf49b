import { isIdle } from '../../inventory/workload';
import { Severity } from '../finding';
import { problemsOf, type Rule } from '../rule';
import { missingAtStart, shortAtMaximum, shortAtStart } from '../shortfall';

export const podsRefused: Rule = {
  id: 'pods-refused',
  severity: Severity.ERROR,
  tellsOf: 'missing-pods',
  summary: 'The API server would not create the pods.',
  needsDrills: true,
  missingIn: missingAtStart,
  check: (context) =>
    problemsOf(context.reportedWorkloads, (workload) => {
      const { results } = context;
      const { rejection, replicas, live, set, subject } = workload;
      const wantsPods =
        set.controller === 'Job'
          ? !subject.fromCluster || subject.object.kind === 'CronJob'
          : replicas > 0 || isIdle(workload);
      if (
        rejection !== undefined &&
        rejection.by !== 'validation' &&
        (wantsPods || (set.controller === 'DaemonSet' && results.size === 0))
      ) {
        const none =
          live.length > 0 ? 'No new pod can be created, so none that is lost comes back' : 'No pod is ever created';
        return {
          message: `${none}: ${rejection.cause}.`,
          remedy: rejection.remedy,
          missingPods: Math.max(0, replicas - live.length),
        };
      }

      const result = results.get(workload);
      if (result === undefined || rejection !== undefined) return undefined;
      return (result.whole ? shortAtMaximum : shortAtStart)(workload, result, context, 'refused');
    }),
};
