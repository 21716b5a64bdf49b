// What a rule offers to try against one of its findings. The search in src/fixes finds out which one works.
import { asWritten, type Subject } from '../../inventory/catalog';
import { controllerOf } from '../../inventory/live/owners';
import { valueAt } from '../../kinds/layout';
import type { IntOrString, KubeObject, Toleration, TopologySpreadConstraint } from '../../kubernetes/types';

/** Keys and indexes from an object's root. As the last one, `-` stands for the end of a list. */
export type FieldPath = readonly (string | number)[];

/** Sets a field, making what leads to it. Without a value, it removes the field. */
export interface FieldChange {
  readonly path: FieldPath;
  readonly value?: unknown;
}

/** The search combines no more than this many in one fix. */
export const MOST_EDITS = 4;

/** How much an edit asks of the owner. The search tries the smallest first. */
export enum Size {
  /** No manifest changes. */
  RESTART = 1,

  /** One setting, which gives up nothing that the owner asked for. */
  SETTING,

  /** Something new that only steers pods. */
  PREFERENCE,

  /** Something new that can hold pods back, or a little less of what the owner asked for. */
  CONDITION,

  /** A requirement becomes a preference, or there are more pods to pay for. */
  CONCESSION,
}

/** What an edit comes to in the props that this library's constructs have. */
export interface ConstructSettings {
  /** Constraints, as they are after the edit. */
  readonly spreads?: readonly TopologySpreadConstraint[];

  /** The fields of those that it changes. */
  readonly spreadFields?: readonly string[];

  /** All of them, as they are after the edit. */
  readonly tolerations?: readonly Toleration[];
  readonly spot?: { readonly use: 'NEVER' | 'MIXED'; readonly provider?: string };
  readonly avoidNodes?: readonly [key: string, value: string];
  readonly strategy?: 'Recreate' | { readonly maxSurge: IntOrString; readonly maxUnavailable: IntOrString };
  readonly budget?: { readonly maxUnavailable: number };
  readonly replicas?: number;
  readonly minReplicas?: number;
  readonly kubernetesVersion?: string;
}

export interface Edit {
  /** What to do, as a clause that starts with a verb. */
  readonly words: string;
  readonly size: Size;

  /** What to know before applying it, which no drill shows. In whole sentences. */
  readonly caution?: string;

  /** It adds to a pod that has only ever run alone. No drill shows whether its program allows that. */
  readonly doublesLonePod?: boolean;

  /** The id of the object that it changes or restarts, or that the new objects are for. */
  readonly object: string;
  readonly changes?: readonly FieldChange[];
  readonly create?: readonly KubeObject[];

  /** It rolls the object's pods, and changes nothing. */
  readonly restart?: boolean;

  /** Absent where no prop can say it. */
  readonly settings?: ConstructSettings;

  /** The same edit to the other sets of a group. `words` then names the objects, and `settings` stands for all. */
  readonly others?: readonly Edit[];
}

/** One for each object that an edit is made to. */
export function partsOf(edits: readonly Edit[]): Edit[] {
  return edits.flatMap((edit) => [edit, ...(edit.others ?? [])]);
}

/** The edit as a list of one, or none where a change to the object is not the reader's to make, or would not last. */
export function editOf(subject: Subject, edit: Omit<Edit, 'object'>): Edit[] {
  const isEditable = subject.reported && !(subject.fromCluster && controllerOf(subject.object) !== undefined);
  // An item that others have added to a list is not in the manifest.
  const reaches = ({ path }: FieldChange): boolean =>
    path.every((key, at) => typeof key === 'string' || valueAt(asWritten(subject), path.slice(0, at + 1).map(String)));
  return isEditable && (edit.changes ?? []).every(reaches) ? [{ ...edit, object: subject.id }] : [];
}

/** The changes that give some fields under `parent` their values. */
export function changesUnder(parent: FieldPath, fields: object): FieldChange[] {
  return Object.entries(fields).map(([key, value]) => ({ path: [...parent, key], value }));
}

/** `set maxSkew: 1 and minDomains: 2`, or `remove minDomains` for a field without a value. */
export function describeFields(fields: object, where: string): string {
  const entries = Object.entries(fields);
  const format = (value: unknown): string => (Array.isArray(value) ? `[${value.join(', ')}]` : String(value));
  const set = entries.filter(([, value]) => value !== undefined).map(([key, value]) => `${key}: ${format(value)}`);
  const removed = entries.filter(([, value]) => value === undefined).map(([key]) => key);
  if (set.length === 0) return `remove ${removed.join(' and ')} ${where.replace(/^(on|in) /, 'from ')}`;
  const instead = removed.length > 0 ? `, without ${removed.join(' and ')}` : '';
  return `set ${set.join(', ').replace(/, (?=\w+: [^,]*$)/, ' and ')} ${where}${instead}`;
}
