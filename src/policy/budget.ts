import { PlacementLayer, propOf } from './layer';
import { UnhealthyPodEvictionPolicy } from './options';
import { checkSince } from './version-gate';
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
  const stating = layers.filter(({ disruptionBudget = {} }) => Object.keys(disruptionBudget).length > 0);
  const settings = stating.map(({ disruptionBudget }) => disruptionBudget!);
  const nearest = stating.at(-1);
  const { enabled, unhealthyPodEvictionPolicy: policy }: (typeof settings)[0] = Object.assign({}, ...settings);
  if (enabled === false) return undefined;
  if (nearest) checkSince(errors, propOf(nearest, 'disruptionBudget'), settings.at(-1), SINCE.policyV1Budget, version);
  if (version < SINCE.policyV1Budget) return undefined;

  let limit: PodDisruptionBudgetSpec = { maxUnavailable: defaultMaxUnavailable };
  for (const { minAvailable, maxUnavailable } of settings) {
    if (minAvailable !== undefined) limit = { minAvailable };
    if (maxUnavailable !== undefined) limit = { maxUnavailable };
  }
  const takesPolicy = version >= SINCE.unhealthyPodEvictionPolicy;
  if (policy) {
    const layer = stating.filter((each) => each.disruptionBudget!.unhealthyPodEvictionPolicy).at(-1);
    const prop = propOf(layer, 'disruptionBudget.unhealthyPodEvictionPolicy');
    checkSince(errors, prop, policy, SINCE.unhealthyPodEvictionPolicy, version);
  }
  const unhealthyPodEvictionPolicy = policy ?? UnhealthyPodEvictionPolicy.ALWAYS_ALLOW;
  return { spec: takesPolicy ? { ...limit, unhealthyPodEvictionPolicy } : limit, requested: nearest === layers.at(-1) };
}
