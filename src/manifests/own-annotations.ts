// Faults in our own annotations. Past this file, every one that an object has is well formed.
import { InputError } from './input-error';
import { faultInNeeds } from './read-needs';
import { faultInExemptions, faultInObjectives } from './read-objectives';
import { layoutOf } from '../kinds';
import { idOfObject, nameOf } from '../kinds/kind-info';
import { valueAt } from '../kinds/layout';
import { MUST_SURVIVE_ANNOTATION } from '../kubernetes/objectives';
import type { SourcedObject } from '../kubernetes/objects';
import {
  EXEMPT_ANNOTATION,
  hasOwnPrefix,
  isOwnAnnotation,
  meantKey,
  NEEDS_ANNOTATION,
  OPTIONAL_NEEDS_ANNOTATION,
  OWN_ANNOTATIONS,
  OWN_LABELS,
  SPOT_LABEL_ANNOTATION,
  WAIVED_ANNOTATION,
} from '../kubernetes/own-keys';
import { isSpotLabel } from '../kubernetes/spot';
import type { KubeObject, ObjectMeta } from '../kubernetes/types';
import type { Unchecked } from '../kubernetes/unchecked';
import { IGNORE_ANNOTATION_PREFIX, QUORUM_ANNOTATION } from '../kubernetes/well-known';
import { fileAndLine } from '../support/words';
import { quote } from '../validation/shape';

/** What is wrong with an annotation's value, in words that go on from its key. */
const FAULT_IN_VALUE: Readonly<Record<string, (value: string) => string | undefined>> = {
  [MUST_SURVIVE_ANNOTATION]: faultInObjectives,
  [WAIVED_ANNOTATION]: faultInObjectives,
  [EXEMPT_ANNOTATION]: faultInExemptions,
  [NEEDS_ANNOTATION]: faultInNeeds,
  [OPTIONAL_NEEDS_ANNOTATION]: faultInNeeds,
  [SPOT_LABEL_ANNOTATION]: (value) => (isSpotLabel(value) ? undefined : `must be KEY=VALUE, but is ${quote(value)}.`),
  [QUORUM_ANNOTATION]: (value) =>
    ['true', 'false'].includes(value) ? undefined : `must be "true" or "false", but is ${quote(value)}.`,
};

interface Fault {
  /** The annotation of ours that has no effect because of it. */
  readonly key: string;
  readonly text: string;
}

function faultInValue(key: string, value: string, ruleIds: readonly string[]): string | undefined {
  if (!key.startsWith(IGNORE_ANNOTATION_PREFIX)) return FAULT_IN_VALUE[key]?.(value);
  if (!ruleIds.includes(key.slice(IGNORE_ANNOTATION_PREFIX.length))) {
    return `names no rule. The rules are ${ruleIds.join(', ')}.`;
  }
  return value.trim() === '' ? 'needs a reason as its value.' : undefined;
}

/** Keys that are misspelled, or stand among the labels and belong among the annotations, or the other way round. */
function faultsInKeys(metadata: ObjectMeta | undefined, place: string): Fault[] {
  return (['annotation', 'label'] as const).flatMap((found) =>
    Object.keys(metadata?.[`${found}s`] ?? {}).flatMap((key): Fault[] => {
      const meant = meantKey(key);
      const subject = `the ${found} ${quote(key)}${place}`;
      if (meant === undefined) {
        // The constructs write labels of their own, which the check does not read.
        if (found === 'label' || !hasOwnPrefix(key)) return [];
        const known = [...OWN_ANNOTATIONS, `${IGNORE_ANNOTATION_PREFIX}RULE`].join(', ');
        return [{ key, text: `${subject} is none that the check knows. Those are ${known}.` }];
      }
      const wanted = OWN_LABELS.includes(meant) ? 'label' : 'annotation';
      if (wanted !== found) return [{ key, text: `${subject} has no effect. Write it as the ${wanted} ${meant}.` }];
      return meant === key ? [] : [{ key, text: `${subject} must be spelled ${meant}.` }];
    }),
  );
}

