import { isDeepStrictEqual } from 'node:util';
import type { PlacementLayer, SpreadSettings } from './layer';
import { type NodePreferenceSettings, requirementsIdentity } from './node-queries';
import { objectiveIdentity } from './objectives';
import { WhenUnsatisfiable } from './options';
import { environmentLabelOf } from './resolve';
import { tolerationIdentity } from './tolerations';
import type { ObjectiveSpec } from '../kubernetes/objectives';
import { formatSelector } from '../kubernetes/selectors';
import type { Requirement, Toleration } from '../kubernetes/types';
import { groupBy } from '../support/collections';
import { showProp } from '../validation/problems';

/** The part of the output that a setting shapes. */
export type Target =
  | { readonly kind: 'nodeSelector'; readonly key: string }
  | { readonly kind: 'toleration'; readonly toleration: Toleration }
  | { readonly kind: 'spread'; readonly spread: SpreadName; readonly key: keyof SpreadSettings }
  | { readonly kind: 'budget'; readonly key: 'enabled' | 'limit' | 'unhealthyPodEvictionPolicy' }
  | { readonly kind: 'requireNodes'; readonly requirements: readonly Requirement[] }
  | { readonly kind: 'preferNodes'; readonly preference: NodePreferenceSettings }
  | { readonly kind: 'objective'; readonly objective: ObjectiveSpec }
  | { readonly kind: 'spotUse' | 'spotProvider' | 'failoverAfter' }
  | { readonly kind: 'priorityClassName' | 'environmentLabel' | 'kubernetesVersion' | 'defaultReplicas' };

/** One of the two built-in spreads, or an entry of `extraSpread`. */
export type SpreadName = 'zoneSpread' | 'hostnameSpread' | { readonly topologyKey: string };

/** One key of a layer. Two settings with the same `id` compete, and the nearer wins. */
export interface Setting {
  readonly id: string;
  readonly target: Target;

  /** Its name in errors. */
  readonly prop: string;
  readonly value: unknown;

  /** The layer does not give it, but what the layer gives would be lost without it. */
  readonly implied?: boolean;
}

/** A setting of `PlacementDefaults.enforce`. */
export interface Lock extends Setting {
  readonly origin: string;
}

function setting(prop: string, target: Target, value: unknown, id = prop): Setting[] {
  return value === undefined ? [] : [{ id, prop, target, value }];
}

function implied(settings: Setting[]): Setting[] {
  return settings.map((each) => ({ ...each, implied: true }));
}

function spreadSettings(spread: SpreadName, given: SpreadSettings = {}): Setting[] {
  const prop = typeof spread === 'string' ? spread : `extraSpread[${JSON.stringify(spread.topologyKey)}]`;
  const of = (key: keyof SpreadSettings, value: unknown): Setting[] =>
    setting(`${prop}.${key}`, { kind: 'spread', spread, key }, value);
  const keys = Object.keys(given) as (keyof SpreadSettings)[];
  const needsHard = given.minDomains !== undefined && given.whenUnsatisfiable === undefined;
  return [
    ...keys.flatMap((key) => of(key, given[key])),
    ...(keys.length > 0 && given.enabled === undefined ? implied(of('enabled', true)) : []),
    ...(needsHard ? implied(of('whenUnsatisfiable', WhenUnsatisfiable.DO_NOT_SCHEDULE)) : []),
  ];
}

function budgetSettings(given: PlacementLayer['disruptionBudget'] = {}): Setting[] {
  const { enabled, unhealthyPodEvictionPolicy, ...limit } = given;
  const isEnabled = setting('disruptionBudget.enabled', { kind: 'budget', key: 'enabled' }, enabled ?? true);
  if (Object.keys(given).length === 0) return [];
  return [
    ...(enabled === undefined ? implied(isEnabled) : isEnabled),
    // `minAvailable` and `maxUnavailable` are one key.
    ...setting('disruptionBudget', { kind: 'budget', key: 'limit' }, Object.keys(limit).length > 0 ? limit : undefined),
    ...setting(
      'disruptionBudget.unhealthyPodEvictionPolicy',
      { kind: 'budget', key: 'unhealthyPodEvictionPolicy' },
      unhealthyPodEvictionPolicy,
    ),
  ];
}

function nodeAffinitySettings({ requireNodes = [], preferNodes = [], spot }: PlacementLayer): Setting[] {
  const show = (matchExpressions: readonly Requirement[]): string => formatSelector({ matchExpressions });
  return [
    ...[...groupBy(requireNodes, ({ key }) => key)].flatMap(([key, requirements]) =>
      setting(`requireNodes[${JSON.stringify(key)}]`, { kind: 'requireNodes', requirements }, show(requirements)),
    ),
    ...preferNodes.flatMap((preference) =>
      setting(
        'an entry of preferNodes',
        { kind: 'preferNodes', preference },
        { labels: show(preference.requirements), weight: preference.weight },
        `preference ${requirementsIdentity(preference.requirements)}`,
      ),
    ),
    ...setting('spot.use', { kind: 'spotUse' }, spot?.use),
    ...setting('spot.provider', { kind: 'spotProvider' }, spot?.provider, 'spot nodes'),
    ...setting('spot.label', { kind: 'spotProvider' }, spot?.label, 'spot nodes'),
  ];
}

