// How many of a workload's pods are sure to outlive a loss, on a cluster with room.
import { propOf } from './layer';
import { guarantees } from './node-affinity';
import { SpotUse, WhenUnsatisfiable } from './options';
import type { ResolvedPlacement } from './resolve';
import { nameOfUse } from './spot';
import { builtInKeyOf } from './spread';
import { requiredNodeLabel, requiredNodeTerms } from '../kubernetes/node-selection';
import { keyOfLoss } from '../kubernetes/objectives';
import { meetsRequirement } from '../kubernetes/selectors';
import { offSpotNodes } from '../kubernetes/spot-providers';
import { PREFERRED, REQUIRED } from '../kubernetes/terms';
import type { PodSpec, TopologySpreadConstraint } from '../kubernetes/types';
import { SINCE } from '../kubernetes/version';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../kubernetes/well-known';
import { counted } from '../support/words';

/** What most regions have. */
const USUAL_ZONES = 3;

/** The pods that are judged together. */
export interface Headcount {
  /** The fewest that there may be. Undefined where something else decides. */
  readonly replicas?: number;

  /** What sets that number, for errors. */
  readonly prop: string;
  readonly quorum?: boolean;

  /** Each pod has a disk of its own. */
  readonly disks?: boolean;

  /** The name of a claim that all its pods mount, and that only one node can. */
  readonly sharedDisk?: string;

  /** For pods that are pinned to zones in equal numbers, how many zones. */
  readonly zones?: number;
}

interface Survivors {
  /** Infinity where only the check can tell. */
  readonly most: number;

  /** Completes "may leave only 1 of 3". */
  readonly cause?: string;
  readonly fix: string;
}

export type Spread = Omit<TopologySpreadConstraint, 'labelSelector'>;

/** The constraint that the pods will have on a key: their own, or the placement's. */
export function spreadOn(key: string, { spreads, version }: ResolvedPlacement, pod: PodSpec): Spread | undefined {
  const ours = spreads.find(({ topologyKey }) => topologyKey === key);
  const theirs = pod.topologySpreadConstraints?.filter(({ topologyKey }) => topologyKey === key) ?? [];
  if (theirs.length > 0) return { ...(theirs.find(isStrict) ?? theirs[0]), ...ours?.own } as Spread;
  const nodeTaintsPolicy = version >= SINCE.nodeInclusionPolicies ? 'Honor' : 'Ignore';
  return ours && ({ maxSkew: 1, nodeTaintsPolicy, ...ours } as Spread);
}

export function isStrict(spread: Spread | undefined): spread is Spread {
  return spread?.whenUnsatisfiable === WhenUnsatisfiable.DO_NOT_SCHEDULE;
}

/** How many values of a label the pods may use. A cluster with room has as many as they need, but for zones. */
export function domainsOf(key: string, pod: PodSpec, spread: Spread | undefined): number {
  if (requiredNodeLabel(pod, key) !== undefined) return 1;
  const listed = (requiredNodeTerms(pod) ?? []).map(({ matchExpressions }) => {
    const onKey = matchExpressions?.filter((each) => each.key === key) ?? [];
    const values = onKey.find(({ operator }) => operator === 'In')?.values;
    return values?.filter((value) => onKey.every((each) => meetsRequirement(each, value)));
  });
  if (listed.length > 0 && !listed.includes(undefined)) return Math.max(1, new Set(listed.flat()).size);
  return key === ZONE_LABEL ? Math.max(USUAL_ZONES, spread?.minDomains ?? 0) : Infinity;
}

function repels({ affinity }: PodSpec, key: string): boolean {
  const { [REQUIRED]: hard, [PREFERRED]: soft } = affinity?.podAntiAffinity ?? {};
  const terms = [hard, soft?.map((each) => each.podAffinityTerm)].flat();
  return terms.some((term) => term?.topologyKey === key);
}

