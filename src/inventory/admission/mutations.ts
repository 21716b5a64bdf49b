// The difference between a pod and its template, as changes that can be made to another template.
import { valueAt } from '../../kinds/layout';
import { requireNodeLabels } from '../../kubernetes/node-affinity';
import { amountOf, containersOf } from '../../kubernetes/pod-requests';
import { PREFERRED, REQUIRED } from '../../kubernetes/terms';
import type { Container, PodSpec, Requirement, Toleration, TopologySpreadConstraint } from '../../kubernetes/types';
import { isMapping, isSameData } from '../../support/values';
import { listed } from '../../support/words';
import { canonical } from '../live/scheduling-fields';

/** A value in a pod's spec, or one item of a list there. In the path, a container stands under its name. */
export interface Field {
  readonly path: readonly string[];
  readonly value: unknown;
  readonly isItem?: boolean;
}

/** A field that a pod has and its template lacks, or has with the value `was`. */
export interface Mutation extends Field {
  readonly was?: unknown;
}

/** In place of a container's name. */
export const EVERY_CONTAINER = '*';

const NODE_TERMS = ['affinity', 'nodeAffinity', REQUIRED, 'nodeSelectorTerms'];

/** Stands for the requirements that every one of the node affinity's terms has. */
const NODE_REQUIREMENTS = ['affinity', 'nodeAffinity', REQUIRED];
const LISTS = [
  ['topologySpreadConstraints'],
  ['affinity', 'nodeAffinity', PREFERRED],
  ...['podAffinity', 'podAntiAffinity'].flatMap((kind) => [REQUIRED, PREFERRED].map((how) => ['affinity', kind, how])),
];
const SETTINGS = ['nodeSelector', 'priorityClassName', 'runtimeClassName', 'resources', 'securityContext', 'hostUsers'];
const CONTAINER_LISTS = ['containers', 'initContainers'] as const;

export function isResource({ path }: Field): boolean {
  return path.at(-3) === 'resources';
}

/** In a sentence: `tolerations and resources`. */
export function namesOfFields(fields: readonly Field[]): string {
  return listed([...new Set(fields.map(({ path }) => (path[0] === 'containers' ? path[2] : path[0])))].sort());
}

/** The same for two fields that cannot both be in one spec. */
export function placeOf({ path, value, isItem }: Field): string {
  return `${path.join(' ')}${isItem ? ` ${canonical(value)}` : ''}`;
}

export function hasSameValue(a: Field, b: Field): boolean {
  if (isSameData(a.value, b.value)) return true;
  if (!isResource(a)) return canonical(a.value) === canonical(b.value);
  const resource = a.path.at(-1)!;
  return amountOf(resource, a.value as string) === amountOf(resource, b.value as string);
}

function leavesOf(value: unknown, path: readonly string[]): Field[] {
  if (!isMapping(value)) return value === undefined ? [] : [{ path, value }];
  return Object.entries(value).flatMap(([key, child]) => leavesOf(child, [...path, key]));
}

function itemsOf(list: readonly unknown[] | undefined, path: readonly string[]): Field[] {
  return (list ?? []).map((value) => ({ path, value, isItem: true }));
}

function nodeRequirementsOf({ affinity }: PodSpec): Requirement[] {
  const [first, ...others] = affinity?.nodeAffinity?.[REQUIRED]?.nodeSelectorTerms ?? [];
  return (first?.matchExpressions ?? []).filter((requirement) =>
    others.every(({ matchExpressions }) =>
      matchExpressions?.some((each) => canonical(each) === canonical(requirement)),
    ),
  );
}

function containerFieldsOf(spec: PodSpec): Field[] {
  return containersOf(spec).flatMap((container) => {
    const { name = '', resources: { requests, limits } = {} } = container;
    return [
      // A missing request is the limit.
      ...leavesOf({ requests: { ...limits, ...requests }, limits }, ['containers', name, 'resources']),
      ...leavesOf(valueAt(container, ['securityContext']), ['containers', name, 'securityContext']),
    ];
  });
}

/** Those that bear on where a pod runs, and on whether it is admitted. By `placeOf`. */
export function fieldsOf(spec: PodSpec): Map<string, Field> {
  const { schedulerName, tolerations } = spec;
  const fields = [
    ...SETTINGS.flatMap((key) => leavesOf(valueAt(spec, [key]), [key])),
    ...leavesOf(schedulerName === 'default-scheduler' ? undefined : schedulerName, ['schedulerName']),
    ...itemsOf(
      tolerations?.map((each) => ({ ...each, operator: each.operator ?? 'Equal' })),
      ['tolerations'],
    ),
    ...LISTS.flatMap((path) => itemsOf(valueAt(spec, path), path)),
    ...itemsOf(nodeRequirementsOf(spec), NODE_REQUIREMENTS),
    ...containerFieldsOf(spec),
  ];
  return new Map(fields.map((field) => [placeOf(field), field]));
}

