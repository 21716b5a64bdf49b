import type { IConstruct } from 'constructs';
import type { KindInfo } from '../kinds';
import type { PlacementLayer } from '../policy/layer';

// Registered symbols, so that one installed copy of the library sees what another has set.
const LAYERS = Symbol.for('cdk8s-ha.placement-defaults');
const OWN_PLACEMENT = Symbol.for('cdk8s-ha.own-placement');

/** The `PlacementDefaults` set on one scope, the earliest first. */
export function layersOn(scope: IConstruct): readonly PlacementLayer[] {
  return Reflect.get(scope, LAYERS) ?? [];
}

export function addLayer(scope: IConstruct, layer: PlacementLayer): void {
  Object.defineProperty(scope, LAYERS, { value: [...layersOn(scope), layer], configurable: true });
}

/** The `PlacementDefaults` that reach a construct, its own included, from far to near. */
export function inheritedLayers(construct: IConstruct): PlacementLayer[] {
  return construct.node.scopes.flatMap(layersOn);
}

/** What a construct's own props say, for an enforced policy to judge. This shape may only grow. */
export interface OwnPlacement {
  readonly layer: PlacementLayer;
  readonly customKinds?: readonly KindInfo[];
}

export function recordOwnPlacement(construct: IConstruct, own: OwnPlacement): void {
  Object.defineProperty(construct, OWN_PLACEMENT, { value: own });
}

/** Undefined for a construct of the library's first release, which can be judged only by its output. */
export function ownPlacementOf(construct: IConstruct): OwnPlacement | undefined {
  return Reflect.get(construct, OWN_PLACEMENT);
}
