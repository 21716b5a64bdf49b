// From line 31 on, cdk8s-plus's StatefulSet has claim templates. It then drops every volume of a pod that has no template,
// drops a template's labels and volume mode, and refuses one that only an init container mounts. So we render them ourselves.
import { ApiObject } from 'cdk8s';
import { k8s, Service, type ServiceProps, StatefulSet, Workload } from './plus';

const TEMPLATES = 'volumeClaimTemplates';

/** The public field that `addVolumeClaimTemplate()` fills, on the lines that have it. */
export function claimTemplatesOf(set: StatefulSet): unknown {
  return Reflect.get(set, TEMPLATES) ?? [];
}

export function setClaimTemplates(set: StatefulSet, templates: unknown[] | undefined): void {
  Reflect.set(set, TEMPLATES, templates);
}

/** The spec as cdk8s-plus renders it for a StatefulSet without claim templates. */
export function specWithoutClaimTemplates(set: StatefulSet): k8s.StatefulSetSpec {
  return StatefulSet.prototype._toKube.call(Object.create(set, { [TEMPLATES]: { value: undefined } }));
}

export function podSpecWithAllVolumes(set: StatefulSet): k8s.PodSpec {
  return Workload.prototype._toPodSpec.call(set);
}

/** cdk8s-plus has no prop that names the headless Service, and no Service can be made under a StatefulSet before it exists. */
export function replaceService(set: StatefulSet, props: ServiceProps): void {
  const { id } = set.service.node;
  set.node.tryRemoveChild(id);
  const service = new Service(set, id, props);
  // The field is public, and read-only to the compiler alone.
  Object.assign(set, { service });
  ApiObject.of(set).addDependency(service);
}
