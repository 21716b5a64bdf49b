import { type PlacementLayer, propOf } from './layer';
import { requirementsIdentity } from './node-queries';
import { keepsPods } from './objectives';
import { NodeProvider, SpotUse } from './options';
import { checkSince } from './version-gate';
import type { ObjectiveSpec } from '../kubernetes/objectives';
import {
  offSpotNodes,
  onSpotNodes,
  SPOT_PROVIDERS,
  type SpotProvider,
  spotTaintOf,
} from '../kubernetes/spot-providers';
import type { Requirement, Toleration } from '../kubernetes/types';
import { type MinorVersion, SINCE } from '../kubernetes/version';
import { distinctBy } from '../support/collections';

/** What a use of spot nodes asks of a pod. */
export interface SpotFields {
  readonly required?: readonly Requirement[];
  readonly preferred?: Requirement;
  readonly toleration?: Toleration;

  /** The label over which the pods must spread evenly. */
  readonly spreadKey?: string;
}

export interface ResolvedSpot extends SpotFields {
  readonly use: SpotUse;
  readonly provider?: SpotProvider;

  /** The layer that gives `use`. Undefined where it follows from an objective. */
  readonly layer?: PlacementLayer;
}

export function nameOfUse(use: SpotUse): string {
  return `SpotUse.${use.toUpperCase()}`;
}

/** The nearest setting that says which nodes are spot nodes. `layers` go from far to near. */
export function spotNodesIn(layers: readonly PlacementLayer[]): NonNullable<PlacementLayer['spot']> {
  const { provider, label } = layers.filter(({ spot }) => spot?.provider ?? spot?.label).at(-1)?.spot ?? {};
  return { provider, label };
}

/** The provider in force, or one that stands for `spot.label`. `layers` go from far to near. */
function providerIn(layers: readonly PlacementLayer[]): SpotProvider | undefined {
  const { provider, label } = spotNodesIn(layers);
  if (label !== undefined) return { label: [label.key!, label.value!], capacityKey: label.key! };
  return provider && SPOT_PROVIDERS[provider];
}

/** The nodes that an enforced layer rules out stay so, whichever provider a nearer one names. */
function offAllSpotNodes(layers: readonly PlacementLayer[]): Requirement[] {
  const requirements = layers.flatMap(({ enforced, spot }, index) => {
    const binds = (enforced && spot?.use === SpotUse.NEVER) || index === layers.length - 1;
    const provider = binds && providerIn(layers.slice(0, index + 1));
    return provider ? offSpotNodes(provider) : [];
  });
  return distinctBy(requirements, (each) => requirementsIdentity([each]));
}

/** `layers` are those in force, from far to near. */
export function spotFields(use: SpotUse, layers: readonly PlacementLayer[]): SpotFields {
  if (use === SpotUse.NEVER) return { required: offAllSpotNodes(layers) };
  const provider = providerIn(layers);
  if (provider === undefined) return {};
  const taint = spotTaintOf(provider);
  return {
    toleration: taint && { effect: taint.effect, key: taint.key, operator: 'Equal', value: taint.value },
    ...(use === SpotUse.PREFERRED && { preferred: onSpotNodes(provider) }),
    ...(use === SpotUse.MIXED && { spreadKey: provider.capacityKey }),
    ...(use === SpotUse.ONLY && { required: [onSpotNodes(provider)] }),
  };
}

/** An affinity on another vendor's label is no harmless guess: EKS Auto Mode then starts no node, and Autopilot refuses the pod. */
function needsProvider(cause: string): string {
  const choices = Object.keys(NodeProvider).map((name) => `NodeProvider.${name}`);
  return (
    `${cause}: each provider labels spot nodes its own way; set spot.provider to ${choices.join(' or ')}, ` +
    'or give their label in spot.label.'
  );
}

function checkMix(prop: string, layers: readonly PlacementLayer[], version: MinorVersion, errors: string[]): void {
  const provider = providerIn(layers);
  const isOwnLabel = provider !== undefined && !Object.values<SpotProvider>(SPOT_PROVIDERS).includes(provider);
  const spreadKeys = layers.flatMap(({ extraSpread = [] }) => extraSpread).map(({ topologyKey }) => topologyKey);
  if (isOwnLabel && !spreadKeys.includes(provider.capacityKey)) {
    errors.push(
      `${prop} is ${nameOfUse(SpotUse.MIXED)}: pods spread only over nodes that have the label ${provider.capacityKey}, ` +
        'so all would run on spot nodes if the others lack it; use SpotUse.NEVER or, if every node has that label, ' +
        `say so with extraSpread: [{ topologyKey: '${provider.capacityKey}' }].`,
    );
  }
  // A spread that counts a rollout's old pods lets all the new ones land on spot nodes.
  checkSince(errors, prop, SpotUse.MIXED, SINCE.spreadMatchLabelKeys, version);
}

/** Undefined where nothing speaks of spot nodes. `layers` go from far to near. */
export function resolveSpot(
  layers: readonly PlacementLayer[],
  objectives: readonly ObjectiveSpec[],
  { version, singlePod }: { readonly version: MinorVersion; readonly singlePod?: boolean },
  errors: string[],
): ResolvedSpot | undefined {
  const layer = layers.filter(({ spot }) => spot?.use !== undefined).at(-1);
  const mustOutliveThem = objectives.some((each) => each.loss === 'spot' && keepsPods(each));
  const given = layer?.spot!.use ?? (mustOutliveThem ? SpotUse.NEVER : undefined);
  if (given === undefined) return undefined;
  const prop = propOf(layer, 'spot.use');
  if (providerIn(layers) === undefined && given !== SpotUse.ALLOWED) {
    const cause = layer ? `${prop} is ${nameOfUse(given)}` : 'Its pods must stay off spot nodes to survive Loss.SPOT';
    errors.push(needsProvider(cause));
  }
  if (given === SpotUse.MIXED) checkMix(prop, layers, version, errors);
  const use = given === SpotUse.MIXED && singlePod ? SpotUse.NEVER : given;
  return { use, layer, provider: providerIn(layers), ...spotFields(use, layers) };
}
