import type { QuotaLimit } from '../../inventory/admission/quotas';
import type { Explanation } from '../../inventory/explanation';
import { isActive } from '../../inventory/live/live-pod';
import { isIdle, isReported, type Workload } from '../../inventory/workload';
import { formatAmount } from '../../kubernetes/phrases';
import type { PodSpec } from '../../kubernetes/types';
import { cached, countBy } from '../../support/collections';
import { Severity } from '../finding';
import { type Advice, eachWorkload, type Rule, type RuleContext } from '../rule';
import { shortfall } from '../shortfall';

/** What ResourceQuotas have in use, once the manifests are applied. */
const USE = new WeakMap<RuleContext, Map<QuotaLimit, number>>();

function podsBySpec(workload: Workload, { results }: RuleContext): Map<PodSpec, number> {
  if (workload.applied) return new Map([[workload.spec, results.get(workload)?.start.nodes.length ?? 0]]);
  return countBy(workload.live.filter(isActive), ({ template }) => template.spec);
}

function useIn(context: RuleContext): Map<QuotaLimit, number> {
  const used = new Map<QuotaLimit, number>();
  for (const workload of context.workloads) {
    for (const [spec, pods] of podsBySpec(workload, context)) {
      for (const { limit, amount } of context.admission.quotas.chargesOf(spec, workload.namespace)) {
        used.set(limit, (used.get(limit) ?? 0) + amount * pods);
      }
    }
  }
  return used;
}

/** The quota that refuses a pod of the workload in place of a lost one. */
function quotaAgainst({ spec, namespace }: Workload, context: RuleContext): Explanation | undefined {
  for (const { limit, amount } of context.admission.quotas.chargesOf(spec, namespace)) {
    const used = cached(USE, context, () => useIn(context)).get(limit) ?? 0;
    if (used <= limit.hard) continue;
    const { quota, name, resource, hard } = limit;
    return {
      cause: `ResourceQuota ${quota.name} limits ${name} to ${formatAmount(resource, hard)}, and ${formatAmount(resource, used)} is in use`,
      remedy: `Raise ${name} in ResourceQuota ${quota.name} to ${formatAmount(resource, used + amount)} or more.`,
    };
  }
  return undefined;
}

function wantsPods(workload: Workload, { results }: RuleContext): boolean {
  const { replicas, set, subject } = workload;
  if (set.controller === 'Job') return !subject.fromCluster || subject.object.kind === 'CronJob';
  return replicas > 0 || isIdle(workload) || (set.controller === 'DaemonSet' && results.size === 0);
}

function judge(workload: Workload, context: RuleContext): Advice | undefined {
  const { rejection, replicas, live } = workload;
  const result = context.results.get(workload);
  if (rejection?.by === 'validation') return undefined;

  // A quota removes no pod, so those that run may be more than it allows.
  const refusal =
    rejection ?? (result?.fullyScheduled && live.length > 0 ? quotaAgainst(workload, context) : undefined);
  if (refusal === undefined) return shortfall(workload, context, 'refused');
  if (!wantsPods(workload, context)) return undefined;
  const none =
    live.length > 0 ? 'No new pod can be created, so none that is lost comes back' : 'No pod is ever created';
  const missingPods = Math.max(0, replicas - live.length);
  return { message: `${none}: ${refusal.cause}.`, remedy: refusal.remedy, missingPods };
}

export const podsRefused: Rule = {
  id: 'pods-refused',
  severity: Severity.ERROR,
  impact: 'missing-pods',
  summary: 'The API server would not create the pods.',
  needsDrills: true,
  lacksPods: 'at-start',
  check: eachWorkload(isReported, judge),
};
