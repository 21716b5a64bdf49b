import { ZoneRollout } from './props';
import type { Labels } from '../../kubernetes/types';
import { labelValue, selectorLabels } from '../../policy/syntax';
import { isRecord } from '../../support/values';
import { refuse } from '../../validation/problems';
import { enumOf, int32, propsOf, readProp, refused } from '../../validation/props';
import { checked, listOf, refusal, type Shape, when } from '../../validation/shape';
import { closestProp } from '../../validation/spelling';

/** The props of a zonal construct, parted into its own and those that each zone's workload checks. */
export interface ZonalSettings {
  readonly zones: readonly string[];
  readonly replicasPerZone?: number;
  readonly zoneVariable: string;
  readonly rollout?: ZoneRollout;
  readonly name?: string;
  readonly namespace?: string;
  readonly selectorLabels?: Labels;
  readonly subclassed: boolean;
  readonly workloadProps: Readonly<Record<string, any>>;
}

/** Stands in for zones that were refused, so that the rest of the program can run. */
const REFUSED_ZONES = ['refused'];

/** A zone as a part of a name. */
export function suffixOf(zone: string): string {
  return zone.toLowerCase().replace(/[^a-z0-9]/g, '-');
}

const zones: Shape<string[]> = (value, written, gathered) => {
  if (!Array.isArray(value) || value.length === 0) {
    throw refusal(value, "use an array of at least one zone, such as ['eu-west-1a', 'eu-west-1b', 'eu-west-1c']");
  }
  const seen = new Set<string>();
  const zone = checked(labelValue, (name) => {
    if (name === '') throw refusal(name, 'name a zone');
    if (seen.has(suffixOf(name))) throw refusal(name, 'an earlier zone gives the same name; list each zone once');
    seen.add(suffixOf(name));
  });
  return listOf(zone)(value, written, gathered);
};

const FIELDS = {
  zones,
  replicasPerZone: int32(0),
  zoneVariable: when<string>(
    (value) => typeof value === 'string' && /^[A-Za-z_]\w*$/.test(value),
    'use letters, digits and "_", such as AVAILABILITY_ZONE',
  ),
  rollout: enumOf('ZoneRollout', ZoneRollout),
  replicas: refused('each zone has a workload of its own; set replicasPerZone instead'),
};

/** A slip for one of these is reported here too. */
function isOurs(prop: string): boolean {
  return closestProp(prop, Object.keys(FIELDS), true) !== undefined;
}

/** What each zone's workload makes of its props is left to it. */
export function readSettings(
  props: unknown,
  required: readonly string[],
  subclassed: boolean,
  errors: string[],
): ZonalSettings {
  const given = isRecord(props) ? props : {};
  const own = Object.fromEntries(Object.entries(given).filter(([key]) => isOurs(key)));
  const shape = propsOf(FIELDS, { required, closed: !subclassed });
  const read = readProp(shape, isRecord(props) ? own : (props ?? {}), '', errors) ?? {};
  const { topologyKey: _key, ...spread } = isRecord(given.zoneSpread) ? given.zoneSpread : { topologyKey: undefined };
  if (Object.values(spread).some((value) => value != null)) {
    refuse(
      errors,
      'zoneSpread',
      spread,
      "each zone's pods are pinned to it; keep only topologyKey, the label of the zones",
    );
  }
  const { name, namespace } = isRecord(given.metadata) ? given.metadata : ({} as Record<string, unknown>);
  if (name != null && typeof name !== 'string') {
    refuse(errors, 'metadata.name', name, "use a string, which starts each zone's name");
  }
  return {
    zones: read.zones?.length ? read.zones : REFUSED_ZONES,
    replicasPerZone: read.replicasPerZone,
    zoneVariable: read.zoneVariable ?? 'ZONE',
    rollout: read.rollout,
    name: typeof name === 'string' ? name : undefined,
    namespace: (namespace ?? undefined) as string | undefined,
    selectorLabels:
      given.selectorLabels == null
        ? undefined
        : readProp(selectorLabels, given.selectorLabels, 'selectorLabels', errors),
    subclassed,
    workloadProps: Object.fromEntries(Object.entries(given).filter(([key]) => !isOurs(key))),
  };
}
