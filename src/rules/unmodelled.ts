// Signs in the input of things that bear on placement, and that the simulation leaves out.
import type { Inventory } from '../inventory';
import type { Catalog, Subject } from '../inventory/catalog';
import { selectsPodsOf } from '../inventory/links/webhooks';
import type { Workload } from '../inventory/workload';
import { hasPodTemplate, isUnknownKind, signOfPods, workloadKindOf } from '../kinds';
import { gatedFieldsOf } from '../kinds/gated-fields';
import { FARGATE_SCHEDULER } from '../kubernetes/providers';
import { keysOf } from '../kubernetes/selectors';
import { affinityTermsOf } from '../kubernetes/terms';
import { formatTaint, toleratesForever } from '../kubernetes/tolerations';
import type { LabelSelector } from '../kubernetes/types';
import { seesNewPods, webhooksOf } from '../kubernetes/webhooks';
import { NAMESPACE_NAME_LABEL, PER_POD_LABELS } from '../kubernetes/well-known';
import type { DrillResults } from '../simulation/results';
import { counted, listed } from '../support/words';

/** A label in a selector that differs between the pods of one StatefulSet. */
export function perPodLabelIn(selector: LabelSelector | undefined): string | undefined {
  return keysOf(selector).find((key) => PER_POD_LABELS.includes(key));
}

export function unknownWorkloads(catalog: Catalog): Subject[] {
  return catalog.subjects.filter(({ object }) => workloadKindOf(object) === undefined && hasPodTemplate(object));
}

/** The namespaces in which an operator may make pods that the check cannot see. */
export function namespacesWithUnseenPods(catalog: Catalog): Set<string> {
  const operands = catalog.subjects.filter(({ object }) => isUnknownKind(object) && signOfPods(object) !== undefined);
  return new Set([...unknownWorkloads(catalog), ...operands].map(({ namespace }) => namespace));
}

type Phrase = string | false | 0 | undefined;

/** What a workload asks for or meets, each as a phrase. */
export function unmodelledIn(workload: Workload, result: DrillResults | undefined, inventory: Inventory): string[] {
  return [
    ...(workload.set.notSimulated ?? []),
    ...behindGates(workload, inventory),
    ...inPodSpec(workload, inventory),
    ...(result ? inDrills(workload, result, inventory) : []),
  ].filter((phrase): phrase is string => Boolean(phrase));
}

/** In a release that lacks the gate, field-too-new tells of the field. */
function behindGates({ subject, set }: Workload, { version = Infinity }: Inventory): Phrase[] {
  return gatedFieldsOf(subject.object, set.template.spec)
    .filter(({ since }) => since <= version || subject.fromCluster)
    .map(({ field, gate, leftOut }) => `${leftOut} (${field} needs the feature gate ${gate})`);
}

function inPodSpec({ spec, set, unknownClaims }: Workload, { namespaceLabels, catalog }: Inventory): Phrase[] {
  const { runtimeClassName } = spec;
  const schedulerName = set.template.spec?.schedulerName;
  const terms = affinityTermsOf(spec);
  const perPod = [...terms, ...(spec.topologySpreadConstraints ?? [])]
    .map(({ labelSelector }) => perPodLabelIn(labelSelector))
    .find(Boolean);
  const namespaceKey = terms
    .flatMap(({ namespaceSelector }) => keysOf(namespaceSelector))
    .find((key) => key !== NAMESPACE_NAME_LABEL);
  return [
    schedulerName &&
      !['default-scheduler', FARGATE_SCHEDULER].includes(schedulerName) &&
      `the scheduler ${schedulerName} (the default one stands in)`,
    spec.schedulingGates?.length && 'schedulingGates (they are taken to be lifted)',
    spec.resourceClaims?.length && 'resourceClaims',
    runtimeClassName &&
      spec.overhead === undefined &&
      catalog.findClusterWide('RuntimeClass', runtimeClassName) === undefined &&
      `the overhead and node selection of RuntimeClass ${runtimeClassName}, which the input lacks`,
    unknownClaims.length && `the zone of claim ${listed(unknownClaims)}, which the input lacks`,
    perPod && `a selector on ${perPod}`,
    namespaceKey &&
      namespaceLabels.size === 0 &&
      `a namespaceSelector on ${namespaceKey}, since the input has no Namespace`,
  ];
}

function inDrills({ spec, live, health }: Workload, result: DrillResults, { admission }: Inventory): Phrase[] {
  const { start, stuckRollout, blockedDrain, losses } = result;
  // Where pods are missing, down-now tells of them.
  const isUp = health === undefined || health.ready >= health.wanted - health.rollingOut;
  const unready = live.filter(({ state, upToDate }) => upToDate && (state === 'unready' || state === 'unstarted'));
  const lacksRoom = [start, stuckRollout, blockedDrain, ...losses.values()].some(
    (each) => each?.diagnosis?.filter === 'resources',
  );
  const expiring = start.nodes
    .flatMap(({ taints }) => taints)
    .find((taint) => taint.effect === 'NoExecute' && !toleratesForever(spec, taint));
  return [
    lacksRoom &&
      spec.priorityClassName &&
      !admission.priorities.knows(spec.priorityClassName) &&
      `preemption, since the input lacks PriorityClass ${spec.priorityClassName}`,
    isUp &&
      unready.length &&
      `what keeps ${counted(unready.length, 'pod')} in the cluster from being ready (it is taken to last)`,
    expiring &&
      `that its pods are evicted again and again, since they tolerate ${formatTaint(expiring)} only for a time`,
  ];
}

/** Whether a MutatingWebhookConfiguration or a MutatingAdmissionPolicy sees the input's pods as they are made. */
export function mutatesPods({ object }: Subject, { workloads, catalog }: Inventory): boolean {
  const policyRules = object.spec?.matchConstraints?.resourceRules;
  if (object.kind === 'MutatingAdmissionPolicy') return Array.isArray(policyRules) && seesNewPods(policyRules);
  return webhooksOf(object).some(
    (webhook) => seesNewPods(webhook.rules) && workloads.some((workload) => selectsPodsOf(webhook, workload, catalog)),
  );
}
