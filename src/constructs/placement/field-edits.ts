import { applyEdits, FieldWrite, readField } from './edits';
import type { PlacementTarget } from './workloads';
import type { Layout, Path, Siblings } from '../../kinds';
import { valueAt } from '../../kinds/layout';
import { requireNodeLabels } from '../../kubernetes/node-affinity';
import { selectedKeysOf } from '../../kubernetes/node-selection';
import { isEmptySelector } from '../../kubernetes/selectors';
import { PREFERRED, REQUIRED } from '../../kubernetes/terms';
import type {
  Affinity,
  KubeObject,
  LabelSelector,
  Labels,
  NodeAffinity,
  NodeSelectorTerm,
  PodAffinity,
  WeightedPodAffinityTerm,
} from '../../kubernetes/types';
import type { SpreadPods } from '../../policy/constraints';
import { WhenUnsatisfiable } from '../../policy/options';
import { PlacementFields, placementFields } from '../../policy/pod-fields';
import type { ResolvedPlacement } from '../../policy/resolve';
import { isMapping } from '../../support/values';
import { refuse } from '../../validation/problems';
import { changesWhenRead, withoutRepeats } from '../cdk8s/spread';

const PLAIN_FIELDS = ['nodeSelector', 'priorityClassName', 'tolerations', 'topologySpreadConstraints'] as const;

function readFields(object: KubeObject, layout: Layout, errors: string[]): PlacementFields {
  const preferred = readField<WeightedPodAffinityTerm[]>(
    object,
    layout.podAntiAffinity && [...layout.podAntiAffinity, PREFERRED],
    'a list of maps',
    errors,
  );
  return {
    nodeSelector: readField(object, layout.nodeSelector, 'a map', errors),
    priorityClassName: readField(object, layout.priorityClassName, 'a string', errors),
    tolerations: readField(object, layout.tolerations, 'a list of maps', errors),
    topologySpreadConstraints: readField(object, layout.topologySpreadConstraints, 'a list of maps', errors),
    affinity: preferred && { podAntiAffinity: { [PREFERRED]: preferred } },
  };
}

export function readNodeAffinity(object: object, path: Path | undefined, errors: string[]): NodeAffinity | undefined {
  const before = errors.length;
  const affinity = readField<NodeAffinity>(object, path, 'a map', errors);
  if (path === undefined || affinity === undefined) return undefined;
  const preferred = readField<NodeAffinity[typeof PREFERRED]>(object, [...path, PREFERRED], 'a list of maps', errors);
  const terms = readField<NodeSelectorTerm[]>(
    object,
    [...path, REQUIRED, 'nodeSelectorTerms'],
    'a list of maps',
    errors,
  );
  for (const term of [...(terms ?? []), ...(preferred ?? []).map(({ preference }) => preference ?? {})]) {
    if (
      term.matchExpressions != null &&
      !(Array.isArray(term.matchExpressions) && term.matchExpressions.every(isMapping))
    ) {
      refuse(errors, `matchExpressions in ${path.join('.')}`, term.matchExpressions, 'use a list of maps');
    }
  }
  if (errors.length > before) return undefined;
  return { ...(preferred && { [PREFERRED]: preferred }), ...(terms && { [REQUIRED]: { nodeSelectorTerms: terms } }) };
}

function isUsable(selector: LabelSelector): boolean {
  const faults: string[] = [];
  readField(selector, ['matchLabels'], 'a map', faults);
  readField(selector, ['matchExpressions'], 'a list of maps', faults);
  return faults.length === 0 && !isEmptySelector(selector);
}

/** Undefined for pods that do not spread. */
function spreadPodsOf({ pods, target }: PlacementTarget, errors: string[]): SpreadPods | undefined {
  if (target.unscalable) return undefined;
  const { selector, controller, revisionLabel, partitionLabel } = pods;
  if (!isUsable(selector)) {
    const fix =
      'an empty selector matches every pod of the namespace; give it a map of matchLabels or a list of matchExpressions';
    return refuse(errors, target.layout.selector?.join('.') ?? 'the selector', selector, fix);
  }
  // Without surge the revision would only hide the members from each other.
  return { selector, revisionLabel: partitionLabel ?? (controller === 'Deployment' ? revisionLabel : undefined) };
}

