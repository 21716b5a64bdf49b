import { isRenderable, rendered } from './cdk8s/rendering';
import { placementShapes } from '../policy/layer';
import { labelSelector, nodeRequirement } from '../policy/syntax';
import { isRecord } from '../support/values';
import { refusal } from '../validation/shape';

function plain(value: unknown): unknown {
  return isRenderable(value) ? rendered(value) : value;
}

/**
 * The shapes of `PlacementOptions`. A construct spreads them into `propsOf` beside those of its other props.
 * A selector is a cdk8s-plus `LabelSelector`, and a query a `NodeLabelQuery`, or the plain data that they stand for.
 */
export const PLACEMENT_FIELDS = placementShapes(
  (value, written, gathered) => labelSelector(plain(value), written, gathered),
  (value, written, gathered) => {
    const query = plain(value);
    if (isRecord(query) && 'operator' in query) return nodeRequirement(query, written, gathered);
    throw refusal(value, "use a NodeLabelQuery, such as NodeLabelQuery.is('kubernetes.io/arch', 'arm64')");
  },
);

/** The shape of `NeedsOptions`. The list is read at synth, when all that it names has been made. */
export const NEEDS_FIELDS = { needs: (value: unknown): unknown => value };
