import { resolveBudget, ResolvedBudget } from './budget';
import { PlacementLayer, propOf } from './layer';
import { ResolvedSpread, resolveSpreads, SpreadProfile } from './spread';
import { distinctTolerations } from './tolerations';
import { labelValue } from '../kubernetes/selectors';
import type { IntOrString, Labels, Toleration } from '../kubernetes/types';
import type { MinorVersion } from '../kubernetes/version';
import { refuse, showProp } from '../validation/problems';

const DEFAULT_ENVIRONMENT_LABEL = 'node.kubernetes.io/environment';

/** The built-in defaults that differ between kinds of workload, and between packages. */
export interface PlacementProfile extends SpreadProfile {
  /** Of the default budget. */
  readonly maxUnavailable: IntOrString;

  /** Stands in for a `kubernetesVersion` that no layer states. */
  readonly defaultVersion: MinorVersion;
}

/** Settings that an object may have too. It wins over inherited ones, and loses to a construct's own. */
export interface NodeChoice {
  readonly nodeSelector: Labels;
  readonly priorityClassName?: string;
}

/** All layers merged and checked against the version. It does not depend on the pods, so many workloads can share it. */
export interface ResolvedPlacement extends NodeChoice {
  readonly version: MinorVersion;

  /** False where `version` is the built-in default. */
  readonly versionStated: boolean;
  readonly tolerations: readonly Toleration[];
  readonly spreads: readonly ResolvedSpread[];
  readonly budget?: ResolvedBudget;

  /** The part that comes from the construct's own props. */
  readonly own: NodeChoice;
}

/** The layers that count, from far to near: `inheritDefaults: false` cuts off all before it. */
export function layersInForce(layers: readonly PlacementLayer[]): readonly PlacementLayer[] {
  return layers.slice(Math.max(0, layers.map((layer) => layer.inheritDefaults).lastIndexOf(false)));
}

function nearest<K extends keyof PlacementLayer>(layers: readonly PlacementLayer[], key: K): PlacementLayer[K] {
  return layers.reduce<PlacementLayer[K]>((value, layer) => layer[key] ?? value, undefined);
}

export function environmentLabelOf(layers: readonly PlacementLayer[]): string {
  return nearest(layersInForce(layers), 'environmentLabel') ?? DEFAULT_ENVIRONMENT_LABEL;
}

function nodeSelectorOf(layer: PlacementLayer, environmentLabel: string, errors: string[]): Labels {
  const { environment, nodeSelector = {} } = layer;
  if (environment === undefined) return nodeSelector;
  const other = labelValue(nodeSelector, environmentLabel);
  if (other !== undefined && other !== environment) {
    refuse(
      errors,
      propOf(layer, 'environment'),
      environment,
      `nodeSelector sets ${environmentLabel} to ${showProp(other)}; remove one of the two`,
    );
  }
  return { ...nodeSelector, [environmentLabel]: environment };
}

/** Merges built-in defaults, `inherited` (from far to near) and a construct's `own` props. The nearest wins, key by key. */
export function resolvePlacement(
  profile: PlacementProfile,
  inherited: readonly PlacementLayer[],
  own: PlacementLayer,
  errors: string[],
): ResolvedPlacement {
  const layers = layersInForce([...inherited, own]);
  const statedVersion = nearest(layers, 'kubernetesVersion');
  const version = statedVersion ?? profile.defaultVersion;
  const environmentLabel = environmentLabelOf(layers);
  const nodeSelectors = layers.map((layer) => nodeSelectorOf(layer, environmentLabel, errors));
  return {
    version,
    versionStated: statedVersion !== undefined,
    nodeSelector: Object.assign({}, ...nodeSelectors),
    priorityClassName: nearest(layers, 'priorityClassName'),
    tolerations: distinctTolerations(layers.flatMap((layer) => layer.extraTolerations ?? [])),
    spreads: resolveSpreads(profile, layers, version, errors),
    budget: resolveBudget(profile.maxUnavailable, layers, version, errors),
    own: { nodeSelector: nodeSelectors[layers.length - 1], priorityClassName: own.priorityClassName },
  };
}
