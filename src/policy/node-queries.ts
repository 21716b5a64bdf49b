import type { nodeRequirement } from './syntax';
import type { Requirement } from '../kubernetes/types';
import { propsOf } from '../validation/props';
import { allOrNothing, integer, listOf, refine, refusal, type Shape } from '../validation/shape';

/** Nodes that meet all of `requirements` score `weight` more. */
export interface NodePreferenceSettings {
  readonly requirements: readonly Requirement[];
  readonly weight: number;
}

/** A `NodePreference`, where `query` reads each of its labels. */
export function nodePreference(query: typeof nodeRequirement): Shape<NodePreferenceSettings | undefined> {
  const fields = propsOf({ labels: listOf(query), weight: integer(1, 100) }, { required: ['labels'] });
  return refine(allOrNothing(fields), (read) => {
    if (read === undefined) return undefined;
    if (!read.labels?.length) throw refusal(read.labels, 'give at least one NodeLabelQuery', 'labels');
    return { requirements: read.labels, weight: read.weight ?? 100 };
  });
}

export function requirementsIdentity(requirements: readonly Requirement[] = []): string {
  return requirements.map(({ key, operator, values }) => `${key} ${operator} ${values ?? ''}`).join(';');
}
