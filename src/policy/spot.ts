import { type PlacementLayer, propOf } from './layer';
import { keepsPods } from './objectives';
import { NodeProvider, SpotUse } from './options';
import { tooNew } from './version-gate';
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

  /** The layer that gives `use`. Undefined where it follows from an objective. */
  readonly layer?: PlacementLayer;
}

export function nameOfUse(use: SpotUse): string {
  return `SpotUse.${use.toUpperCase()}`;
}

/** The provider in force. `layers` go from far to near. */
function providerIn(layers: readonly PlacementLayer[]): SpotProvider | undefined {
  const name = layers.flatMap(({ spot }) => spot?.provider ?? []).at(-1);
  return name && SPOT_PROVIDERS[name];
}

/** The nodes that an enforced layer rules out stay so, whichever provider a nearer one names. */
function offAllSpotNodes(layers: readonly PlacementLayer[]): Requirement[] {
  const requirements = layers.flatMap(({ enforced, spot }, index) =>
    (enforced && spot?.use === SpotUse.NEVER) || index === layers.length - 1
      ? offSpotNodes(providerIn(layers.slice(0, index + 1)))
      : [],
  );
  return [...new Map(requirements.map((each) => [each.key, each])).values()];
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

function checkUse(
  use: SpotUse,
  prop: string,
  provider: SpotProvider | undefined,
  version: MinorVersion,
  errors: string[],
): void {
  const setting = `${prop} is ${nameOfUse(use)}`;
  if (provider === undefined && use !== SpotUse.NEVER && use !== SpotUse.ALLOWED) {
    const choices = Object.keys(NodeProvider).map((name) => `NodeProvider.${name}`);
    errors.push(
      `${setting}: each provider labels spot nodes its own way; set spot.provider to ${choices.join(' or ')}.`,
    );
  }
  if (use !== SpotUse.MIXED) return;
  if (provider !== undefined && provider.capacityKey === undefined) {
    errors.push(
      `${setting}: pods spread only over nodes that have a label, and this provider puts ${provider.label[0]} on spot nodes alone; ` +
        'use SpotUse.NEVER or SpotUse.PREFERRED, or label all node pools and spread over that label with extraSpread.',
    );
  }
  // A spread that counts a rollout's old pods lets all the new ones land on spot nodes.
  if (version < SINCE.spreadMatchLabelKeys) errors.push(tooNew(prop, use, SINCE.spreadMatchLabelKeys, version));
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
  checkUse(given, propOf(layer, 'spot.use'), providerIn(layers), version, errors);
  const use = given === SpotUse.MIXED && singlePod ? SpotUse.NEVER : given;
  return { use, layer, ...spotFields(use, layers) };
}