/** The loss of the fullest value of a label. The pods of each zone's workload spread by themselves. */
function afterFullest(key: string, placement: ResolvedPlacement, count: Headcount, pod: PodSpec): Survivors {
  const { replicas, zones = 1, prop } = count;
  if (replicas === undefined) return { most: Infinity, fix: '' };
  const raise = `raise ${prop}`;
  const isZone = key === builtInKeyOf('zoneSpread', placement.layers);
  if (isZone && count.zones !== undefined) return { most: replicas - replicas / zones, fix: 'add a zone' };
  const each = replicas / zones;
  // A node is in one zone, and any other label may cut across them.
  const sets = key === HOSTNAME_LABEL ? 1 : zones;
  const leaving = (fullest: number): number => replicas - sets * Math.min(each, fullest);
  if (each === 1 && sets === 1) return { most: leaving(1), fix: raise };

  if (count.sharedDisk !== undefined && count.zones === undefined) {
    const cause = `, as all mount the claim ${count.sharedDisk}, which only one node can`;
    return { most: 0, cause, fix: 'give each pod a disk of its own in a StatefulSet, use ReadWriteMany' };
  }
  const spread = spreadOn(key, placement, pod);
  const domains = domainsOf(key, pod, spread);
  if (domains === 1) {
    return { most: leaving(each), cause: `, as it may use only one value of ${key}`, fix: 'let it use more nodes' };
  }
  // Whatever keeps pods in different zones or racks keeps them on different nodes.
  const isApart = key === HOSTNAME_LABEL && placement.spreads.length > 0;
  if (spread === undefined && !isApart && !repels(pod, key)) {
    return { most: leaving(each), cause: `, as nothing spreads it over ${key}`, fix: 'enable that spread' };
  }
  const skew = isStrict(spread) ? spread.maxSkew : 1;
  const fullest = domains === Infinity ? skew : Math.floor((each + (domains - 1) * skew) / domains);
  const most = leaving(fullest);
  if (skew > 1) return { most, cause: ` with a maxSkew of ${skew}`, fix: `lower maxSkew, ${raise}` };
  if (sets > 1) {
    const fix = `${raise}, or state Loss.ZONE instead if each value of ${key} is in one zone`;
    return { most, cause: ", as each zone's pods spread without regard to the others", fix };
  }
  if (fullest === 1) return { most, fix: raise };
  const values = counted(domains, isZone ? 'zone' : 'value');
  return { most, cause: ` on ${values}`, fix: `${raise}, list more of them in requireNodes if the cluster has more` };
}

/** Whether the pods may run on a node that the loss takes. */
export function isExposedTo(loss: string, { spot }: ResolvedPlacement, pod: PodSpec): boolean {
  if (loss === 'spot') {
    if (spot?.use === SpotUse.NEVER) return false;
    return spot?.provider === undefined || !guarantees(pod, offSpotNodes(spot.provider)[0]);
  }
  const [key, value] = loss.split('=');
  return value === undefined || !guarantees(pod, { key, operator: 'NotIn', values: [value] });
}

function afterSpot(placement: ResolvedPlacement, count: Headcount, pod: PodSpec): Survivors {
  const { use, layer, provider } = placement.spot!;
  const { replicas = Infinity, zones = 1, prop } = count;
  const spread = provider && use !== SpotUse.ONLY ? spreadOn(provider.capacityKey, placement, pod) : undefined;
  if (!isStrict(spread)) {
    const cause = `, as ${propOf(layer, 'spot.use')} is ${nameOfUse(use)}, under which all may run on spot nodes`;
    return { most: 0, cause, fix: 'use SpotUse.MIXED or SpotUse.NEVER' };
  }
  const most = Math.max(0, Math.ceil((replicas / zones - spread.maxSkew) / 2)) * zones;
  return { most, cause: ` under ${nameOfUse(use)}`, fix: `raise ${prop}, use SpotUse.NEVER` };
}

/** For a loss through which some pods must stay. */
export function survivorsOf(loss: string, placement: ResolvedPlacement, count: Headcount, pod: PodSpec): Survivors {
  const zoneKey = builtInKeyOf('zoneSpread', placement.layers);
  const key = keyOfLoss(loss, zoneKey);
  // One zone's workload speaks for those of the others.
  const isOfZones = key === zoneKey && count.zones !== undefined;
  if (!isOfZones && !isExposedTo(loss, placement, pod)) {
    return { most: count.replicas ?? Infinity, fix: `raise ${count.prop}` };
  }
  return key === undefined ? afterSpot(placement, count, pod) : afterFullest(key, placement, count, pod);
}
