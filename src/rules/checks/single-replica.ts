import { isJudged, type Workload } from '../../inventory/workload';
import { raiseReplicas } from '../edits/replicas';
import { Severity } from '../finding';
import { problemsOf, type Rule } from '../rule';

function remedyFor({ autoscaler, sharedClaims }: Workload): string {
  const exclusive = sharedClaims.find(({ sharing }) => sharing !== 'many');
  if (exclusive !== undefined) {
    return (
      `No pod on another node can mount claim ${exclusive.name}. ` +
      `Move to a StatefulSet or to ReadWriteMany storage first, or accept the downtime.`
    );
  }
  if (autoscaler?.max === 1) return 'Let the autoscaler run 2 or more replicas: raise its limits, or end its pause.';
  return autoscaler ? "Raise the autoscaler's minimum to 2 or more." : 'Run 2 or more replicas.';
}

function messageFor({ autoscaler, replicas }: Workload): string {
  const exposed = "so a drain or a node's failure takes it down";
  if (autoscaler === undefined) return `It has one replica, ${exposed}.`;
  const { subject, min, max } = autoscaler;
  if (max === 1 && min === 1) return `Autoscaler ${subject.name} holds it at one replica, ${exposed}.`;
  if (min > 0) return `Autoscaler ${subject.name} lets it go down to one replica, ${exposed}.`;
  const undrilled = replicas === 0 ? ' It was only scaled up from zero: --peak gives it the other drills too.' : '';
  return `Autoscaler ${subject.name} lets it go down to zero, and starts it again with a single pod, ${exposed}.${undrilled}`;
}

function mayRunAlone(workload: Workload): boolean {
  const { replicas, autoscaler } = workload;
  if (autoscaler?.min === 0) return autoscaler.max > 0;
  return isJudged(workload) && (replicas === 1 || autoscaler?.min === 1);
}

export const singleReplica: Rule = {
  id: 'single-replica',
  severity: Severity.WARNING,
  tellsOf: 'loss',
  summary: 'The workload has one replica.',
  check: ({ reportedWorkloads }) =>
    problemsOf(reportedWorkloads.filter(mayRunAlone), (workload) => ({
      message: messageFor(workload),
      remedy: remedyFor(workload),
      offer: () => ({ edits: workload.autoscaler?.min === 0 ? [] : raiseReplicas(workload, 2) }),
    })),
};
