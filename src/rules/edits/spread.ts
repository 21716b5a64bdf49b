// Edits to topology spread constraints.
import { changesUnder, describeFields, type Edit, Size } from './edit';
import { forEachMember, sharedSelectorOf } from './groups';
import { podFieldEdit } from './pod-fields';
import type { Inventory } from '../../inventory';
import { isPresent } from '../../inventory/node-info';
import { type Group, isGroup, type Workload } from '../../inventory/workload';
import { topologyName } from '../../kubernetes/phrases';
import { formatSelector, isEmptySelector, keysOf, labelValue, matchesSelector } from '../../kubernetes/selectors';
import { isHard } from '../../kubernetes/terms';
import type { TopologySpreadConstraint } from '../../kubernetes/types';
import { SINCE } from '../../kubernetes/version';
import { HOSTNAME_LABEL } from '../../kubernetes/well-known';
import { inOrderOf } from '../../support/collections';
import { listed } from '../../support/words';
import { eligibleAmong } from '../spreading';

type Fields = Partial<TopologySpreadConstraint>;

const FIELD = 'topologySpreadConstraints';
const HARD = 'DoNotSchedule';
const SOFT = 'ScheduleAnyway';

function constraintsOf({ set }: Workload): readonly TopologySpreadConstraint[] {
  return set.template.spec?.topologySpreadConstraints ?? [];
}

/** The drills gave its members new disks, and those that it may have already would hold them where they are. */
function cautionFor({ set, live }: Workload, { start }: Inventory, { whenUnsatisfiable }: Fields): string | undefined {
  if (whenUnsatisfiable !== HARD || !set.volumeClaims || live.length > 0 || start === 'live') return undefined;
  return 'If it runs already, a member whose disk is in a crowded place would stay Pending: check it with --cluster first.';
}

/** Gives some of a workload's constraints the same fields, as far as they lack them. */
function amend(
  workload: Workload,
  inventory: Inventory,
  constraints: readonly TopologySpreadConstraint[],
  wanted: Fields,
  size: Size,
): Edit[] {
  const differs = ([key, value]: [string, unknown]): boolean =>
    constraints.some((each) => Reflect.get(each, key) !== value);
  const fields = Object.fromEntries(Object.entries(wanted).filter(differs));
  if (Object.keys(fields).length === 0) return [];
  const names = listed(constraints.map(({ topologyKey }) => topologyName(topologyKey)));
  const { labelSelector } = wanted;
  return podFieldEdit(workload, inventory, FIELD, {
    size,
    caution: cautionFor(workload, inventory, fields),
    words: describeFields(
      { ...fields, ...(labelSelector && { labelSelector: formatSelector(labelSelector) }) },
      `on the ${names} ${constraints.length === 1 ? 'constraint' : 'constraints'}`,
    ),
    changes: constraints.flatMap((each) => changesUnder([constraintsOf(workload).indexOf(each)], fields)),
    settings: { spreads: constraints.map((each) => ({ ...each, ...fields })), spreadFields: Object.keys(fields) },
  });
}

/** A domain whose nodes are cordoned or lost then no longer holds the others back. */
function honouringTaints({ version = Infinity }: Inventory): Fields {
  return version >= SINCE.nodeInclusionPolicies ? { nodeTaintsPolicy: 'Honor' } : {};
}

/** A rollout's new pods then spread by themselves, whatever the old ones do. */
function byRevision({ set }: Workload, { version = Infinity }: Inventory, constraint: Fields): Fields {
  const { revisionLabel, controller } = set;
  const { matchLabelKeys = [], labelSelector } = constraint;
  if (revisionLabel === undefined || controller !== 'Deployment' || version < SINCE.spreadMatchLabelKeys) return {};
  const isThere = [...matchLabelKeys, ...keysOf(labelSelector)].includes(revisionLabel);
  return isThere ? {} : { matchLabelKeys: [...matchLabelKeys, revisionLabel] };
}

function domainsOf(workload: Workload, nodes: Inventory['nodes'], key: string): number {
  return new Set(eligibleAmong(nodes, workload).flatMap(({ labels }) => labelValue(labels, key) ?? [])).size;
}

/** Where either of two would do, the spread over nodes is the one to give up, so it comes first. */
function hardConstraintsOf(workload: Workload): TopologySpreadConstraint[] {
  return inOrderOf(constraintsOf(workload).filter(isHard), ({ topologyKey }) => [
    topologyKey === HOSTNAME_LABEL ? 0 : 1,
  ]);
}