/** For a kind without a nodeSelector. As there, an inherited entry yields to what the object says of its key. */
function selectorAsAffinity(
  object: KubeObject,
  path: Path,
  selector: Labels,
  own: Labels,
  errors: string[],
): FieldWrite[] {
  const affinity = readField<NodeAffinity>(object, path, 'a map', errors);
  const terms = affinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
  const stated = new Set(Array.isArray(terms) ? selectedKeysOf({ affinity: { nodeAffinity: affinity } }) : []);
  const requirements = Object.entries(selector)
    .filter(([key]) => Object.hasOwn(own, key) || !stated.has(key))
    .map(([key, value]) => ({ key, operator: 'In', values: [value] }));
  // Each term gets a copy, because the YAML writer turns an object that appears twice into an alias.
  return requirements.length === 0
    ? []
    : [{ path, value: JSON.parse(JSON.stringify(requireNodeLabels(affinity, requirements))) }];
}

/**
 * A hard constraint lets a pod that its selector does not match into a zone that is one ahead.
 * Such a Job would bind the volume where its member may not run, so it is steered as under a soft constraint.
 */
function withZoneTerm(
  affinity: Affinity | undefined,
  placement: ResolvedPlacement,
  pods: SpreadPods,
): Affinity | undefined {
  const spreads = placement.spreads
    .filter(({ role, whenUnsatisfiable }) => role === 'zone' && whenUnsatisfiable === WhenUnsatisfiable.DO_NOT_SCHEDULE)
    .map((spread) => ({ ...spread, whenUnsatisfiable: WhenUnsatisfiable.SCHEDULE_ANYWAY }));
  return placementFields({ ...placement, spreads }, { affinity }, pods, []).affinity ?? affinity;
}

/** Anti-affinity can stand in for the two default constraints, and for no other. */
function needsConstraints({ spreads }: ResolvedPlacement): boolean {
  return spreads.some(
    ({ role, own, whenUnsatisfiable }) =>
      role === 'extra' || own || whenUnsatisfiable === WhenUnsatisfiable.DO_NOT_SCHEDULE,
  );
}

function noPlaceFor(field: string): string {
  return `its kind has no place for ${field}: add one to fieldPaths in customKinds, or remove the setting.`;
}

/** The edits that place a workload, with paths from its own root. */
export function fieldEdits(
  workload: PlacementTarget,
  placement: ResolvedPlacement,
  siblings: Siblings,
  errors: string[],
): FieldWrite[] {
  const { entry, target } = workload;
  const { layout } = target;
  const implied = structuredClone(target.impliedValues?.(entry.json, siblings) ?? []);
  const object = applyEdits(entry.json, implied);
  if (layout.podSpec !== undefined && valueAt(object, layout.podSpec) === undefined) {
    refuse(
      errors,
      layout.podSpec.join('.'),
      undefined,
      'there is no pod spec to place; add one, or give its path in customKinds',
    );
    return [];
  }

  const theirs = readFields(object, layout, errors);
  const pods = spreadPodsOf(workload, errors);
  const theirNodes = placement.nodeAffinity && readNodeAffinity(object, layout.nodeAffinity, errors);
  const given = theirNodes ? { ...theirs, affinity: { ...theirs.affinity, nodeAffinity: theirNodes } } : theirs;
  const fields = placementFields(placement, given, pods, errors);
  const edits: FieldWrite[] = [];
  const nodeAffinity = fields.affinity?.nodeAffinity;
  if (nodeAffinity !== undefined && nodeAffinity !== theirNodes) {
    if (layout.nodeAffinity !== undefined) edits.push({ path: layout.nodeAffinity, value: nodeAffinity });
    else errors.push(noPlaceFor('affinity'));
  }
  for (const field of PLAIN_FIELDS) {
    const path = layout[field];
    const value = fields[field];
    if (value === undefined) continue;
    if (path !== undefined) {
      edits.push({ path, value });
    } else if (field === 'nodeSelector' && layout.nodeAffinity !== undefined) {
      const edited = applyEdits(object, edits);
      edits.push(
        ...selectorAsAffinity(edited, layout.nodeAffinity, value as Labels, placement.own.nodeSelector, errors),
      );
    } else if (field !== 'topologySpreadConstraints' || needsConstraints(placement)) {
      errors.push(noPlaceFor(field));
    }
  }

  const merged = fields.affinity ?? theirs.affinity;
  const affinity = pods && target.jobPicksZone ? withZoneTerm(merged, placement, pods) : merged;
  const read = readField<PodAffinity>(object, layout.podAntiAffinity, 'a map', errors);
  const written = read && changesWhenRead(entry.holder) ? withoutRepeats(read) : read;
  // Written back even when unchanged, so that such repeats do not reach the output.
  if (layout.podAntiAffinity !== undefined && (affinity?.podAntiAffinity ?? written) !== undefined) {
    edits.push({ path: layout.podAntiAffinity, value: { ...written, ...affinity?.podAntiAffinity } });
  }
  return edits.length === 0 ? [] : [...implied, ...edits];
}
