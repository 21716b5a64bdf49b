import { resolveBudget, ResolvedBudget } from './budget';
import { dutiesOf, type Duty, keysToSpreadOver, nodesToAvoid, type WorkloadNature } from './duties';
import { type Failover, resolveFailover } from './failover';
import { PlacementLayer, propOf } from './layer';
import { type ResolvedNodeAffinity, resolveNodeAffinity } from './node-affinity';
import { distinctObjectives } from './objectives';
import { type ResolvedSpot, resolveSpot, spotNodesIn } from './spot';
import { builtInKeyOf, ResolvedSpread, resolveSpreads, SpreadProfile } from './spread';
import { tolerationIdentity } from './tolerations';
import { requireNodeLabels } from '../kubernetes/node-affinity';
import { requiredNodeLabels } from '../kubernetes/node-selection';
import type { ObjectiveSpec } from '../kubernetes/objectives';
import { labelValue } from '../kubernetes/selectors';
import type { IntOrString, Labels, Toleration } from '../kubernetes/types';
import type { MinorVersion } from '../kubernetes/version';
import { distinctBy } from '../support/collections';
import { refuse, showProp } from '../validation/problems';

const DEFAULT_ENVIRONMENT_LABEL = 'node.kubernetes.io/environment';

/** The built-in defaults that differ between kinds of workload, and between packages. */
export interface PlacementProfile extends SpreadProfile, Pick<WorkloadNature, 'singlePod' | 'stateful' | 'placed'> {
  /** Of the default budget. */
  readonly maxUnavailable: IntOrString;

  /** Stands in for a `kubernetesVersion` that no layer states. */
  readonly defaultVersion: MinorVersion;

  /** The labels of which the pods themselves require one value. */
  readonly nodeLabels?: Labels;

  /** The objectives of workloads that need this one. `inheritDefaults: false` does not cut them off. */
  readonly passedOn?: readonly PlacementLayer[];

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

  /** `spot.label`, as `KEY=VALUE`. The check must be told of it. */
  readonly spotLabel?: string;
  readonly nodeAffinity?: ResolvedNodeAffinity;
  readonly duties: readonly Duty[];

  /** Those of the duties, each once. */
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

/** A construct's own props win over the pods' labels, and those over inherited ones. */
function natureOf(
  profile: PlacementProfile,
  layers: readonly PlacementLayer[],
  nodeSelectors: readonly Labels[],
): WorkloadNature {
  const pins = layers.map(({ requireNodes = [] }, index) =>
    requiredNodeLabels({
      nodeSelector: nodeSelectors[index],
      affinity: { nodeAffinity: requireNodeLabels(undefined, requireNodes) },
    }),
  );
  const pinned: Labels = Object.assign({}, ...pins.slice(0, -1), profile.nodeLabels, pins.at(-1));
  return { ...profile, zoneKey: builtInKeyOf('zoneSpread', layers), pinnedTo: (key) => labelValue(pinned, key) };
}

/** Merges built-in defaults, `inherited` (from far to near) and a construct's `own` props. The nearest wins, key by key. */
export function resolvePlacement(
  profile: PlacementProfile,
  inherited: readonly PlacementLayer[],
  own: PlacementLayer,
  errors: string[],
): ResolvedPlacement {
  const layers = [...(profile.passedOn ?? []), ...layersInForce([...inherited, own])];
  const statedVersion = nearest(layers, 'kubernetesVersion');
  const version = statedVersion ?? profile.defaultVersion;
  const environmentLabel = environmentLabelOf(layers);
  const nodeSelectors = layers.map((layer) => nodeSelectorOf(layer, environmentLabel, errors));
  const { hardZone, hardHostname } = profile;
  const hasObjectives = !profile.withoutObjectives && layers.some((layer) => layer.mustSurvive?.length);
  const nature = hasObjectives ? natureOf(profile, layers, nodeSelectors) : undefined;
  const duties = nature ? dutiesOf(layers, nature) : [];
  const builtFor = duties.map((duty) => duty.builtFor);
  const spot = resolveSpot(layers, builtFor, { version, singlePod: profile.singlePod }, errors);
  const { label } = spotNodesIn(layers);
  const hardKeys = (nature ? keysToSpreadOver(duties, nature.zoneKey) : []).concat(spot?.spreadKey ?? []);
  const avoided = nature ? nodesToAvoid(duties, nature, hardZone ? [...hardKeys, nature.zoneKey] : hardKeys) : [];
  const tolerations = layers.flatMap((layer) => layer.extraTolerations ?? []).concat(spot?.toleration ?? []);
  // Beside the preference for spot nodes, the hostname term would send a pod to each other node that has none.
  const withoutHostnameTerm = spot?.preferred !== undefined;
  return {
    layers,
    duties,
    objectives: distinctObjectives(duties.map(({ objective }) => objective)),
    spot,
    spotLabel: label && `${label.key}=${label.value}`,
    version,
    versionStated: statedVersion !== undefined,
    nodeSelector: Object.assign({}, ...nodeSelectors),
    priorityClassName: nearest(layers, 'priorityClassName'),
    nodeAffinity: resolveNodeAffinity(layers, nodeSelectors, spot, avoided),
    tolerations: distinctBy(tolerations, tolerationIdentity),
    lockedTolerations: layers
      .flatMap((layer) => (layer.enforced && layer.extraTolerations) || [])
      .filter(({ tolerationSeconds }) => tolerationSeconds !== undefined),
    failover: resolveFailover(layers, builtFor, errors),
    spreads: resolveSpreads({ hardZone, hardHostname, hardKeys, withoutHostnameTerm }, layers, version, errors),
    budget: resolveBudget(profile.maxUnavailable, layers, version, errors),
    own: { nodeSelector: nodeSelectors[layers.length - 1], priorityClassName: own.priorityClassName },
  };
}
