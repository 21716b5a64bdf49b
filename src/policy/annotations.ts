import { distinctObjectives, objectivesIn } from './objectives';
import { MUST_SURVIVE_ANNOTATION, type ObjectiveSpec } from '../kubernetes/objectives';
import type { KubeObject, Labels } from '../kubernetes/types';
import { refuse } from '../validation/problems';

/** The annotation that states `objectives`, and those that the object has stated itself. Undefined where there is nothing to add. */
export function objectivesAnnotation(
  objectives: readonly ObjectiveSpec[],
  annotations: Labels | undefined,
  errors: string[],
): string | undefined {
  if (objectives.length === 0) return undefined;
  const written = annotations?.[MUST_SURVIVE_ANNOTATION];
  const theirs = objectivesIn(written);
  if (theirs !== undefined) return JSON.stringify(distinctObjectives([...theirs, ...objectives]));
  return refuse(
    errors,
    `metadata.annotations["${MUST_SURVIVE_ANNOTATION}"]`,
    written,
    'mustSurvive adds to it; use a JSON list of objectives, or losses such as "zone, node"',
  );
}

/** An object's output with that annotation. */
export function withObjectives<T extends KubeObject>(
  json: T,
  objectives: readonly ObjectiveSpec[],
  errors: string[],
): T {
  const value = objectivesAnnotation(objectives, json.metadata?.annotations, errors);
  if (value === undefined) return json;
  const { annotations, ...rest } = json.metadata ?? {};
  return { ...json, metadata: { annotations: { ...annotations, [MUST_SURVIVE_ANNOTATION]: value }, ...rest } };
}
