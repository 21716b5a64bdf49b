import { isDeepStrictEqual } from 'node:util';
import { sameSelector } from './constraints';
import type { PlacementLayer, SpreadSettings } from './layer';
import type { Lock, SpreadName } from './locks';
import { NodeInclusionPolicy, UnhealthyPodEvictionPolicy } from './options';
import { layersInForce } from './resolve';
import { tolerationIdentity } from './tolerations';
import { isEmptySelector, labelValue } from '../kubernetes/selectors';
import type {
  LabelSelector,
  PodDisruptionBudgetSpec,
  PodSpec,
  Toleration,
  TopologySpreadConstraint,
} from '../kubernetes/types';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../kubernetes/well-known';
import { showProp } from '../validation/problems';

/** What the API server takes a constraint's absent field for. */
const CONSTRAINT_DEFAULTS = {
  minDomains: 1,
  nodeAffinityPolicy: NodeInclusionPolicy.HONOR,
  nodeTaintsPolicy: NodeInclusionPolicy.IGNORE,
  matchLabelKeys: [],
};

/** The value that the pods' nodes must have, by the selector or else by every term of the required affinity. */
function requiredNodeLabel({ nodeSelector, affinity }: PodSpec, key: string): string | undefined {
  const terms = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
  const values = terms.map(
    (term) =>
      term.matchExpressions?.find((each) => each.key === key && each.operator === 'In' && each.values?.length === 1)
        ?.values![0],
  );
  return labelValue(nodeSelector ?? {}, key) ?? (new Set(values).size === 1 ? values[0] : undefined);
}

function tolerationBreach(pod: PodSpec, locked: Toleration): string | undefined {
  const same = (pod.tolerations ?? []).filter((each) => tolerationIdentity(each) === tolerationIdentity(locked));
  if (same.length === 0) return 'lacks a toleration';
  const changed = same.find(({ tolerationSeconds }) => (tolerationSeconds ?? undefined) !== locked.tolerationSeconds);
  return changed && `has the toleration ${showProp(changed)}`;
}

function topologyKeyOf(spread: SpreadName, layers: readonly PlacementLayer[]): string {
  if (typeof spread !== 'string') return spread.topologyKey;
  const given = layersInForce(layers).flatMap((layer) => layer[spread]?.topologyKey ?? []);
  return given.at(-1) ?? (spread === 'zoneSpread' ? ZONE_LABEL : HOSTNAME_LABEL);
}

function fieldOf(constraint: TopologySpreadConstraint, key: keyof SpreadSettings): unknown {
  return Reflect.get(constraint, key) ?? Reflect.get(CONSTRAINT_DEFAULTS, key);
}

/** The Prometheus operator fills in the selector where `additionalLabelSelectors` asks for it. */
function countsPods(constraint: TopologySpreadConstraint): boolean {
  const { labelSelector } = constraint;
  return (labelSelector != null && !isEmptySelector(labelSelector)) || 'additionalLabelSelectors' in constraint;
}

function spreadBreach(
  pod: PodSpec,
  topologyKey: string,
  key: keyof SpreadSettings,
  locked: unknown,
): string | undefined {
  const constraints = (pod.topologySpreadConstraints ?? []).filter((each) => each.topologyKey === topologyKey);
  if (key === 'enabled') {
    const isSpread = constraints.length > 0;
    if (locked && isSpread && !constraints.some(countsPods)) {
      return `has no labelSelector in its spread constraint on ${topologyKey}, which so counts no pod`;
    }
    return isSpread === locked ? undefined : `has ${isSpread ? 'a' : 'no'} spread constraint on ${topologyKey}`;
  }
  const holds = (constraint: TopologySpreadConstraint): boolean =>
    key === 'labelSelector'
      ? sameSelector(constraint.labelSelector, locked as LabelSelector)
      : isDeepStrictEqual(fieldOf(constraint, key), locked);
  // The lock on `enabled` reports a missing constraint.
  if (constraints.length === 0 || constraints.some(holds)) return undefined;
  return `has ${key} ${showProp(fieldOf(constraints[0], key))} in its spread constraint on ${topologyKey}`;
}

/** How a pod as it will be written departs from a lock, as a phrase. `layers` are all of its workload's. */
export function podBreach(
  { target, value }: Lock,
  pod: PodSpec,
  layers: readonly PlacementLayer[],
): string | undefined {
  switch (target.part) {
    case 'nodeSelector': {
      const found = requiredNodeLabel(pod, target.key);
      if (found === value) return undefined;
      return found === undefined
        ? `does not select nodes by ${target.key}`
        : `selects nodes with ${target.key}=${found}`;
    }
    case 'priorityClassName':
      if (pod.priorityClassName === value) return undefined;
      return pod.priorityClassName
        ? `has priorityClassName ${showProp(pod.priorityClassName)}`
        : 'has no priorityClassName';
    case 'toleration':
      return tolerationBreach(pod, target.toleration);
    case 'spread':
      return spreadBreach(pod, topologyKeyOf(target.spread, layers), target.key, value);
    default:
      return undefined;
  }
}

/** How a budget's settings depart from a lock, as a phrase. */
export function budgetBreach({ target, value }: Lock, spec: PodDisruptionBudgetSpec): string | undefined {
  if (target.part !== 'budget' || target.key === 'enabled') return undefined;
  if (target.key === 'unhealthyPodEvictionPolicy') {
    const policy = spec.unhealthyPodEvictionPolicy ?? UnhealthyPodEvictionPolicy.IF_HEALTHY_BUDGET;
    return policy === value ? undefined : `has unhealthyPodEvictionPolicy ${showProp(policy)}`;
  }
  const { minAvailable, maxUnavailable } = spec;
  const limit = { ...(minAvailable != null && { minAvailable }), ...(maxUnavailable != null && { maxUnavailable }) };
  return isDeepStrictEqual(limit, value) ? undefined : `has ${showProp(limit)}`;
}