/** A list that has lost items as well as gained some was rewritten, and counts as one value. */
function rewrittenLists(template: PodSpec, pod: PodSpec): Mutation[] {
  return [NODE_TERMS, ...LISTS].flatMap((path) => {
    const [was, value] = [template, pod].map((spec) => valueAt<unknown[]>(spec, path));
    if (!value?.length || isSameData(was, value)) return [];
    const [before, after] = [was ?? [], value].map((list) => new Set(list.map(canonical)));
    const gains = [...after].some((item) => !before.has(item));
    const loses = [...before].some((item) => !after.has(item));
    return gains && (loses || (path === NODE_TERMS && value.length > 1)) ? [{ path, value, was }] : [];
  });
}

/** What was added to a template's own containers and to its pod, or changed there. What was removed is not learnt. */
export function mutationsOf(template: PodSpec, pod: PodSpec): Mutation[] {
  const written = fieldsOf(template);
  const own = new Set(containersOf(template).map(({ name = '' }) => name));
  const rewritten = rewrittenLists(template, pod);
  const changed = [...fieldsOf(pod)].flatMap(([place, field]): Mutation[] => {
    const { path } = field;
    const before = written.get(place);
    if (path[0] === 'containers' && !own.has(path[1])) return [];
    if (rewritten.some((list) => list.path === path) || (before && hasSameValue(before, field))) return [];
    return [{ ...field, was: before?.value }];
  });
  return [...rewritten, ...changed];
}

function withValue<T>(object: T, [key, ...rest]: readonly string[], value: unknown): T {
  return { ...object, [key]: rest.length === 0 ? value : withValue(valueAt(object, [key]), rest, value) };
}

/** An item that the template has in its own way is left as it is there. */
function withItem(spec: PodSpec, { path, value }: Field): PodSpec {
  if (path === NODE_REQUIREMENTS) {
    if (nodeRequirementsOf(spec).some((each) => canonical(each) === canonical(value))) return spec;
    const nodeAffinity = requireNodeLabels(spec.affinity?.nodeAffinity, [value as Requirement]);
    return withValue(spec, ['affinity', 'nodeAffinity'], nodeAffinity);
  }
  const identityOf = (item: unknown): string => {
    const { topologyKey, key, effect, value: tolerated } = item as TopologySpreadConstraint & Toleration;
    if (path[0] === 'tolerations') return canonical({ key, effect, tolerated });
    return path[0] === 'topologySpreadConstraints' ? topologyKey : canonical(item);
  };
  const list = valueAt<unknown[]>(spec, path) ?? [];
  const isOwn = list.some((item) => identityOf(item) === identityOf(value));
  return isOwn ? spec : withValue(spec, path, [...list, value]);
}

/** Whether an object has at a mutation's path what the template had that it was learnt from. */
function isAsBefore(object: unknown, { path, was }: Mutation): boolean {
  const mutated = { path, value: was };
  const limitPath = [...path.slice(0, -2), 'limits', path.at(-1)!];
  const now = valueAt(object, path) ?? (path.at(-2) === 'requests' ? valueAt(object, limitPath) : undefined);
  if (path[0] === 'schedulerName' && now === 'default-scheduler') return was === undefined;
  if (now === undefined || was === undefined) return canonical(now) === canonical(was);
  return hasSameValue(mutated, { path, value: now });
}

/** A limit that was learnt beside a lower request would have the pod refused, which admission would not do. */
function withLimitsThatHold(container: Container, written: Container): Container {
  const { requests = {}, limits = {} } = container.resources ?? {};
  const over = Object.keys(limits).filter((name) => amountOf(name, requests[name]) > amountOf(name, limits[name]));
  return over.reduce((result, name) => {
    const isOwnLimit = limits[name] === written.resources?.limits?.[name];
    return isOwnLimit
      ? withValue(result, ['resources', 'requests', name], limits[name])
      : withValue(result, ['resources', 'limits', name], requests[name]);
  }, container);
}

/**
 * Makes the changes to a template, but where that now has another value than the one that admission saw.
 * Those are `contested`: admission overrode them, and the template has changed them since. Its new values stand.
 */
export function mutate(written: PodSpec, mutations: readonly Mutation[]): { spec: PodSpec; contested: Mutation[] } {
  if (mutations.length === 0) return { spec: written, contested: [] };
  const contested: Mutation[] = [];
  const set = <T>(target: T, original: T, mutation: Mutation, path = mutation.path): T => {
    if (isAsBefore(original, { ...mutation, path })) return withValue(target, path, mutation.value);
    const isTakenOver = hasSameValue(mutation, { path, value: valueAt(original, path) });
    const isLearntOtherwise = mutation.path === NODE_TERMS;
    if (mutation.was !== undefined && !isTakenOver && !isLearntOtherwise) contested.push(mutation);
    return target;
  };

  let spec = written;
  for (const mutation of mutations.filter(({ path }) => path[0] !== 'containers')) {
    spec = mutation.isItem ? withItem(spec, mutation) : set(spec, written, mutation);
  }
  const mutateContainer = (container: Container): Container => {
    const own = mutations.filter(
      ({ path }) => path[0] === 'containers' && (path[1] === (container.name ?? '') || path[1] === EVERY_CONTAINER),
    );
    const changed = own.reduce((result, each) => set(result, container, each, each.path.slice(2)), container);
    return withLimitsThatHold(changed, container);
  };
  for (const list of CONTAINER_LISTS) {
    if (spec[list] !== undefined) spec = { ...spec, [list]: spec[list].map(mutateContainer) };
  }
  return { spec, contested };
}
