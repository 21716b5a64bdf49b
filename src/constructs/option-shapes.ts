import { isRenderable, rendered } from './cdk8s/rendering';
import { placementShapes } from '../policy/layer';
import { labelSelector } from '../policy/syntax';

/**
 * The shapes of `PlacementOptions`. A construct spreads them into `propsOf` beside those of its other props.
 * A selector is a cdk8s-plus `LabelSelector`, or the plain data that it stands for.
 */
export const PLACEMENT_FIELDS = placementShapes((value, written, gathered) =>
  labelSelector(isRenderable(value) ? rendered(value) : value, written, gathered),
);
