import type { Explanation } from '../../inventory/explanation';
import type { Health, Trouble } from '../../inventory/live/health';
import { type Group, isPlaceholder, isReported, type Workload } from '../../inventory/workload';
import { majorityOf } from '../../kubernetes/objectives';
import { groupBy, sumOf } from '../../support/collections';
import { listed } from '../../support/words';
import { Severity } from '../finding';
import { type Advice, eachWorkload, type Rule, type RuleContext } from '../rule';

type Sort = Trouble['state'] | 'dead-node';

function causeOf(sort: Sort, troubles: readonly Trouble[], { set }: Workload): Explanation {
  const { length } = troubles;
  const [are, have] = length === 1 ? ['1 is', '1 has'] : [`${length} are`, `${length} have`];
  switch (sort) {
    case 'unscheduled': {
      const reason = troubles.find((each) => each.reason !== undefined)?.reason?.replace(/\.$/, '');
      return {
        cause: `${are} Pending${reason === undefined ? '' : `, and the scheduler says "${reason}"`}`,
        remedy: 'Remove what keeps the Pending pods off the nodes: kubectl describe pod shows their events.',
      };
    }
    case 'unstarted':
      return {
        cause: `${have} a node and no container that has started`,
        remedy: 'See with kubectl describe pod which image, volume or init container the pods wait for.',
      };
    case 'unready':
      return {
        cause: `${are} running and not ready`,
        remedy: 'See with kubectl logs and kubectl describe pod why the pods crash or fail their readiness probe.',
      };
    case 'terminating':
      return {
        cause: `${are} being deleted`,
        remedy: 'See with kubectl describe pod what keeps the pods from ending.',
      };
    default: {
      const nodes = [...new Set(troubles.map(({ deadNode }) => deadNode ?? ''))].sort();
      const until = set.controller === 'StatefulSet' ? " Until then no pod takes a member's place." : '';
      return {
        cause: `${are} on ${nodes.length === 1 ? `node ${nodes[0]}, which is` : `nodes ${listed(nodes)}, which are`} down`,
        remedy: `Repair the node or, if its machine is off, delete the Node or taint it node.kubernetes.io/out-of-service.${until}`,
      };
    }
  }
}

function causesOf(workload: Workload, { wanted, ready, troubles }: Health): Explanation[] {
  // A Deployment replaces a pod that is on its way out at once, so the successors tell the cause.
  const staying = troubles.filter(({ state }) => state !== 'terminating' && state !== 'lingering');
  const telling = staying.length >= wanted - ready ? staying : troubles;
  const bySort = groupBy(telling, ({ state, deadNode }): Sort => (deadNode === undefined ? state : 'dead-node'));
  const causes = [...bySort].map(([sort, each]) => causeOf(sort, each, workload));
  const absent = wanted - ready - telling.length;
  if (absent <= 0) return causes;
  const missing = {
    cause: `${absent} ${absent === 1 ? 'has' : 'have'} not been created`,
    remedy: `See in the events of the ${workload.set.controller === 'Deployment' ? 'ReplicaSet' : workload.subject.object.kind} why it makes no pods.`,
  };
  return [...causes, missing];
}

/** Whether the group that a workload is one of still serves, by its ready pods. */
function stillServes(group: Group): boolean {
  const healths = group.members.flatMap(({ health }) => health ?? []);
  const ready = sumOf(healths, (health) => health.ready);
  return group.set.quorum ? 2 * ready > sumOf(healths, ({ wanted }) => wanted) : ready > 0;
}

function judge(workload: Workload, { audit, groupOf }: RuleContext): Advice | undefined {
  const { health, set } = workload;
  if (health === undefined || health.ready >= health.wanted - health.rollingOut) return undefined;
  const { wanted, ready } = health;
  const majority = majorityOf(wanted);
  const group = groupOf.get(workload);
  const lacksQuorum = group === undefined && set.quorum === true && ready < majority;
  const isOut = group === undefined ? ready === 0 || lacksQuorum : !stillServes(group);
  const causes = causesOf(workload, health);
  return {
    severity: audit && isOut ? Severity.ERROR : Severity.WARNING,
    message:
      `In the cluster, ${ready} of ${wanted} ${wanted === 1 ? 'pod' : 'pods'} ${ready === 1 || wanted === 1 ? 'is' : 'are'} ready` +
      `${lacksQuorum ? `, and a quorum needs ${majority}` : ''}: ${causes.map(({ cause }) => cause).join('; ')}.`,
    remedy: causes[0].remedy,
    missingPods: wanted - ready,
  };
}

export const downNow: Rule = {
  id: 'down-now',
  severity: Severity.ERROR,
  summary: 'The cluster has fewer ready pods than it wants, and no rollout explains it.',
  impact: 'missing-pods',
  needsDrills: true,
  check: eachWorkload((each) => isReported(each) && !isPlaceholder(each), judge),
};
