import type { Workload } from '../../inventory/workload';
import { Severity } from '../finding';
import { problemsOf, type Rule } from '../rule';

function remedyFor({ autoscaler, sharedClaims }: Workload): string {
  const exclusive = sharedClaims.find(({ sharing }) => sharing !== 'many');
  if (exclusive !== undefined) {
    return `No pod on another node can mount claim ${exclusive.name}. Move to a StatefulSet or to ReadWriteMany storage first, or accept the downtime.`;
  }
  return autoscaler ? "Raise the autoscaler's minimum to 2 or more." : 'Run 2 or more replicas.';
}

export const singleReplica: Rule = {
  id: 'single-replica',
  severity: Severity.WARNING,
  summary: 'The workload has one replica.',
  check: ({ workloads }) =>
    problemsOf(
      workloads.filter(({ replicas, autoscaler }) => replicas === 1 || (autoscaler?.min === 1 && replicas > 0)),
      (workload) => {
        const { autoscaler } = workload;
        const has = autoscaler ? `Autoscaler ${autoscaler.subject.name} lets it go down to` : 'It has';
        return {
          message: `${has} one replica, so a drain or a node's failure takes it down.`,
          remedy: remedyFor(workload),
        };
      },
    ),
};
