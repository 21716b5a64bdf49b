// A plan as a kustomize Component.
import { COMPONENT_FILE, NEW_OBJECTS_FILE } from './component-files';
import { cautionsOf, yamlOf } from './describe';
import { kustomizePatches } from './kustomize-patches';
import { applyChanges } from './patch';
import { type Checked, type PatchedObject, patchedObjects, type Plan } from './plan';
import type { Subject } from '../inventory/catalog';
import { apiGroupOf, idOfObject } from '../kinds/kind-info';
import { namespaceOf } from '../kubernetes/objects';
import type { KubeObject } from '../kubernetes/types';
import { countBy } from '../support/collections';
import { listed } from '../support/words';

/** The first line of each file, by which a later run knows that it may replace it. */
export const WRITTEN_BY = '# Written by cdk8s-ha.';

/** Those of some objects that only their namespace tells from another one that the report is about. */
function withNamesakes(patched: readonly PatchedObject[], { analysis }: Checked): Set<Subject> {
  const nameOf = ({ object, name }: Subject): string => `${apiGroupOf(object)} ${object.kind} ${name}`;
  const counts = countBy(analysis.context.catalog.subjects, nameOf);
  return new Set(patched.map(({ subject }) => subject).filter((subject) => counts.get(nameOf(subject))! > 1));
}

/**
 * A kustomization applies its Components before its `namespace`, so a target names one only where it must.
 * kustomize reads each field as a regular expression, and takes no namespace for `default`.
 */
function targetOf({ object, name }: Subject, hasNamesake: boolean): object {
  const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const group = apiGroupOf(object);
  const namespace = hasNamesake ? namespaceOf(object, 'default') : undefined;
  return {
    ...(group && { group: literal(group) }),
    kind: object.kind,
    name: literal(name),
    ...(namespace && { namespace: literal(namespace) }),
  };
}

/** kustomize passes over a patch that finds no object without a word, so the report says when that can happen. */
function whereToList(ambiguous: ReadonlySet<Subject>): string {
  const ids = [...ambiguous].map(({ id }) => id);
  const above = 'list the Component in an overlay above that one';
  if (ids.length === 0) return `If your kustomization has a namePrefix or nameSuffix, ${above}.`;
  return (
    `It finds ${listed(ids)} by namespace, since others have the same name. ` +
    `If your kustomization has a namespace, namePrefix or nameSuffix, ${above}.`
  );
}

/** The files by name, and what to know before using them. */
export function componentOf(plan: Plan, base: Checked): { files: Map<string, string>; remarks: string[] } {
  const withLaterEdits = (object: KubeObject): KubeObject => {
    const id = idOfObject(object, base.input.namespace);
    const changes = plan.edits.flatMap((edit) => (edit.object === id ? (edit.changes ?? []) : []));
    return applyChanges(object, changes).object;
  };
  const created = plan.edits.flatMap(({ create = [] }) => create).map(withLaterEdits);
  const patched = patchedObjects(plan, base);
  const ambiguous = withNamesakes(patched, base);
  const component = {
    apiVersion: 'kustomize.config.k8s.io/v1alpha1',
    kind: 'Component',
    // kustomize refuses a Component without any field, but not one with an empty list.
    resources: created.length > 0 ? [NEW_OBJECTS_FILE] : [],
    patches: patched.flatMap((each) =>
      kustomizePatches(each).map((patch) => ({
        target: targetOf(each.subject, ambiguous.has(each.subject)),
        patch: yamlOf(patch),
      })),
    ),
  };
  const files = new Map<string, string>();
  if (created.length > 0) files.set(NEW_OBJECTS_FILE, `${WRITTEN_BY}\n${created.map(yamlOf).join('---\n')}`);
  const use = '# Add this folder to the `components` of the kustomization that lists the manifests.';
  // A line break in an object's name would end the comment.
  const cautions = cautionsOf(plan.edits).map((caution) => `# Caution: ${caution.replace(/[\s\u0085]+/g, ' ')}`);
  files.set(COMPONENT_FILE, [WRITTEN_BY, use, ...cautions, yamlOf(component)].join('\n'));
  return { files, remarks: [...cautionsOf(plan.edits), ...(patched.length > 0 ? [whereToList(ambiguous)] : [])] };
}
