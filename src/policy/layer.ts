import { nodePreference } from './node-queries';
import { objective } from './objectives';
import { NodeInclusionPolicy, NodeProvider, SpotUse, UnhealthyPodEvictionPolicy, WhenUnsatisfiable } from './options';
import { podCount } from './pod-count';
import { labelKey, labels, labelSelector, labelValue, type nodeRequirement, objectName } from './syntax';
import { toleration } from './tolerations';
import type { Exemption } from '../kubernetes/exemptions';
import { MinorVersion, parseVersion } from '../kubernetes/version';
import { enumOf, int32, type PropsOf, propsOf, seconds } from '../validation/props';
import { allOrNothing, flag, listOf, refine, refusal, report, type Shape } from '../validation/shape';
import type { StructOptions } from '../validation/struct';

export const HARD_FIX =
  'it works only on a hard constraint; set whenUnsatisfiable: WhenUnsatisfiable.DO_NOT_SCHEDULE (DoNotSchedule), or remove minDomains';

const inclusionPolicy = enumOf('NodeInclusionPolicy', NodeInclusionPolicy);
const SPREAD_FIELDS = {
  enabled: flag,
  topologyKey: labelKey,
  maxSkew: int32(1),
  whenUnsatisfiable: enumOf('WhenUnsatisfiable', WhenUnsatisfiable),
  minDomains: int32(1),
  nodeAffinityPolicy: inclusionPolicy,
  nodeTaintsPolicy: inclusionPolicy,
  matchLabelKeys: refine(listOf(labelKey), (keys) => [...new Set(keys)]),
  labelSelector,
};

/** `TopologySpreadOptions` as plain data. Only the given keys are present. */
export type SpreadSettings = PropsOf<typeof SPREAD_FIELDS>;

type SelectorShape = typeof labelSelector;

function spread(selector: SelectorShape, options?: StructOptions): Shape<SpreadSettings> {
  return refine(propsOf({ ...SPREAD_FIELDS, labelSelector: selector }, options), (settings, fault) => {
    const { minDomains, ...rest } = settings;
    if (minDomains === undefined || settings.whenUnsatisfiable !== WhenUnsatisfiable.SCHEDULE_ANYWAY) return settings;
    fault(refusal(minDomains, HARD_FIX, 'minDomains'));
    return rest;
  });
}

function extraSpread(selector: SelectorShape): Shape<SpreadSettings[]> {
  const entryShape = spread(selector, { required: ['topologyKey'] });
  return (value, written, gathered) => {
    const seen = new Set<string>();
    const distinctEntry = refine(entryShape, (entry) => {
      if (entry.topologyKey === undefined) return undefined;
      if (seen.has(entry.topologyKey)) {
        throw refusal(entry.topologyKey, 'the list repeats this key; merge its entries into one', 'topologyKey');
      }
      seen.add(entry.topologyKey);
      return entry;
    });
    return listOf(distinctEntry)(value, written, gathered);
  };
}

const disruptionBudget = refine(
  propsOf({
    enabled: flag,
    minAvailable: podCount,
    maxUnavailable: podCount,
    unhealthyPodEvictionPolicy: enumOf('UnhealthyPodEvictionPolicy', UnhealthyPodEvictionPolicy),
  }),
  (budget) => {
    const { minAvailable, maxUnavailable } = budget;
    if (minAvailable === undefined || maxUnavailable === undefined) return budget;
    throw refusal({ minAvailable, maxUnavailable }, 'set minAvailable or maxUnavailable, not both');
  },
);

const spot = refine(
  propsOf({
    use: enumOf('SpotUse', SpotUse),
    provider: enumOf('NodeProvider', NodeProvider),
    label: allOrNothing(propsOf({ key: labelKey, value: labelValue }, { required: ['key', 'value'] })),
  }),
  (settings, fault) => {
    if (settings.provider !== undefined && settings.label !== undefined) {
      fault(refusal(settings.label, 'provider names the label already; remove one of the two', 'label'));
    }
    return settings;
  },
);

const kubernetesVersion: Shape<MinorVersion> = (value, _written, gathered) => {
  const version = typeof value === 'string' ? parseVersion(value) : undefined;
  if (version === undefined) report(refusal(value, 'use a string such as "1.31" or "v1.31.9+k3s1"'), gathered);
  // An unreadable version lacks no field, so that it raises one error and not one for each setting.
  return version ?? Infinity;
};

/** The shapes of `PlacementOptions`, where `selector` reads a spread's `labelSelector`, and `query` a `NodeLabelQuery`. */
export function placementShapes(selector: SelectorShape, query: typeof nodeRequirement) {
  return {
    environment: labelValue,
    environmentLabel: labelKey,
    nodeSelector: labels,
    requireNodes: listOf(query),
    preferNodes: listOf(nodePreference(query)),
    spot,
    mustSurvive: listOf(objective),
    failoverAfter: seconds(0),
    extraTolerations: listOf(toleration),
    zoneSpread: spread(selector),
    hostnameSpread: spread(selector),
    extraSpread: extraSpread(selector),
    priorityClassName: objectName,
    disruptionBudget,
    kubernetesVersion,
    inheritDefaults: flag,
  };
}

/** One level of `PlacementOptions`, checked and copied as plain data. Only the given keys are present. */
export interface PlacementLayer extends PropsOf<ReturnType<typeof placementShapes>> {
  /** Where an inherited layer was set, for errors. */
  readonly origin?: string;

  /** Its objective comes from a workload that needs this one, and `origin` is the chain of needs. */
  readonly passedOn?: boolean;

  /** Nothing nearer may change or remove its keys. */
  readonly enforced?: boolean;
  readonly defaultReplicas?: number;

  /** They take objectives out of the other layers. */
  readonly exemptions?: readonly Exemption[];

  /** The `strategy` and `preStopSleep` of a `Placement.all`, for the workloads that a nearer Placement takes. */
  readonly rollout?: object;

  /** It does not reach these constructs and what is under them, nor workloads with these names. */
  readonly except?: readonly (object | string)[];
}

/** Says where a setting in an error comes from, unless that is the construct's own props. */
export function propOf(layer: PlacementLayer | undefined, prop: string): string {
  return layer?.origin === undefined ? prop : `${prop} (from ${layer.origin})`;
}
