import { isDeepStrictEqual } from 'node:util';
import { Construct, IConstruct } from 'constructs';
import { selectorLabelsWith } from './placeholders';
import { POD_TEMPLATE_HASH_LABEL } from '../../kubernetes/well-known';
import { PLACEMENT_FIELDS } from '../../policy/layer';
import { PlacementFields, placementFields } from '../../policy/pod-fields';
import { resolvePlacement } from '../../policy/resolve';
import { problem, refuse } from '../../validation/problems';
import { propsOf, readProp } from '../../validation/props';
import { LINE } from '../cdk8s/plus';
import { inheritedLayers } from '../placement-defaults';

const TEMPLATE = /\{\{.*?\}\}/g;

const optionsShape = propsOf(
  { ...PLACEMENT_FIELDS, selectorLabels: selectorLabelsWith(TEMPLATE) },
  { required: ['selectorLabels'] },
);

/** The values, from the `PlacementDefaults` that are set by now. Throws on bad options, since the caller needs the result at once. */
export function helmValues(scope: IConstruct, options: unknown): PlacementFields {
  if (!Construct.isConstruct(scope)) {
    throw new Error(problem('Placement.helmValues: scope', scope, 'pass an app, a chart or another construct first'));
  }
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
      own,
      found,
    );
    const { affinity, ...fields } = placementFields(
      placement,
      {},
      { selector: { matchLabels }, revisionLabel: POD_TEMPLATE_HASH_LABEL },
      found,
    );
    // A template that the chart does not expand is no valid label, and the API server would refuse the workload.
    return affinity === undefined || templated ? fields : { affinity, ...fields };
  };
  const values = compute(errors);
  if (errors.length > 0) {
    throw new Error(
      `Placement.helmValues in ${scope.node.path || 'the app'} has errors:\n  ${[...new Set(errors)].join('\n  ')}`,
    );
  }

  const late =
    'PlacementDefaults.set was called after Placement.helmValues, whose values lack those defaults: set the defaults first.';
  scope.node.addValidation({ validate: () => (isDeepStrictEqual(compute([]), values) ? [] : [late]) });
  return compute([]);
}
