// A plan as a kustomize Component.
import { dump } from 'js-yaml';
import { applyChanges } from './patch';
import { type Checked, patchedObjects, type Plan } from './plan';
import type { Subject } from '../inventory/catalog';
import { apiGroupOf } from '../kinds/kind-info';
import { namespaceOf, objectId } from '../kubernetes/objects';
import type { KubeObject } from '../kubernetes/types';

export const COMPONENT_FILE = 'kustomization.yaml';
export const NEW_OBJECTS_FILE = 'new-objects.yaml';

/** The first line of each file, by which a later run knows that it may replace it. */
export const WRITTEN_BY = '# Written by cdk8s-ha.';

function yamlOf(value: unknown): string {
  return dump(value, { lineWidth: -1, noRefs: true, skipInvalid: true });
}

/** kustomize reads each field of a target as a regular expression, and takes no namespace for `default`. */
function targetOf({ object, name }: Subject): object {
  const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const group = apiGroupOf(object);
  const namespace = namespaceOf(object, 'default');
  return {
    ...(group && { group: literal(group) }),
    kind: object.kind,
    name: literal(name),
    ...(namespace && { namespace: literal(namespace) }),
  };
}

/** The files by name. */
export function componentFiles(plan: Plan, base: Checked): Map<string, string> {
  const withLaterEdits = (object: KubeObject): KubeObject => {
    const id = objectId(object.kind, namespaceOf(object, base.input.namespace), object.metadata?.name ?? '');
    const changes = plan.edits.flatMap((edit) => (edit.object === id ? (edit.changes ?? []) : []));
    return applyChanges(object, changes).object;
  };
  const created = plan.edits.flatMap(({ create = [] }) => create).map(withLaterEdits);
  const component = {
    apiVersion: 'kustomize.config.k8s.io/v1alpha1',
    kind: 'Component',
    // kustomize refuses a Component without any field, but not one with an empty list.
    resources: created.length > 0 ? [NEW_OBJECTS_FILE] : [],
    patches: patchedObjects(plan, base).map(({ subject, patch }) => ({
      target: targetOf(subject),
      patch: yamlOf(patch),
    })),
  };
  const files = new Map<string, string>();
  if (created.length > 0) files.set(NEW_OBJECTS_FILE, `${WRITTEN_BY}\n${created.map(yamlOf).join('---\n')}`);
  const use = '# Add this folder to the `components` of the kustomization that lists the manifests.';
  return files.set(COMPONENT_FILE, `${WRITTEN_BY}\n${use}\n${yamlOf(component)}`);
}
