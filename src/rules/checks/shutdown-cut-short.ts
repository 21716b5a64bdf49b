import { isMirror, isReported } from '../../inventory/workload';
import { exactTime } from '../drain-limits';
import { Severity } from '../finding';
import { eachWorkload, type Rule } from '../rule';

export const shutdownCutShort: Rule = {
  id: 'shutdown-cut-short',
  severity: Severity.WARNING,
  summary: 'A preStop hook waits for longer than the grace period, so the program is killed before it can shut down.',
  check: eachWorkload(isReported, (workload) => {
    const { preStopSeconds = 0, graceSeconds = 0 } = workload.waits ?? {};
    if (preStopSeconds <= graceSeconds || isMirror(workload)) return undefined;
    return {
      message:
        `A preStop hook waits ${exactTime(preStopSeconds)}, and the grace period is ${exactTime(graceSeconds)}. ` +
        'The hook is cut off when that ends, and the program has 2 s before it is killed.',
      remedy: `Set terminationGracePeriodSeconds to ${preStopSeconds} plus the time that the program needs to stop, or shorten the wait.`,
    };
  }),
};
