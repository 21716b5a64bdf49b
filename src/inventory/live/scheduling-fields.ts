// Whether two templates would be scheduled alike, however each spells it.
import type { PodTemplate } from './live-pod';
import { DEFAULT_TOLERATION_SECONDS } from '../../kubernetes/failure-waits';
import { hostPortsOf } from '../../kubernetes/host-ports';
import { podRequestsOf } from '../../kubernetes/pod-requests';
import { hasLabels } from '../../kubernetes/selectors';
import type { PodSpec } from '../../kubernetes/types';
import { isMapping } from '../../support/values';

/** JSON with sorted keys, in which an empty value is the same as none. */
export function canonical(value: unknown): string {
  if (Array.isArray(value)) return value.map(canonical).filter(Boolean).sort().join();
  if (!isMapping(value)) return value === undefined || value === '' ? '' : JSON.stringify(value);
  const entries: string[] = [];
  for (const key of Object.keys(value).sort()) {
    const inner = canonical(value[key]);
    // An empty selector selects everything, unlike a missing one.
    const counts = inner !== '' || (/^(label|namespace)Selector$/.test(key) && value[key] !== undefined);
    if (counts) entries.push(`${JSON.stringify(key)}:[${inner}]`);
  }
  return entries.length === 0 ? '' : `{${entries.join()}}`;
}

function schedulingFieldsOf(spec: PodSpec): string {
  const { cpu, memory, others } = podRequestsOf(spec);
  // Admission and the DaemonSet controller add tolerations for the taints that Kubernetes sets itself.
  const tolerations = spec.tolerations
    ?.filter(
      ({ key, tolerationSeconds }) =>
        !key?.startsWith('node.kubernetes.io/') ||
        (tolerationSeconds ?? DEFAULT_TOLERATION_SECONDS) !== DEFAULT_TOLERATION_SECONDS,
    )
    .map((toleration) => ({ ...toleration, operator: toleration.operator ?? 'Equal' }));
  const { nodeSelector, affinity, topologySpreadConstraints, priority } = spec;
  return canonical({
    cpu,
    memory,
    others,
    tolerations,
    nodeSelector,
    affinity,
    topologySpreadConstraints,
    priority,
    hostPorts: hostPortsOf(spec),
  });
}

/** `live` may have more labels, since controllers and webhooks add theirs. */
export function schedulesAlike(wanted: PodTemplate, live: PodTemplate): boolean {
  return hasLabels(live.labels, wanted.labels) && schedulingFieldsOf(wanted.spec) === schedulingFieldsOf(live.spec);
}
