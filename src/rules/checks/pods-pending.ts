import type { Diagnosis } from '../../simulation/scheduler/diagnosis';
import { Severity } from '../finding';
import { type Advice, problemsOf, type Rule } from '../rule';

function shortfall(missing: number, wanted: number, { cause, remedy }: Diagnosis): Advice {
  return {
    message: `${missing} of ${wanted} ${wanted === 1 ? 'pod' : 'pods'} ${missing === 1 ? 'stays' : 'stay'} Pending: ${cause}.`,
    remedy,
  };
}

export const podsPending: Rule = {
  id: 'pods-pending',
  severity: Severity.ERROR,
  summary: 'Some pods find no node.',
  check: ({ workloads, results }) =>
    problemsOf(workloads, (workload) => {
      const { replicas, maxReplicas = 0, rejection, autoscaler } = workload;
      if (rejection) return { message: `No pod is ever created: ${rejection.cause}.`, remedy: rejection.remedy };

      const { start, atMaximum } = results.get(workload) ?? {};
      if (start?.diagnosis) return shortfall(replicas - start.nodes.length, replicas, start.diagnosis);
      if (!atMaximum?.diagnosis) return undefined;
      const { message, remedy } = shortfall(maxReplicas - atMaximum.nodes.length, maxReplicas, atMaximum.diagnosis);
      return {
        severity: Severity.WARNING,
        message: `At the maximum of autoscaler ${autoscaler?.subject.name}, ${message}`,
        remedy: `${remedy} Or lower the maximum to ${atMaximum.nodes.length}.`,
      };
    }),
};
