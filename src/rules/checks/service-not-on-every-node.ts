import { isPresent } from '../../inventory/node-info';
import { isReportedWithTraffic } from '../../inventory/services';
import { isDaemon, type Workload } from '../../inventory/workload';
import { repellingTaint } from '../../kubernetes/tolerations';
import { listed } from '../../support/words';
import { Severity } from '../finding';
import { problemsOf, type Rule, type RuleContext } from '../rule';

/** The nodes without a pod of the workloads, among those on which an ordinary client can run. */
function unservedNodes(workloads: readonly Workload[], { nodes, results }: RuleContext): string[] {
  const hostsOf = (each: Workload): Iterable<string> =>
    each.daemonNodes ?? (results.get(each)?.start.nodes ?? []).map(({ name }) => name);
  const served = new Set(workloads.flatMap((each) => [...hostsOf(each)]));
  return nodes
    .filter((node) => isPresent(node) && !node.down && repellingTaint({}, node.taints) === undefined)
    .map(({ name }) => name)
    .filter((name) => !served.has(name));
}

/** Completes "a client on". Undefined where every node has a pod. */
function gapOf(workloads: readonly Workload[], context: RuleContext): string | undefined {
  const unserved = unservedNodes(workloads, context);
  if (unserved.length > 0) return `node ${listed(unserved)}`;
  const knowsEveryNode = context.nodes.length > 0 && !context.hasPools;
  return knowsEveryNode || workloads.some(isDaemon) ? undefined : 'any node without one of them';
}

export const serviceNotOnEveryNode: Rule = {
  id: 'service-not-on-every-node',
  severity: Severity.WARNING,
  summary: 'A Service keeps traffic on its node, and some nodes have none of its pods.',
  check(context) {
    const local = context.services.all.filter(({ spec }) => spec.internalTrafficPolicy === 'Local');
    return problemsOf(local.filter(isReportedWithTraffic), (service) => {
      const workloads = context.services.backendsOf(service);
      const gap = workloads.length > 0 ? gapOf(workloads, context) : undefined;
      if (gap === undefined) return undefined;
      return {
        message:
          `With internalTrafficPolicy: Local it reaches only pods on the client's own node, ` +
          `so a client on ${gap} gets no answer.`,
        remedy: 'Remove internalTrafficPolicy, or run the pods as a DaemonSet on every node.',
      };
    });
  },
};
