import type { IConstruct } from 'constructs';
import { borrowerOf } from './borrowers';
import type { KindInfo } from '../kinds';
import { synthesisOf } from './cdk8s/synthesis';
import { type Exemption, exemptionFor } from '../kubernetes/exemptions';
import type { PlacementLayer } from '../policy/layer';
import { cached } from '../support/collections';
import { recordStatedFacts } from '../support/origin';
import { sharedKey } from '../support/shared-keys';

const LAYERS = sharedKey('placement-defaults');
const OWN_PLACEMENT = sharedKey('own-placement');

/** The `PlacementDefaults` set on one scope, the earliest first. */
export function layersOn(scope: IConstruct): readonly PlacementLayer[] {
  return Reflect.get(scope, LAYERS) ?? [];
}

export function addLayer(scope: IConstruct, layer: PlacementLayer): void {
  synthesisOf(scope);
  Object.defineProperty(scope, LAYERS, { value: [...layersOn(scope), layer], configurable: true });
  recordStatedFacts(scope, { kubernetesVersion: layer.kubernetesVersion });
}

/** `name` is that of the construct's workload. */
export function isExcepted({ except }: PlacementLayer, construct: IConstruct, name: string | undefined): boolean {
  return except?.some((each) => each === name || construct.node.scopes.includes(each as IConstruct)) ?? false;
}

/** The `PlacementDefaults` that reach a construct, its own included, from far to near. `name` is that of its workload. */
export function statedLayers(construct: IConstruct, name?: string): PlacementLayer[] {
  return construct.node.scopes.flatMap(layersOn).filter((layer) => !isExcepted(layer, construct, name));
}

/** Those of `PlacementDefaults.exempt` that reach a construct, or the Rollout that takes its template, the nearest first. */
export function exemptionsOf(construct: IConstruct): Exemption[] {
  const scopes = new Set([...construct.node.scopes, ...(borrowerOf(construct)?.holder.node.scopes ?? [])]);
  return [...scopes]
    .flatMap(layersOn)
    .reverse()
    .flatMap((layer) => layer.exemptions ?? []);
}

/** Workloads that are freed alike get the same copy, and so can share what is worked out from it. */
const freedLayers = new WeakMap<PlacementLayer, Map<string, PlacementLayer>>();

/** A layer without the objectives that the exemptions cover. */
export function freed(layer: PlacementLayer, exemptions: readonly Exemption[]): PlacementLayer {
  const mustSurvive = layer.mustSurvive?.filter(({ loss }) => exemptionFor(loss, exemptions) === undefined);
  if (mustSurvive?.length === layer.mustSurvive?.length) return layer;
  const copies = cached(freedLayers, layer, () => new Map());
  return cached(copies, JSON.stringify(mustSurvive), () => ({ ...layer, mustSurvive }));
}

/** `statedLayers`, without the objectives that the construct is exempt from. */
export function inheritedLayers(construct: IConstruct, name?: string): PlacementLayer[] {
  const layers = statedLayers(construct, name);
  if (!layers.some((layer) => layer.mustSurvive)) return layers;
  const exemptions = exemptionsOf(construct);
  return layers.map((layer) => freed(layer, exemptions));
}

/** What a construct's own props say, for an enforced policy to judge. */
export interface OwnPlacement {
  readonly layer: PlacementLayer;
  readonly customKinds?: readonly KindInfo[];

  /** Has a Placement take its workloads, once in each synth. */
  readonly take?: () => unknown;

  /** It comes of `Placement.all`. */
  readonly blanket?: boolean;

  /** The options that mean nothing for its pods, so that a lock on them does not bind it. */
  readonly exemptFrom?: readonly string[];

  /** The construct that has the budget for its pods, where that is another. */
  readonly budgetOwner?: IConstruct;
}

export function recordOwnPlacement(construct: IConstruct, own: OwnPlacement): void {
  Object.defineProperty(construct, OWN_PLACEMENT, { value: own });
  recordStatedFacts(construct, { kubernetesVersion: own.layer.kubernetesVersion, customKinds: own.customKinds });
}

/** Undefined for a construct that places no pods. */
export function ownPlacementOf(construct: IConstruct): OwnPlacement | undefined {
  return Reflect.get(construct, OWN_PLACEMENT);
}
