// Signs in the input of things that bear on placement, and that the simulation leaves out.
import type { Inventory } from './inventory';
import type { Catalog, Subject } from './inventory/catalog';
import type { CheckedWorkload } from './inventory/workloads';
import type { Verdict } from './verdict';
import { keysOf } from '../kubernetes/selectors';
import { affinityTermsOf } from '../kubernetes/terms';
import type { LabelSelector } from '../kubernetes/types';
import { NAMESPACE_NAME_LABEL } from '../simulation/census';
import { listed } from '../simulation/phrases';
import { hasPodTemplate, targetOf } from '../targets';

const PER_POD_LABELS = ['statefulset.kubernetes.io/pod-name', 'apps.kubernetes.io/pod-index'];

/** A label in a selector that differs between the pods of one StatefulSet. */
export function perPodLabelIn(selector: LabelSelector | undefined): string | undefined {
  return keysOf(selector).find((key) => PER_POD_LABELS.includes(key));
}

export function unknownWorkloads(catalog: Catalog): Subject[] {
  return catalog.subjects.filter(({ object }) => targetOf(object) === undefined && hasPodTemplate(object));
}

/** What a workload's own manifest asks for, each as a phrase. */
export function unmodelledIn(workload: CheckedWorkload, verdict: Verdict | undefined, { namespaceLabels, catalog }: Inventory): string[] {
  const { spec, set, namespace, unknownClaims } = workload;
  const terms = affinityTermsOf(spec);
  const perPod = [...terms, ...spec.topologySpreadConstraints ?? []].map(({ labelSelector }) => perPodLabelIn(labelSelector)).find(Boolean);
  const namespaceKey = terms.flatMap(({ namespaceSelector }) => keysOf(namespaceSelector)).find((key) => key !== NAMESPACE_NAME_LABEL);
  const refusals = [verdict?.deployed, verdict?.stuckRollout, verdict?.blockedDrain, ...verdict?.afterLoss.values() ?? []].map((each) => each?.refusal);
  const { runtimeClassName, schedulerName = 'default-scheduler', priorityClassName } = spec;
  const knowsRuntimeClass = (): boolean => catalog.all('node.k8s.io', 'RuntimeClass').some(({ name }) => name === runtimeClassName);
  const mesh = meshOf({ ...namespaceLabels.get(namespace), ...catalog.find('Namespace', namespace, namespace)?.object.metadata?.annotations }, workload);
  return [
    ...set.notSimulated ?? [],
    schedulerName !== '' && schedulerName !== 'default-scheduler' && `the scheduler ${schedulerName} (the default one stands in)`,
    spec.schedulingGates?.length && 'schedulingGates (they are taken to be lifted)',
    spec.resourceClaims?.length && 'resourceClaims',
    runtimeClassName && !knowsRuntimeClass() && `the overhead and node selection of RuntimeClass ${runtimeClassName}, which is not among the manifests`,
    unknownClaims.length && `the zone of claim ${listed(unknownClaims)}, which is not among the manifests`,
    perPod && `a selector on ${perPod}`,
    namespaceKey && namespaceLabels.size === 0 && `a namespaceSelector on ${namespaceKey}, since the input has no Namespace`,
    mesh && `the sidecar that ${mesh} injects`,
    priorityClassName && refusals.some((refusal) => refusal?.filter === 'resources')
      && `preemption (with priority class ${priorityClassName} its pods may evict others to make room)`,
  ].filter((phrase) => typeof phrase === 'string' && phrase !== '') as string[];
}

/** A pod's own say overrides its namespace's. */
function meshOf(onNamespace: Record<string, string>, { set }: CheckedWorkload): string | undefined {
  const { labels, annotations } = set.template.metadata ?? {};
  const onPod = { ...annotations, ...labels };
  if ((onPod['sidecar.istio.io/inject'] ?? String(onNamespace['istio-injection'] === 'enabled')) === 'true') return 'Istio';
  return (onPod['linkerd.io/inject'] ?? onNamespace['linkerd.io/inject']) === 'enabled' ? 'Linkerd' : undefined;
}

interface Webhook {
  readonly rules?: readonly { readonly resources?: readonly string[]; readonly operations?: readonly string[] }[];
}

/** Whether a MutatingWebhookConfiguration sees pods as they are made. */
export function mutatesPods({ object }: Subject): boolean {
  const has = (list: unknown, ...wanted: string[]): boolean => Array.isArray(list) && wanted.some((each) => list.includes(each));
  const { webhooks } = object as { readonly webhooks?: readonly Webhook[] };
  return Array.isArray(webhooks) && (webhooks as readonly Webhook[]).some(({ rules }) =>
    Array.isArray(rules) && rules.some(({ resources, operations }) => has(resources, 'pods', '*', '*/*') && has(operations, 'CREATE', '*')));
}