export function softenSpread(workload: Workload, inventory: Inventory): Edit[] {
  const soft: Fields = { whenUnsatisfiable: SOFT, minDomains: undefined };
  return hardConstraintsOf(workload).flatMap((each) => amend(workload, inventory, [each], soft, Size.CONCESSION));
}

/** Ways in which hard constraints could let more pods in, and stay hard. */
export function loosenSpread(workload: Workload, inventory: Inventory): Edit[] {
  const hard = hardConstraintsOf(workload);
  const ofOne = (constraint: TopologySpreadConstraint): Edit[] => {
    const { nodeAffinityPolicy, minDomains = 1, maxSkew, topologyKey } = constraint;
    const set = (fields: Fields, size: Size): Edit[] => amend(workload, inventory, [constraint], fields, size);
    const domains = domainsOf(workload, inventory.nodes.filter(isPresent), topologyKey);
    const fewerDomains = [domains, domains - 1].filter((count) => count >= 1 && count < minDomains);
    return [
      ...set(honouringTaints(inventory), Size.SETTING),
      ...(nodeAffinityPolicy === 'Ignore' ? set({ nodeAffinityPolicy: 'Honor' }, Size.SETTING) : []),
      ...set(byRevision(workload, inventory, constraint), Size.SETTING),
      ...fewerDomains.flatMap((count) => set({ minDomains: count }, Size.CONDITION)),
      ...set({ maxSkew: maxSkew + 1 }, Size.CONDITION),
    ];
  };
  const blind = hard.filter(({ nodeTaintsPolicy }) => nodeTaintsPolicy !== 'Honor');
  return [
    ...hard.flatMap(ofOne),
    ...(blind.length > 1 ? amend(workload, inventory, blind, honouringTaints(inventory), Size.SETTING) : []),
  ];
}

function add(workload: Workload, inventory: Inventory, keys: readonly string[], more: Fields, size: Size): Edit[] {
  const labelSelector = workload.set.selector;
  const fields = {
    maxSkew: 1,
    whenUnsatisfiable: SOFT,
    ...more,
    ...byRevision(workload, inventory, { labelSelector }),
  };
  const spreads = keys.map((topologyKey) => ({ topologyKey, ...fields, labelSelector }));
  const what = keys.length === 1 ? 'a topology spread constraint' : 'topology spread constraints';
  const selecting = `${keys.length === 1 ? 'selects' : 'select'} ${formatSelector(labelSelector)}`;
  return podFieldEdit(workload, inventory, FIELD, {
    size,
    caution: cautionFor(workload, inventory, fields),
    words: `add ${what} on ${listed(keys)} that ${selecting}, with ${describeFields(fields, '').slice('set '.length).trim()}`,
    changes: spreads.map((value) => ({ path: ['-'], value })),
    settings: { spreads, spreadFields: ['enabled'] },
  });
}

/** Edits to the sets of a group whose constraints count the pods of all of them, whatever their revision. */
function asOne(group: Group, editsOf: (member: Workload) => Edit[]): Edit[] {
  const selector = sharedSelectorOf(group.members);
  if (selector === undefined) return [];
  const withSelector = (edit: Edit): Edit => {
    const spreadFields = [...(edit.settings?.spreadFields ?? []), 'labelSelector'];
    return { ...edit, settings: { ...edit.settings, spreadFields } };
  };
  return forEachMember(group, (member) =>
    editsOf({ ...member, set: { ...member.set, selector, revisionLabel: undefined } }).map(withSelector),
  );
}

/** Soft constraints on zones and nodes, for a workload that has none. */
export function addSpread(workload: Workload, inventory: Inventory): Edit[] {
  if (isGroup(workload)) return asOne(workload, (member) => addSpread(member, inventory));
  const { nodes, topologyKey } = inventory;
  // On a node that lacks the key of one soft constraint, none is scored.
  const hasZones = eligibleAmong(nodes, workload).every(({ zone }) => zone !== undefined);
  const keys = [...new Set([...(hasZones ? [topologyKey] : []), HOSTNAME_LABEL])];
  return constraintsOf(workload).length > 0 ? [] : add(workload, inventory, keys, {}, Size.PREFERENCE);
}