function podMetadataOf(object: KubeObject): ObjectMeta | undefined {
  const path = layoutOf(object)?.podLabels?.slice(0, -1) ?? [];
  return path.length < 2 ? undefined : valueAt<ObjectMeta>(object, path);
}

/** Those of ours that only the pod template has, where nothing reads them. */
function onlyOnPods(object: KubeObject): string[] {
  const own = object.metadata?.annotations ?? {};
  return Object.keys(podMetadataOf(object)?.annotations ?? {}).filter((key) => isOwnAnnotation(key) && !(key in own));
}

function misplaced(key: string, object: KubeObject): string {
  return `${key} has no effect on the pod template. Move it to the metadata of ${object.kind} ${nameOf(object)}.`;
}

function faultsOf(object: KubeObject, ruleIds: readonly string[]): Fault[] {
  const inValues = Object.entries(object.metadata?.annotations ?? {}).flatMap(([key, value]) => {
    const fault = isOwnAnnotation(key) ? faultInValue(key, value, ruleIds) : undefined;
    return fault === undefined ? [] : [{ key, text: `the annotation ${key} ${fault}` }];
  });
  return [
    ...inValues,
    ...faultsInKeys(object.metadata, ''),
    ...faultsInKeys(podMetadataOf(object), ' of its pod template'),
    ...onlyOnPods(object)
      .filter((key) => OWN_ANNOTATIONS.includes(key))
      .map((key) => ({ key, text: misplaced(key, object) })),
  ];
}

const MAX_ERRORS = 10;

/** For the manifests, which the user can mend. */
export function refuseFaultyAnnotations(objects: readonly SourcedObject[], ruleIds: readonly string[]): void {
  const errors = objects.flatMap(({ object, file, line }) =>
    faultsOf(object, ruleIds).map(
      ({ text }) => `${fileAndLine({ file, line })}: ${object.kind} ${nameOf(object)}: ${text}`,
    ),
  );
  if (errors.length > 0) throw new InputError(errors.slice(0, MAX_ERRORS).join('\n'));
}

/** For a dump or a base, where one team's fault must not stop the check of all. What was lost is by its object's id. */
export function withoutFaultyAnnotations(
  sources: readonly SourcedObject[],
  namespace: string,
  ruleIds: readonly string[],
): { objects: SourcedObject[]; unchecked: ReadonlyMap<string, Unchecked> } {
  const unchecked = new Map<string, Unchecked>();
  const objects = sources.map((source) => {
    const { object } = source;
    const faults = faultsOf(object, ruleIds);
    if (faults.length === 0) return source;
    // A Deployment copies its annotations and its template to its ReplicaSets.
    if (object.kind !== 'ReplicaSet' || !object.metadata?.ownerReferences?.length) {
      const id = idOfObject(object, namespace);
      const isObjective = faults.some(({ key }) => meantKey(key) === MUST_SURVIVE_ANNOTATION);
      unchecked.set(id, {
        what: isObjective ? `objectives of ${id}` : id,
        reason: faults.map(({ text }) => `This was not used: ${text}`).join(' '),
      });
    }
    const sound = Object.entries(object.metadata?.annotations ?? {}).filter(
      ([key]) => !faults.some((fault) => fault.key === key),
    );
    const metadata = { ...object.metadata, annotations: Object.fromEntries(sound) };
    return { ...source, object: { ...object, metadata } };
  });
  return { objects, unchecked };
}

/** Tells of well-formed annotations that stand where they have no effect. */
export function notesOnAnnotations(objects: readonly SourcedObject[]): string[] {
  return objects.flatMap(({ object, file, line }) => {
    const idle = layoutOf(object) ? [] : OWN_ANNOTATIONS.filter((key) => object.metadata?.annotations?.[key]);
    const subject = `${object.kind} ${nameOf(object)}`;
    return [
      ...idle.map((key) => `${key} has no effect on ${subject}, which is no workload that the check knows.`),
      ...onlyOnPods(object)
        .filter((key) => !OWN_ANNOTATIONS.includes(key))
        .map((key) => misplaced(key, object)),
    ].map((text) => `${fileAndLine({ file, line })}: ${text}`);
  });
}
