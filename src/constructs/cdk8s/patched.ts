import type { ApiObject } from 'cdk8s';
import { PREFERRED } from '../../kubernetes/terms';
import type { KubeObject, LabelSelector, PodTemplateSpec } from '../../kubernetes/types';
import { copySelector, sameSelector } from '../../policy/constraints';

export type WorkloadJson = KubeObject<{ readonly selector?: LabelSelector; readonly template?: PodTemplateSpec }>;

/** Only a patched object has to be serialized to learn its name, selector and labels. Should cdk8s hide its patches, all count as patched. */
export function isPatched(object: ApiObject): boolean {
  return Reflect.get(object, 'patches')?.length !== 0;
}

/** Where a JSON patch has changed the selector from `unpatched`, points the spread and its anti-affinity at the new one. */
export function followPatchedSelector({ spec }: WorkloadJson, unpatched: LabelSelector): void {
  const selector = spec?.selector;
  if (!selector || sameSelector(selector, unpatched)) return;
  const pod = spec.template?.spec;
  const terms = pod?.affinity?.podAntiAffinity?.[PREFERRED]?.map((entry) => entry.podAffinityTerm);
  for (const holder of [...(pod?.topologySpreadConstraints ?? []), ...(terms ?? [])]) {
    if (sameSelector(holder.labelSelector, unpatched)) Object.assign(holder, { labelSelector: copySelector(selector) });
  }
}