/** Points the constraints that do not count the workload's pods at them. */
export function countOwnPods(workload: Workload, inventory: Inventory): Edit[] {
  const idle = constraintsOf(workload).filter(
    ({ labelSelector }) =>
      labelSelector === undefined || isEmptySelector(labelSelector) || !matchesSelector(labelSelector, workload.labels),
  );
  return amend(workload, inventory, idle, { labelSelector: workload.set.selector }, Size.SETTING);
}

function tightenOn(workload: Workload, inventory: Inventory, key: string): Edit[] {
  const { version = Infinity, hasPools, nodes } = inventory;
  const written = constraintsOf(workload).filter(({ topologyKey }) => topologyKey === key);
  const constraint = written.find(isHard) ?? written[0];
  const hard: Fields = { maxSkew: 1, whenUnsatisfiable: HARD, ...honouringTaints(inventory) };

  // A domain without nodes does not count, so only minDomains makes a pool start one there.
  const minDomains = Math.min(workload.set.quorum ? 3 : 2, domainsOf(workload, nodes, key));
  const needsDomains = hasPools && version >= SINCE.minDomains && minDomains > (constraint?.minDomains ?? 1);
  if (constraint === undefined) {
    return [
      ...(constraintsOf(workload).length > 0 ? add(workload, inventory, [key], {}, Size.PREFERENCE) : []),
      ...add(workload, inventory, [key], hard, Size.CONDITION),
      ...(needsDomains ? add(workload, inventory, [key], { ...hard, minDomains }, Size.CONDITION) : []),
    ];
  }
  const set = (fields: Fields, size: Size): Edit[] => amend(workload, inventory, [constraint], fields, size);
  const hardened = isHard(constraint) ? { maxSkew: 1 } : hard;
  return [
    ...set({ maxSkew: 1 }, Size.SETTING),
    ...(workload.live.length > 0 ? set(byRevision(workload, inventory, constraint), Size.SETTING) : []),
    ...set(hardened, Size.CONDITION),
    ...(needsDomains ? set({ ...hardened, minDomains }, Size.CONDITION) : []),
  ];
}

/** A hard constraint that counts the pods of the workload's selector, in place of any that it has on the key. */
function spreadEvenly(workload: Workload, inventory: Inventory, key: string): Edit[] {
  if (domainsOf(workload, inventory.nodes, key) < 2) return [];
  const written = constraintsOf(workload).filter(({ topologyKey }) => topologyKey === key);
  const constraint = written.find(isHard) ?? written[0];
  const hard: Fields = { maxSkew: 1, whenUnsatisfiable: HARD, ...honouringTaints(inventory) };
  if (constraint === undefined) return add(workload, inventory, [key], hard, Size.CONDITION);
  const fields = { ...hard, labelSelector: workload.set.selector, matchLabelKeys: undefined };
  return amend(workload, inventory, [constraint], fields, Size.CONDITION);
}

/** Ways to make pods that crowd together use more domains of some keys. */
export function tightenSpread(workload: Workload, inventory: Inventory, keys: readonly string[]): Edit[] {
  if (isGroup(workload)) {
    return [
      ...forEachMember(workload, (member) => (member.replicas > 1 ? tightenSpread(member, inventory, keys) : [])),
      ...asOne(workload, (member) => keys.flatMap((key) => spreadEvenly(member, inventory, key))),
    ];
  }
  const usable = keys.filter((key) => domainsOf(workload, inventory.nodes, key) > 1);
  if (usable.length === 0) return [];
  return [
    ...countOwnPods(workload, inventory),
    ...addSpread(workload, inventory),
    ...usable.flatMap((key) => tightenOn(workload, inventory, key)),
  ];
}

/** For a key that stands both in matchLabelKeys and in the selector beside it. */
export function dropRepeatedLabelKeys(workload: Workload, inventory: Inventory): Edit[] {
  return constraintsOf(workload).flatMap((constraint) => {
    const { matchLabelKeys = [], labelSelector } = constraint;
    const kept = matchLabelKeys.filter((key) => !keysOf(labelSelector).includes(key));
    if (kept.length === matchLabelKeys.length) return [];
    const fields = { matchLabelKeys: kept.length > 0 ? kept : undefined };
    return amend(workload, inventory, [constraint], fields, Size.SETTING);
  });
}
