import { NodeInclusionPolicy, UnhealthyPodEvictionPolicy, WhenUnsatisfiable } from './options';
import { labelKey, labels, labelSelector, labelValue, objectName } from './syntax';
import { toleration } from './tolerations';
import type { IntOrString } from '../kubernetes/types';
import { MinorVersion, parseVersion } from '../kubernetes/version';
import {
  flag,
  isRecord,
  listOf,
  MAX_INT32,
  oneOf,
  Reader,
  refine,
  refuse,
  struct,
  StructOf,
  StructRules,
  wholeNumber,
} from '../validation/readers';

export const HARD_FIX =
  'it works only on a hard constraint; set whenUnsatisfiable: WhenUnsatisfiable.DO_NOT_SCHEDULE (DoNotSchedule), or remove minDomains';

const inclusionPolicy = oneOf('NodeInclusionPolicy', NodeInclusionPolicy);
const SPREAD_FIELDS = {
  enabled: flag,
  topologyKey: labelKey,
  maxSkew: wholeNumber(1),
  whenUnsatisfiable: oneOf('WhenUnsatisfiable', WhenUnsatisfiable),
  minDomains: wholeNumber(1),
  nodeAffinityPolicy: inclusionPolicy,
  nodeTaintsPolicy: inclusionPolicy,
  matchLabelKeys: refine(listOf(labelKey), (keys) => [...new Set(keys)]),
  labelSelector,
};

/** `TopologySpreadOptions` as plain data. Only the given keys are present. */
export type SpreadSettings = StructOf<typeof SPREAD_FIELDS>;

function spread(rules?: StructRules): Reader<SpreadSettings> {
  return refine(struct(SPREAD_FIELDS, rules), (settings, prop, errors) => {
    const { minDomains, ...rest } = settings;
    if (minDomains === undefined || settings.whenUnsatisfiable !== WhenUnsatisfiable.SCHEDULE_ANYWAY) return settings;
    refuse(errors, `${prop}.minDomains`, minDomains, HARD_FIX);
    return rest;
  });
}

const extraSpreadEntry = spread({ required: ['topologyKey'] });

const extraSpread: Reader<SpreadSettings[]> = (value, listProp, listErrors) => {
  const seen = new Set<string>();
  return listOf(
    refine(extraSpreadEntry, (entry, prop, errors) => {
      if (entry.topologyKey === undefined) return undefined;
      if (seen.has(entry.topologyKey)) {
        return refuse(
          errors,
          `${prop}.topologyKey`,
          entry.topologyKey,
          'the list repeats this key; merge its entries into one',
        );
      }
      seen.add(entry.topologyKey);
      return entry;
    }),
  )(value, listProp, listErrors);
};

/** A cdk8s-plus `PercentOrAbsolute`. */
export const podCount: Reader<IntOrString> = (given, prop, errors) => {
  if (!isRecord(given) || !('value' in given)) {
    return refuse(errors, prop, given, 'use PercentOrAbsolute.absolute(n) or PercentOrAbsolute.percent(n)');
  }
  const { value } = given;
  if (typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= MAX_INT32) return value;
  if (typeof value === 'string' && /^(100|\d{1,2})%$/.test(value)) return value;
  return refuse(errors, prop, value, 'use a whole number from 0, or a whole percentage from 0 to 100');
};

const disruptionBudget = refine(
  struct({
    enabled: flag,
    minAvailable: podCount,
    maxUnavailable: podCount,
    unhealthyPodEvictionPolicy: oneOf('UnhealthyPodEvictionPolicy', UnhealthyPodEvictionPolicy),
  }),
  (budget, prop, errors) => {
    const { minAvailable, maxUnavailable } = budget;
    if (minAvailable === undefined || maxUnavailable === undefined) return budget;
    return refuse(errors, prop, { minAvailable, maxUnavailable }, 'set minAvailable or maxUnavailable, not both');
  },
);

const kubernetesVersion: Reader<MinorVersion> = (value, prop, errors) => {
  const version = typeof value === 'string' ? parseVersion(value) : undefined;
  if (version === undefined) refuse(errors, prop, value, 'use a string such as "1.31" or "v1.31.9+k3s1"');
  // An unreadable version lacks no field, so that it raises one error and not one for each setting.
  return version ?? Infinity;
};

/** The readers of `PlacementOptions`. A construct spreads them into a `struct` beside the readers of its other props. */
export const PLACEMENT_FIELDS = {
  environment: labelValue,
  environmentLabel: labelKey,
  nodeSelector: labels,
  extraTolerations: listOf(toleration),
  zoneSpread: spread(),
  hostnameSpread: spread(),
  extraSpread,
  priorityClassName: objectName,
  disruptionBudget,
  kubernetesVersion,
  inheritDefaults: flag,
};

/**
 * One level of `PlacementOptions`, checked and copied as plain data. Only the given keys are present.
 * Layers pass between installed copies of the library, so this shape may only grow.
 */
export interface PlacementLayer extends StructOf<typeof PLACEMENT_FIELDS> {
  /** Where an inherited layer was set, for errors. */
  readonly origin?: string;
}

/** Says where a setting in an error comes from, unless that is the construct's own props. */
export function propOf(layer: PlacementLayer | undefined, prop: string): string {
  return layer?.origin === undefined ? prop : `${prop} (from ${layer.origin})`;
}