/** All that a layer says. `environmentLabel` is the one in force at that layer. */
function settingsOf(layer: PlacementLayer, environmentLabel: string): Setting[] {
  const entry = (key: string, value: string | undefined, prop?: string): Setting[] => {
    const id = `nodeSelector[${JSON.stringify(key)}]`;
    return setting(prop ?? id, { kind: 'nodeSelector', key }, value, id);
  };
  const label = (value: string | undefined): Setting[] =>
    setting('environmentLabel', { kind: 'environmentLabel' }, value);
  const version = layer.kubernetesVersion === undefined ? undefined : `1.${layer.kubernetesVersion}`;
  return [
    ...Object.entries(layer.nodeSelector ?? {}).flatMap(([key, value]) => entry(key, value)),
    ...entry(environmentLabel, layer.environment, 'environment'),
    ...label(layer.environmentLabel),
    ...(layer.environment !== undefined && layer.environmentLabel === undefined
      ? implied(label(environmentLabel))
      : []),
    ...(layer.extraTolerations ?? []).flatMap((toleration) =>
      setting(
        'an entry of extraTolerations',
        { kind: 'toleration', toleration },
        toleration,
        `toleration ${tolerationIdentity(toleration)}`,
      ),
    ),
    ...setting('failoverAfter', { kind: 'failoverAfter' }, layer.failoverAfter),
    ...nodeAffinitySettings(layer),
    ...(layer.mustSurvive ?? []).flatMap((objective) =>
      setting('an entry of mustSurvive', { kind: 'objective', objective }, objective, objectiveIdentity(objective)),
    ),
    ...spreadSettings('zoneSpread', layer.zoneSpread),
    ...spreadSettings('hostnameSpread', layer.hostnameSpread),
    ...(layer.extraSpread ?? []).flatMap((extra) => spreadSettings({ topologyKey: extra.topologyKey! }, extra)),
    ...setting('priorityClassName', { kind: 'priorityClassName' }, layer.priorityClassName),
    ...setting('defaultReplicas', { kind: 'defaultReplicas' }, layer.defaultReplicas),
    ...budgetSettings(layer.disruptionBudget),
    ...setting('kubernetesVersion', { kind: 'kubernetesVersion' }, version),
  ];
}

/** What the last of `layers`, which go from far to near, locks. */
export function locksOf(layers: readonly PlacementLayer[]): Lock[] {
  const layer = layers[layers.length - 1];
  return settingsOf(layer, environmentLabelOf(layers)).map((each) => ({ ...each, origin: layer.origin ?? '' }));
}

/** The error for what departs from a lock, as `breach` says that `subject` does. None where it says nothing. */
export function lockErrors(
  { origin, prop, value }: Lock,
  subject: string,
  breach: string | undefined,
  fix: string,
): string[] {
  return breach === undefined
    ? []
    : [`${subject} ${breach}, but ${origin} locks ${prop} to ${showProp(value)}: ${fix}.`];
}

/** The errors for what the last of `layers`, which go from far to near, would change or remove of `locks`. */
export function conflictsWith(locks: readonly Lock[], layers: readonly PlacementLayer[]): string[] {
  const nearest = layers[layers.length - 1];
  const given = settingsOf(nearest, environmentLabelOf(layers)).filter((each) => !each.implied);
  const errors = locks.flatMap((lock) =>
    given
      .filter(({ id, value }) => id === lock.id && !isDeepStrictEqual(value, lock.value))
      .flatMap(({ prop, value }) =>
        lockErrors(lock, prop, `is ${showProp(value)}`, 'remove the setting, or change the policy'),
      ),
  );
  const cutsOff = nearest.inheritDefaults === false;
  const lost = cutsOff ? locks.filter((lock) => !lock.implied && !given.some(({ id }) => id === lock.id)) : [];
  if (lost.length > 0) {
    const props = [...new Set(lost.map(({ prop }) => prop))].join(', ');
    errors.push(
      `inheritDefaults is false, but ${lost[0].origin} locks ${props}: remove inheritDefaults, or change the policy.`,
    );
  }
  return errors;
}

/** The locks of every enforced layer among `layers`, which go from far to near. */
export function locksAmong(layers: readonly PlacementLayer[]): Lock[][] {
  return layers.flatMap((layer, index) => (layer.enforced ? [locksOf(layers.slice(0, index + 1))] : []));
}
