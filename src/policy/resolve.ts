import { resolveBudget, ResolvedBudget } from './budget';
import { type Failover, resolveFailover } from './failover';
import { PlacementLayer, propOf } from './layer';
import { type ResolvedNodeAffinity, resolveNodeAffinity } from './node-affinity';
import { distinctObjectives, keepsPods, labelKeyOf } from './objectives';
import { type ResolvedSpot, resolveSpot } from './spot';
import { ResolvedSpread, resolveSpreads, SpreadProfile } from './spread';
import { distinctTolerations } from './tolerations';
import type { ObjectiveSpec } from '../kubernetes/objectives';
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

  /** The workload may have just one pod. */
  readonly singlePod?: boolean;

  /** The pods keep no count, as those of a Job or a DaemonSet, or serve nothing. Objectives are not for them. */
  readonly withoutObjectives?: boolean;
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

  /** Those of them whose time is enforced. */
  readonly lockedTolerations: readonly Toleration[];
  readonly failover?: Failover;
  readonly spot?: ResolvedSpot;
  readonly nodeAffinity?: ResolvedNodeAffinity;
  readonly objectives: readonly ObjectiveSpec[];
  readonly spreads: readonly ResolvedSpread[];
  readonly budget?: ResolvedBudget;

  /** The part that comes from the construct's own props. */
  readonly own: NodeChoice;

  /** All that were merged, from far to near. The last is the construct's own. */
  readonly layers: readonly PlacementLayer[];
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

/** The built-in spreads, made hard on each label whose loss the pods must outlive, and on spot nodes' for a mix. */
function hardened(profile: SpreadProfile, objectives: readonly ObjectiveSpec[], spot?: ResolvedSpot): SpreadProfile {
  const keys = objectives
    .filter(keepsPods)
    .flatMap((each) => labelKeyOf(each) ?? [])
    .concat(spot?.spreadKey ?? []);
  if (objectives.length === 0 && spot?.spreadKey === undefined && spot?.preferred === undefined) return profile;
  return {
    ...profile,
    hardZone: profile.hardZone || objectives.some((each) => each.loss === 'zone' && keepsPods(each)),
    hardKeys: keys,
    // Beside the preference for spot nodes, the term would send a pod to each other node that has none.
    withoutHostnameTerm: spot?.preferred !== undefined,
  };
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
  const objectives = profile.withoutObjectives
    ? []
    : distinctObjectives(layers.flatMap((layer) => layer.mustSurvive ?? []));
  const spot = resolveSpot(layers, objectives, { version, singlePod: profile.singlePod }, errors);
  return {
    layers,
    objectives,
    spot,
    version,
    versionStated: statedVersion !== undefined,
    nodeSelector: Object.assign({}, ...nodeSelectors),
    priorityClassName: nearest(layers, 'priorityClassName'),
    nodeAffinity: resolveNodeAffinity(layers, nodeSelectors, spot),
    tolerations: distinctTolerations(
      layers.flatMap((layer) => layer.extraTolerations ?? []).concat(spot?.toleration ?? []),
    ),
    lockedTolerations: layers
      .flatMap((layer) => (layer.enforced && layer.extraTolerations) || [])
      .filter(({ tolerationSeconds }) => tolerationSeconds !== undefined),
    failover: resolveFailover(layers, objectives, errors),
    spreads: resolveSpreads(hardened(profile, objectives, spot), layers, version, errors),
    budget: resolveBudget(profile.maxUnavailable, layers, version, errors),
    own: { nodeSelector: nodeSelectors[layers.length - 1], priorityClassName: own.priorityClassName },
  };
}
