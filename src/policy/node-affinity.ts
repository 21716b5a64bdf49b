import { type PlacementLayer, propOf } from './layer';
import { type NodePreferenceSettings, requirementsIdentity } from './node-queries';
import type { ResolvedSpot } from './spot';
import { requireNodeLabels } from '../kubernetes/node-affinity';
import { requiredNodeTerms, selectedKeysOf } from '../kubernetes/node-selection';
import { formatSelector, labelValue, meetsRequirement } from '../kubernetes/selectors';
import type { Labels, NodeAffinity, PodSpec, Requirement } from '../kubernetes/types';
import { distinctBy } from '../support/collections';

const SPOT_WEIGHT = 100;

/** What one setting asks of a node. */
export interface NodeDemand {
  readonly requirement: Requirement;

  /** Its name in errors. */
  readonly prop: string;

  /** It is in the construct's own props, or an objective needs it, and so it holds whatever the object says. */
  readonly own: boolean;
}

export interface ResolvedNodeAffinity {
  readonly required: readonly NodeDemand[];
  readonly preferred: readonly NodePreferenceSettings[];
}

/** For each label, the nearest layer that speaks of it wins, by `requireNodes` or by its node selector. */
function demandsOf(layers: readonly PlacementLayer[], selectors: readonly Labels[], spot?: ResolvedSpot): NodeDemand[] {
  const speaksOf = (key: string, index: number): boolean =>
    labelValue(selectors[index], key) !== undefined ||
    (layers[index].requireNodes ?? []).some((other) => other.key === key);
  // What follows from an objective is further out than any layer.
  const inForce = (
    layer: PlacementLayer | undefined,
    prop: string,
    given: readonly Requirement[] = [],
  ): NodeDemand[] => {
    const index = layer === undefined ? -1 : layers.lastIndexOf(layer);
    return given
      .filter(({ key }) => !layers.some((_, other) => other > index && speaksOf(key, other)))
      .map((requirement) => ({ requirement, prop: propOf(layer, prop), own: index === layers.length - 1 }));
  };
  return [
    ...layers.flatMap((layer) => inForce(layer, 'requireNodes', layer.requireNodes)),
    ...inForce(spot?.layer, 'spot', spot?.required),
  ];
}

/** Undefined where no layer asks for any. `selectors` are the node selectors of `layers`, which go from far to near. */
export function resolveNodeAffinity(
  layers: readonly PlacementLayer[],
  selectors: readonly Labels[],
  spot: ResolvedSpot | undefined,
  forObjectives: readonly NodeDemand[],
): ResolvedNodeAffinity | undefined {
  const isStated = layers.some((layer) => layer.requireNodes ?? layer.preferNodes);
  if (!isStated && spot === undefined && forObjectives.length === 0) return undefined;
  const preferences = [
    ...(spot?.preferred ? [{ requirements: [spot.preferred], weight: SPOT_WEIGHT }] : []),
    ...layers.flatMap((layer) => layer.preferNodes ?? []),
  ];
  return {
    required: [...demandsOf(layers, selectors, spot), ...forObjectives],
    preferred: distinctBy(preferences, (each) => requirementsIdentity(each.requirements)),
  };
}

/** Reports a label that no node could have as asked. */
function checkDemands(demands: readonly NodeDemand[], nodeSelector: Labels, errors: string[]): void {
  for (const key of new Set(demands.map(({ requirement }) => requirement.key))) {
    const onKey = demands.filter(({ requirement }) => requirement.key === key);
    const selected = labelValue(nodeSelector, key);
    const listed = onKey.find(({ requirement }) => requirement.operator === 'In')?.requirement.values;
    const fits = (value: string): boolean => onKey.every(({ requirement }) => meetsRequirement(requirement, value));
    if ((selected === undefined ? listed : [selected])?.some(fits) ?? true) continue;
    const asked = [
      ...onKey.map(
        ({ prop, requirement }) => `${prop} asks for ${formatSelector({ matchExpressions: [requirement] })}`,
      ),
      ...(selected === undefined ? [] : [`the node selector for ${key}=${selected}`]),
    ];
    errors.push(`${asked.join(', and ')}: no node can meet them all; remove one.`);
  }
}

/**
 * The node affinity of a pod that has `theirs`, and will have `nodeSelector`. Undefined where it stays as it is.
 * An inherited requirement yields to what the object says of its label.
 */
export function nodeAffinityFor(
  { required, preferred }: ResolvedNodeAffinity,
  theirs: Pick<PodSpec, 'affinity' | 'nodeSelector'>,
  nodeSelector: Labels,
  errors: string[],
): NodeAffinity | undefined {
  const stated = new Set(selectedKeysOf(theirs));
  const demands = required.filter(({ own, requirement }) => own || !stated.has(requirement.key));
  checkDemands(demands, nodeSelector, errors);

  let affinity = theirs.affinity?.nodeAffinity;
  const theirPreferences = affinity?.preferredDuringSchedulingIgnoredDuringExecution ?? [];
  const present = new Set(theirPreferences.map((each) => requirementsIdentity(each?.preference?.matchExpressions)));
  const added = preferred
    .filter(({ requirements }) => !present.has(requirementsIdentity(requirements)))
    .map(({ requirements, weight }) => ({ preference: { matchExpressions: requirements }, weight }));
  if (demands.length + added.length === 0) return undefined;
  if (added.length > 0) {
    affinity = { ...affinity, preferredDuringSchedulingIgnoredDuringExecution: [...theirPreferences, ...added] };
  }
  if (demands.length > 0) {
    affinity = requireNodeLabels(
      affinity,
      demands.map(({ requirement }) => requirement),
    );
  }
  // A copy that shares nothing, because the YAML writer turns an object that appears twice into an alias.
  return JSON.parse(JSON.stringify(affinity));
}

/** Whether every node that a pod may use meets a requirement. */
export function guarantees(pod: PodSpec, wanted: Requirement): boolean {
  const selected = labelValue(pod.nodeSelector, wanted.key);
  if (selected !== undefined) return meetsRequirement(wanted, selected);
  const implies = (each: Requirement): boolean =>
    each.key === wanted.key &&
    (each.operator === 'In'
      ? (each.values ?? []).every((value) => meetsRequirement(wanted, value))
      : requirementsIdentity([each]) === requirementsIdentity([wanted]));
  const terms = requiredNodeTerms(pod) ?? [];
  return terms.length > 0 && terms.every((term) => term.matchExpressions?.some(implies));
}

export function prefers({ affinity }: PodSpec, requirements: readonly Requirement[], weight = SPOT_WEIGHT): boolean {
  return (affinity?.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? []).some(
    (each) =>
      each.weight === weight &&
      requirementsIdentity(each.preference?.matchExpressions) === requirementsIdentity(requirements),
  );
}
