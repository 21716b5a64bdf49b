import { Construct, IConstruct } from 'constructs';
import { PLACEMENT_FIELDS, PlacementLayer } from '../policy/layer';
import type { PlacementOptions } from './placement-options';
import { problem } from '../validation/problems';
import { propsOf, readProp } from '../validation/props';

// A registered symbol, so that one installed copy of the library sees what another has set.
const LAYERS = Symbol.for('cdk8s-ha.placement-defaults');

const optionsShape = propsOf(PLACEMENT_FIELDS);

function layersOn(scope: IConstruct): readonly PlacementLayer[] {
  return Reflect.get(scope, LAYERS) ?? [];
}

/** The `PlacementDefaults` that reach a construct, its own included, from far to near. */
export function inheritedLayers(construct: IConstruct): PlacementLayer[] {
  return construct.node.scopes.flatMap(layersOn);
}

/** A placement policy for every workload under a scope. */
export class PlacementDefaults {
  /**
   * Sets defaults for the workloads under `scope`, whether they are made before this call or after it.
   *
   * An inner scope wins over an outer one, a later call on one scope over an earlier one, and a construct's props over all of them, key by key.
   * @param scope An app, a chart or any other construct.
   * @param options The defaults. Errors in them fail the synth.
   */
  public static set(scope: IConstruct, options: PlacementOptions): void {
    if (!Construct.isConstruct(scope)) {
      throw new Error(
        problem('PlacementDefaults.set: scope', scope, 'pass an app, a chart or another construct first'),
      );
    }
    const errors: string[] = [];
    const layer = {
      ...readProp(optionsShape, options, '', errors),
      origin: `PlacementDefaults on ${scope.node.path || 'the app'}`,
    };
    Object.defineProperty(scope, LAYERS, { value: [...layersOn(scope), layer], configurable: true });
    if (errors.length > 0) {
      scope.node.addValidation({ validate: () => errors.map((error) => `${layer.origin}: ${error}`) });
    }
  }

  private constructor() {}
}
