import { nextCountDown } from '../../kubernetes/scale-down';
import { Severity } from '../finding';
import { ifRoom } from '../room';
import { eachDrilled, oddsOf, type Rule } from '../rule';
import { singleNode } from './single-node';
import { singleZone } from './single-zone';
import { raiseReplicas, scaleInByOne } from '../edits/replicas';

export const scaleInUnspreads: Rule = {
  id: 'scale-in-unspreads',
  severity: Severity.WARNING,
  summary: 'After scaling back in, the pods are all in one zone or on one node.',
  needsDrills: true,
  yieldsTo: [singleNode, singleZone],
  check: eachDrilled((workload, result, context) => {
    const { autoscaler } = workload;
    const { nodes = [] } = result.afterScaleIn ?? {};
    if (autoscaler === undefined || nodes.length < 2) return undefined;
    const [{ name, zone }] = nodes;
    const onOneNode = nodes.every((node) => node.name === name);
    if (!onOneNode && (zone === undefined || nodes.some((node) => node.zone !== zone))) return undefined;
    const stepsByOne = nextCountDown(autoscaler.scaleDown, autoscaler.max, autoscaler.min) === autoscaler.max - 1;
    return {
      message:
        `After autoscaler ${autoscaler.subject.name} goes to ${autoscaler.max} and back to ${autoscaler.min}, ` +
        `all ${nodes.length} pods are ${onOneNode ? `on node ${name}` : `in zone ${zone}`}: ` +
        'a ReplicaSet takes pods from its most crowded nodes first, with no regard to spread.',
      remedy: stepsByOne
        ? ifRoom("Raise the autoscaler's minimum, or run a descheduler to even the pods out.", workload, context)
        : 'Give the autoscaler a behavior.scaleDown policy of one pod at a time, so that the oldest pods stay.',
      odds: oddsOf(result, ({ afterScaleIn }) => afterScaleIn?.zones === 1 && afterScaleIn.pods > 1),
      offer: () => ({
        edits: stepsByOne ? raiseReplicas(workload, autoscaler.min + 1) : scaleInByOne(autoscaler),
        otherwise: 'Run a descheduler to even the pods out, or a Deployment for each zone, as ZonalDeployment does.',
      }),
    };
  }),
};
