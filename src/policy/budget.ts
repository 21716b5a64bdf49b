import { PlacementLayer, propOf } from './layer';
import { UnhealthyPodEvictionPolicy } from './options';
import { tooNew } from './version-gate';
import type { IntOrString, PodDisruptionBudgetSpec } from '../kubernetes/types';
import { MinorVersion, SINCE } from '../kubernetes/version';

/** A budget that is wanted, but for its selector. */
export interface ResolvedBudget {
  readonly spec: PodDisruptionBudgetSpec;

  /** The construct's own props ask for it, so it cannot yield to another budget in silence. */
  readonly requested: boolean;
}

/** Undefined when no budget is wanted. `layers` go from far to near and end with the construct's own. */
export function resolveBudget(
  defaultMaxUnavailable: IntOrString,
  layers: readonly PlacementLayer[],
  version: MinorVersion,
  errors: string[],
): ResolvedBudget | undefined {
  let enabled = true;
  let limit: PodDisruptionBudgetSpec = { maxUnavailable: defaultMaxUnavailable };
  let nearest: PlacementLayer | undefined;
  let policyLayer: PlacementLayer | undefined;
  for (const layer of layers) {
    const settings = layer.disruptionBudget;
    if (settings === undefined || Object.keys(settings).length === 0) continue;
    nearest = layer;
    enabled = settings.enabled ?? enabled;
    if (settings.minAvailable !== undefined) limit = { minAvailable: settings.minAvailable };
    if (settings.maxUnavailable !== undefined) limit = { maxUnavailable: settings.maxUnavailable };
    if (settings.unhealthyPodEvictionPolicy !== undefined) policyLayer = layer;
  }
  if (!enabled) return undefined;
  if (version < SINCE.policyV1Budget) {
    if (nearest) {
      errors.push(tooNew(propOf(nearest, 'disruptionBudget'), nearest.disruptionBudget, SINCE.policyV1Budget, version));
    }
    return undefined;
  }

  const takesPolicy = version >= SINCE.unhealthyPodEvictionPolicy;
  const policy = policyLayer?.disruptionBudget?.unhealthyPodEvictionPolicy;
  if (policy && !takesPolicy) {
    const prop = propOf(policyLayer, 'disruptionBudget.unhealthyPodEvictionPolicy');
    errors.push(tooNew(prop, policy, SINCE.unhealthyPodEvictionPolicy, version));
  }
  const unhealthyPodEvictionPolicy = policy ?? UnhealthyPodEvictionPolicy.ALWAYS_ALLOW;
  return { spec: takesPolicy ? { ...limit, unhealthyPodEvictionPolicy } : limit, requested: nearest === layers.at(-1) };
}
