import { NodeInclusionPolicy, UnhealthyPodEvictionPolicy, WhenUnsatisfiable } from './options';
import { labelKey, labels, labelSelector, labelValue, objectName } from './syntax';
import { toleration } from './tolerations';
import type { IntOrString } from '../kubernetes/types';
import { MinorVersion, parseVersion } from '../kubernetes/version';
import { isRecord } from '../support/values';
import { enumOf, int32, type PropsOf, propsOf } from '../validation/props';
import { flag, listOf, MAX_INT32, refine, refusal, report, type Shape } from '../validation/shape';
import { type StructOptions } from '../validation/struct';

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

/** A cdk8s-plus `PercentOrAbsolute`. */
export const podCount: Shape<IntOrString> = (given) => {
  if (!isRecord(given) || !('value' in given)) {
    throw refusal(given, 'use PercentOrAbsolute.absolute(n) or PercentOrAbsolute.percent(n)');
  }
  const { value } = given;
  if (typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= MAX_INT32) return value;
  if (typeof value === 'string' && /^(100|\d{1,2})%$/.test(value)) return value;
  throw refusal(value, 'use a whole number from 0, or a whole percentage from 0 to 100');
};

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

const kubernetesVersion: Shape<MinorVersion> = (value, _written, gathered) => {
  const version = typeof value === 'string' ? parseVersion(value) : undefined;
  if (version === undefined) report(refusal(value, 'use a string such as "1.31" or "v1.31.9+k3s1"'), gathered);
  // An unreadable version lacks no field, so that it raises one error and not one for each setting.
  return version ?? Infinity;
};

/** The shapes of `PlacementOptions`, where `selector` reads a spread's `labelSelector`. */
export function placementShapes(selector: SelectorShape) {
  return {
    environment: labelValue,
    environmentLabel: labelKey,
    nodeSelector: labels,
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

/**
 * One level of `PlacementOptions`, checked and copied as plain data. Only the given keys are present.
 * Layers pass between installed copies of the library, so this shape may only grow.
 */
export interface PlacementLayer extends PropsOf<ReturnType<typeof placementShapes>> {
  /** Where an inherited layer was set, for errors. */
  readonly origin?: string;

  /** Nothing nearer may change or remove its keys. */
  readonly enforced?: boolean;
}

/** Says where a setting in an error comes from, unless that is the construct's own props. */
export function propOf(layer: PlacementLayer | undefined, prop: string): string {
  return layer?.origin === undefined ? prop : `${prop} (from ${layer.origin})`;
}
