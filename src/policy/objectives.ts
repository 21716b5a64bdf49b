import { podCount } from './pod-count';
import { labelKey, labelValue } from './syntax';
import { entriesOfAnnotation, type ObjectiveSpec } from '../kubernetes/objectives';
import type { IntOrString } from '../kubernetes/types';
import { distinctBy } from '../support/collections';
import { isRecord } from '../support/values';
import { int32, propsOf, seconds } from '../validation/props';
import { allOrNothing, refine, refusal, type Shape, within } from '../validation/shape';

const NAMED_LOSSES: readonly unknown[] = ['zone', 'node', 'spot'];

/** A `Loss` as its name. It may come from another copy of the library, so its class is not asked. */
export const loss: Shape<string> = (given, written) => {
  const { name, _label: label } = isRecord(given) ? given : { name: given, _label: undefined };
  if (!isRecord(label)) {
    if (NAMED_LOSSES.includes(name)) return name as string;
    throw refusal(given, 'use Loss.ZONE, Loss.NODE, Loss.SPOT, Loss.each(key) or Loss.labelled(key, value)');
  }
  const key = within('key', labelKey, label.key, written)!;
  if ('value' in label) return `${key}=${within('value', labelValue, label.value, written)}`;
  if (NAMED_LOSSES.includes(key)) {
    throw refusal(key, `that names a built-in loss; use Loss.${key.toUpperCase()}, or a label with a prefix`, 'key');
  }
  return key;
};

const keep: Shape<IntOrString> = (given, written) => {
  if (isRecord(given)) return podCount(given, written);
  if (typeof given === 'number') return int32(0)(given, written);
  throw refusal(given, 'use a number of pods, or PercentOrAbsolute.percent(n)');
};

/** An `Objective` as plain data. */
export const objective: Shape<ObjectiveSpec | undefined> = refine(
  allOrNothing(propsOf({ loss, keep, recoverWithin: seconds(1) }, { required: ['loss'] })),
  (read) =>
    read && {
      loss: read.loss!,
      ...(read.keep !== undefined && { keep: read.keep }),
      ...(read.recoverWithin !== undefined && { recoverWithinSeconds: read.recoverWithin }),
    },
);

export function objectiveIdentity(spec: ObjectiveSpec): string {
  return JSON.stringify([spec.loss, spec.keep, spec.recoverWithinSeconds]);
}

export function distinctObjectives(objectives: readonly ObjectiveSpec[]): ObjectiveSpec[] {
  return distinctBy(objectives, objectiveIdentity);
}

/** Whether some pod must be ready at the moment of loss. */
export function keepsPods(spec: ObjectiveSpec): boolean {
  return parseInt(String(spec.keep ?? 1), 10) > 0;
}

/** The objectives in an object's annotation. Undefined where it cannot be read. */
export function objectivesIn(annotation: unknown): ObjectiveSpec[] | undefined {
  if (annotation == null) return [];
  const entries = typeof annotation === 'string' ? entriesOfAnnotation(annotation) : undefined;
  const isObjective = (entry: unknown): entry is ObjectiveSpec => isRecord(entry) && typeof entry.loss === 'string';
  return entries?.every(isObjective) ? entries : undefined;
}
