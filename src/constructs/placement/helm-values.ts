import { isDeepStrictEqual } from 'node:util';
import { IConstruct } from 'constructs';
import { POD_TEMPLATE_HASH_LABEL } from '../../kubernetes/well-known';
import type { PlacementLayer } from '../../policy/layer';
import { podBreach } from '../../policy/locked-output';
import { conflictsWith, lockErrors, locksAmong } from '../../policy/locks';
import { PlacementFields, placementFields } from '../../policy/pod-fields';
import { resolvePlacement } from '../../policy/resolve';
import { selectorLabelsWith } from '../../policy/syntax';
import { refuse } from '../../validation/problems';
import { propsOf, readProp } from '../../validation/props';
import { LINE } from '../cdk8s/plus';
import { validateScope } from '../cdk8s/validation';
import { requireScope } from '../construct-shapes';
import { exemptionsOf, freed, inheritedLayers } from '../layers';
import { PLACEMENT_FIELDS } from '../option-shapes';

const TEMPLATE = /\{\{.*?\}\}/g;

const optionsShape = propsOf(
  { ...PLACEMENT_FIELDS, selectorLabels: selectorLabelsWith(TEMPLATE) },
  { required: ['selectorLabels'] },
);

/** What the options, or the values that they come to, break of an enforced policy. */
function brokenLocks(scope: IConstruct, own: PlacementLayer, values: PlacementFields): string[] {
  const layers = [...inheritedLayers(scope), own];
  return locksAmong(layers).flatMap((locks) => {
    const conflicts = conflictsWith(locks, layers);
    if (conflicts.length > 0) return conflicts;
    const fix = 'remove the PlacementDefaults that change it';
    return locks.flatMap((lock) => lockErrors(lock, 'The result', podBreach(lock, values, layers), fix));
  });
}

/** The values, from the `PlacementDefaults` that are set by now. Throws on bad options, since the caller needs the result at once. */
export function helmValues(scope: IConstruct, options: unknown): PlacementFields {
  requireScope('Placement.helmValues', scope);
  const errors: string[] = [];
  const { selectorLabels: matchLabels = {}, ...own } = readProp(optionsShape, options, '', errors) ?? {};
  if (own.disruptionBudget?.enabled !== false && Object.keys(own.disruptionBudget ?? {}).length > 0) {
    refuse(
      errors,
      'disruptionBudget',
      own.disruptionBudget,
      "charts have no common value for a budget; remove it, and set the chart's own value",
    );
  }
  const templated = Object.values(matchLabels).some((value) => value.includes('{{'));

  const compute = (found: string[]): PlacementFields => {
    const placement = resolvePlacement(
      { maxUnavailable: '25%', defaultVersion: LINE },
      inheritedLayers(scope),
      freed(own, exemptionsOf(scope)),
      found,
    );
    const { affinity, ...fields } = placementFields(
      placement,
      {},
      { selector: { matchLabels }, revisionLabel: POD_TEMPLATE_HASH_LABEL },
      found,
    );
    // A template that the chart does not expand is no valid label, and the API server would refuse the workload.
    const usable = templated ? affinity?.nodeAffinity && { nodeAffinity: affinity.nodeAffinity } : affinity;
    return usable === undefined ? fields : { affinity: usable, ...fields };
  };
  const values = compute(errors);
  errors.push(...brokenLocks(scope, own, values));
  if (errors.length > 0) {
    throw new Error(
      `Placement.helmValues in ${scope.node.path || 'the app'} has errors:\n  ${[...new Set(errors)].join('\n  ')}`,
    );
  }

  const late =
    'PlacementDefaults.set was called after Placement.helmValues, whose values lack those defaults: set the defaults first.';
  validateScope(scope, () =>
    isDeepStrictEqual(compute([]), values)
      ? brokenLocks(scope, own, values).map((error) => `Placement.helmValues: ${error}`)
      : [late],
  );
  return compute([]);
}
