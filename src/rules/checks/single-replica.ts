import { type Group, hasReplicas, isPlaceholder, isReported, type Workload } from '../../inventory/workload';
import { sumOf } from '../../support/collections';
import { raiseReplicas } from '../edits/replicas';
import { Severity } from '../finding';
import { whyNotBack } from '../loss-causes';
import { isUpToTies } from '../lost';
import { ADD_NODES_FIRST, nodesAreFull } from '../room';
import { eachWorkload, type Rule, type RuleContext } from '../rule';
import { zoneLossLeaving } from '../zone-losses';

function remedyFor(workload: Workload, context: RuleContext): string {
  const { autoscaler, sharedClaims } = workload;
  const exclusive = sharedClaims.find(({ sharing }) => sharing !== 'many');
  if (exclusive !== undefined) {
    return (
      `No pod on another node can mount claim ${exclusive.name}. ` +
      `Move to a StatefulSet or to ReadWriteMany storage first, or accept the downtime.`
    );
  }
  if (nodesAreFull(workload, context)) return ADD_NODES_FIRST;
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

/** What a zone's loss adds to that, where the pod does not come back from it. */
function afterZoneLoss(workload: Workload, context: RuleContext): string {
  const losses = zoneLossLeaving(context.results.get(workload), 0);
  if (losses === undefined || workload.replicas !== 1) return '';
  const zone = isUpToTies(workload, losses.slowest, context) ? 'its zone' : `zone ${losses.slowest.domain}`;
  const staysDown = ` After the loss of ${zone} it stays down until`;
  const claims = [...workload.sharedClaims, ...workload.memberClaims(0)];
  const tying = claims.find(({ bound, provisioning }) =>
    bound ? bound.reach !== undefined : ['zone', 'node'].includes(provisioning?.scope ?? ''),
  );
  if (tying?.zoneIsAssumed) {
    return `${staysDown} that zone returns, if the volume of claim ${tying.name}, which the input lacks, is tied to it.`;
  }
  if (tying !== undefined) return `${staysDown} that zone returns, since the volume of claim ${tying.name} is there.`;
  return `${staysDown} the zone returns or someone acts: ${whyNotBack(workload, losses, '', context).cause}.`;
}

function mayRunAlone(workload: Workload, group: Group | undefined): boolean {
  const { replicas, autoscaler } = workload;
  const fewestInGroup = sumOf(group?.members ?? [], (member) => member.autoscaler?.min ?? member.replicas);
  if (fewestInGroup > 1 || isPlaceholder(workload)) return false;
  if (autoscaler?.min === 0) return autoscaler.max > 0;
  return hasReplicas(workload) && (replicas === 1 || autoscaler?.min === 1);
}

export const singleReplica: Rule = {
  id: 'single-replica',
  severity: Severity.WARNING,
  impact: 'loss',
  takesDown: true,
  summary: 'The workload has one replica.',
  check: eachWorkload(isReported, (workload, context) => {
    if (!mayRunAlone(workload, context.groupOf.get(workload))) return undefined;
    return {
      message: messageFor(workload) + afterZoneLoss(workload, context),
      remedy: remedyFor(workload, context),
      offer: () => ({ edits: workload.autoscaler?.min === 0 ? [] : raiseReplicas(workload, 2) }),
    };
  }),
};
