// Controllers and webhooks whose ways the check does not know.
import type { DoubtFinder } from './doubt';
import type { Inventory } from '../../inventory';
import { selectsPodsOf } from '../../inventory/links/webhooks';
import { hasReplicas, type Workload } from '../../inventory/workload';
import { isUnknownKind } from '../../kinds';
import { ROLLOUT_GROUP_LABEL, ROLLOUT_MAX_UNAVAILABLE_ANNOTATION } from '../../kubernetes/objectives';
import { ADMISSION_GROUP, type Webhook, webhooksOf } from '../../kubernetes/webhooks';

export const unknownOwner: DoubtFinder = () => (workload) => {
  const { object } = workload.subject;
  if (!workload.inferred || !isUnknownKind(object) || !hasReplicas(workload)) return undefined;
  return `The check does not know whether or when its ${object.kind} replaces a lost pod, so it gives no time of recovery.`;
};

/** A policy engine lists evictions beside every other resource, and is no sign that they are guarded. */
function guardsEvictions({ rules = [] }: Webhook): boolean {
  const resources = rules
    .filter(({ operations = [] }) => operations.includes('CREATE') || operations.includes('*'))
    .flatMap((rule) => rule.resources ?? []);
  return resources.includes('pods/eviction') && !resources.includes('*');
}

/** Finds the name of a webhook that decides on the evictions of a workload's pods. */
export function evictionGuards({ catalog }: Inventory): (workload: Workload) => string | undefined {
  const guards = ['ValidatingWebhookConfiguration', 'MutatingWebhookConfiguration']
    .flatMap((kind) => catalog.everything(ADMISSION_GROUP, kind))
    .flatMap(({ object, name }) => webhooksOf(object).map((webhook) => ({ name, ...webhook })))
    .filter(guardsEvictions);
  return (workload) => guards.find((guard) => selectsPodsOf(guard, workload, catalog))?.name;
}

export const guardedEvictions: DoubtFinder = (context) => {
  const guardOf = evictionGuards(context);
  return (workload) => {
    const guard = hasReplicas(workload) ? guardOf(workload) : undefined;
    return guard === undefined
      ? undefined
      : `Webhook ${guard} decides on evictions, and the drill went by budgets alone.`;
  };
};

/** Grafana's rollout-operator deletes that many pods of a set at once. Its default is one. */
export const operatorsRollout: DoubtFinder =
  () =>
  ({ subject: { object }, set, replicas }) => {
    const { labels = {}, annotations = {} } = object.metadata ?? {};
    const atOnce = annotations[ROLLOUT_MAX_UNAVAILABLE_ANNOTATION] ?? '1';
    if (!(ROLLOUT_GROUP_LABEL in labels) || set.update !== undefined || atOnce === '1' || replicas < 2) {
      return undefined;
    }
    return `With ${ROLLOUT_MAX_UNAVAILABLE_ANNOTATION}, rollout-operator takes several of its pods down at once, whatever its budget says. The drills leave that out.`;
  };
