import { Severity } from '../finding';
import { problemsOf, type Rule } from '../rule';

export const singleReplica: Rule = {
  id: 'single-replica',
  severity: Severity.WARNING,
  summary: 'The workload has one replica.',
  check: ({ workloads }) =>
    problemsOf(
      workloads.filter(({ replicas }) => replicas === 1),
      ({ autoscaler }) => ({
        message: `${autoscaler ? `Autoscaler ${autoscaler.subject.name} lets it go down to` : 'It has'} one replica, so a drain or a node's failure takes it down.`,
        remedy: autoscaler ? "Raise the autoscaler's minimum to 2 or more." : 'Run 2 or more replicas.',
      }),
    ),
};
