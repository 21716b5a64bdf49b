import { HARD_FIX, PlacementLayer, propOf, SpreadSettings } from './layer';
import { WhenUnsatisfiable } from './options';
import { checkSince } from './version-gate';
import { MinorVersion, SINCE } from '../kubernetes/version';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../kubernetes/well-known';
import { cached } from '../support/collections';
import { refuse } from '../validation/problems';

/** One topology's settings, merged over all layers. Built-in defaults other than these two keys are not filled in. */
export interface ResolvedSpread extends SpreadSettings {
  readonly topologyKey: string;
  readonly whenUnsatisfiable: WhenUnsatisfiable;
  readonly role: 'zone' | 'hostname' | 'extra';

  /** Its name in errors. */
  readonly prop: string;

  /** What the construct's own props say of it. */
  readonly own?: SpreadSettings;

  /** No anti-affinity term goes with it. */
  readonly withoutTerm?: boolean;
}

/** A construct's built-in constraints. */
export interface SpreadProfile {
  readonly hardZone?: boolean;
  readonly hardHostname?: boolean;

  /** Node labels over which the spread is hard. One that no other spread has gets its own. */
  readonly hardKeys?: readonly string[];
  readonly withoutHostnameTerm?: boolean;
}

interface Topology extends Pick<ResolvedSpread, 'role' | 'prop' | 'topologyKey' | 'withoutTerm'> {
  readonly hard?: boolean;
  readonly settingsIn: (layer: PlacementLayer) => SpreadSettings | undefined;
}

const GATES = [
  ['nodeAffinityPolicy', SINCE.nodeInclusionPolicies],
  ['nodeTaintsPolicy', SINCE.nodeInclusionPolicies],
  ['minDomains', SINCE.minDomains],
  ['matchLabelKeys', SINCE.spreadMatchLabelKeys],
] as const;

/** `near` over `far`, key by key. A nearer soft setting drops an inherited `minDomains`, which only a hard one may have. */
export function overrideSpread<T extends { readonly minDomains?: number }>(far: T, near: SpreadSettings): T {
  if (near.whenUnsatisfiable !== WhenUnsatisfiable.SCHEDULE_ANYWAY) return { ...far, ...near };
  const { minDomains: _dropped, ...kept } = far;
  return { ...(kept as T), ...near };
}

/** The node label of one of the two built-in spreads. `layers` are those in force, from far to near. */
export function builtInKeyOf(spread: 'zoneSpread' | 'hostnameSpread', layers: readonly PlacementLayer[]): string {
  const given = layers.flatMap((layer) => layer[spread]?.topologyKey ?? []);
  return given.at(-1) ?? (spread === 'zoneSpread' ? ZONE_LABEL : HOSTNAME_LABEL);
}

function topologiesOf(profile: SpreadProfile, layers: readonly PlacementLayer[]): Topology[] {
  const { hardKeys = [] } = profile;
  const zoneKey = builtInKeyOf('zoneSpread', layers);
  const hostnameKey = builtInKeyOf('hostnameSpread', layers);
  const extraKeys = new Set([
    ...layers.flatMap((layer) => layer.extraSpread ?? []).map((entry) => entry.topologyKey!),
    ...hardKeys.filter((key) => key !== zoneKey && key !== hostnameKey),
  ]);
  return [
    {
      role: 'zone',
      prop: 'zoneSpread',
      topologyKey: ZONE_LABEL,
      hard: profile.hardZone || hardKeys.includes(zoneKey),
      settingsIn: (layer) => layer.zoneSpread,
    },
    {
      role: 'hostname',
      prop: 'hostnameSpread',
      topologyKey: HOSTNAME_LABEL,
      hard: profile.hardHostname || hardKeys.includes(hostnameKey),
      withoutTerm: profile.withoutHostnameTerm,
      settingsIn: (layer) => layer.hostnameSpread,
    },
    ...[...extraKeys].map((topologyKey): Topology => ({
      role: 'extra',
      prop: `extraSpread[${JSON.stringify(topologyKey)}]`,
      topologyKey,
      hard: hardKeys.includes(topologyKey),
      settingsIn: (layer) => layer.extraSpread?.find((entry) => entry.topologyKey === topologyKey),
    })),
  ];
}

function mergeSpread({ hard, settingsIn, ...topology }: Topology, layers: readonly PlacementLayer[]): ResolvedSpread {
  const whenUnsatisfiable = hard ? WhenUnsatisfiable.DO_NOT_SCHEDULE : WhenUnsatisfiable.SCHEDULE_ANYWAY;
  let spread: ResolvedSpread = { ...topology, whenUnsatisfiable, own: settingsIn(layers[layers.length - 1]) };
  for (const layer of layers) {
    const settings = settingsIn(layer);
    if (settings !== undefined) spread = overrideSpread(spread, settings);
  }
  return spread;
}

const builtIn = new Map<string, readonly ResolvedSpread[]>();

/** Most workloads change nothing, and share these. */
function builtInSpreads(profile: SpreadProfile): readonly ResolvedSpread[] {
  const { hardZone, hardHostname, hardKeys, withoutHostnameTerm } = profile;
  return cached(builtIn, `${hardZone} ${hardHostname} ${withoutHostnameTerm} ${hardKeys}`, () =>
    topologiesOf(profile, []).map((topology) => mergeSpread(topology, [{}])),
  );
}

/** The enabled spreads: zone, hostname, then the extra ones. `layers` go from far to near and end with the construct's own. */
export function resolveSpreads(
  profile: SpreadProfile,
  layers: readonly PlacementLayer[],
  version: MinorVersion,
  errors: string[],
): readonly ResolvedSpread[] {
  if (!layers.some((layer) => layer.zoneSpread ?? layer.hostnameSpread ?? layer.extraSpread)) {
    return builtInSpreads(profile);
  }
  const earlier: ResolvedSpread[] = [];
  return topologiesOf(profile, layers).flatMap((topology) => {
    const spread = mergeSpread(topology, layers);
    const twin = earlier.find(
      (other) => other.topologyKey === spread.topologyKey && (other.enabled !== false || spread.role === 'extra'),
    );
    earlier.push(spread);
    if (spread.enabled === false) return [];

    const setters = layers.filter(topology.settingsIn);
    const nameOf = (key: keyof SpreadSettings): string =>
      propOf(setters.filter((layer) => key in topology.settingsIn(layer)!).at(-1), `${spread.prop}.${key}`);
    const since = SINCE.topologySpreadConstraints;
    if (version < since) {
      const setter = setters.at(-1);
      if (setter) checkSince(errors, propOf(setter, spread.prop), topology.settingsIn(setter), since, version);
      return [spread];
    }
    if (twin !== undefined) {
      refuse(
        errors,
        nameOf('topologyKey'),
        spread.topologyKey,
        `${twin.prop} has this key, and a key takes one constraint; put the settings in ${twin.prop}`,
      );
    }
    if (spread.minDomains !== undefined && spread.whenUnsatisfiable !== WhenUnsatisfiable.DO_NOT_SCHEDULE) {
      refuse(errors, nameOf('minDomains'), spread.minDomains, HARD_FIX);
    }
    for (const [key, keySince] of GATES) {
      const value = spread[key];
      const isSet = Array.isArray(value) ? value.length > 0 : value !== undefined;
      if (isSet) checkSince(errors, nameOf(key), value, keySince, version);
    }
    return [spread];
  });
}
