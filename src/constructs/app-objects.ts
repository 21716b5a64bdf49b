import { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { Path, Siblings } from '../kinds';
import { apiObjectsUnder, isOurs, originalJson } from './cdk8s/api-objects';
import { changesWhenRead } from './cdk8s/spread';
import { expandList, isListKind, listItems } from '../kubernetes/lists';
import type { KubeObject } from '../kubernetes/types';
import { cached, groupBy } from '../support/collections';
import { isMapping } from '../support/values';

/** Where an object without a namespace is taken to land. */
export const DEFAULT_NAMESPACE = 'default';

/** The output of an `ApiObject`, or one item of it where that is a list. */
export interface AppObject {
  readonly holder: ApiObject;

  /** Where the item is in the holder's output. Empty outside a list. */
  readonly path: Path;
  readonly json: KubeObject;
  readonly namespace: string;
}

export function appObject(holder: ApiObject, json: KubeObject, path: Path = []): AppObject {
  return { holder, path, json, namespace: json.metadata?.namespace || DEFAULT_NAMESPACE };
}

/** Copies, because the expansion writes an implied kind into its items. */
function locateItems({ path }: { readonly path: Path }, items: unknown[]): { value: unknown; path: Path }[] {
  return items.map((item, index) => ({
    value: isMapping(item) ? { ...item } : item,
    path: [...path, 'items', String(index)],
  }));
}

/** The object itself, or the items of a List. */
export function appObjectsIn(holder: ApiObject, output: KubeObject = originalJson(holder)): AppObject[] {
  const items = listItems(output);
  if (items === undefined) return [appObject(holder, output)];
  return [...expandList(output, locateItems({ path: [] }, items), locateItems)]
    .filter(({ value }) => isMapping(value) && typeof value.kind === 'string')
    .map(({ value, path }) => appObject(holder, value as KubeObject, path));
}

/** As they will be written, with all that our constructs change in them. */
export function writtenObjectsIn(holder: ApiObject): AppObject[] {
  return appObjectsIn(holder, holder.toJson());
}

/** The objects of these kinds that others wrote, list items too. Nothing else is serialized. */
export function objectsOfKind(objects: readonly ApiObject[], kinds: readonly string[]): AppObject[] {
  const holders = new Set([...kinds, ...kinds.map((kind) => `${kind}List`), 'List']);
  return objects
    .filter((object) => holders.has(object.kind) && !isOurs(object))
    .flatMap((object) => appObjectsIn(object))
    .filter(({ json }) => kinds.includes(json.kind));
}

/** An app may hold the same names once for each cluster, so those of the chart that asks come first. */
export function nearest<T extends { readonly holder: ApiObject }>(
  entries: readonly T[],
  { chart }: ApiObject,
): readonly T[] {
  const near = entries.filter(({ holder }) => holder.chart === chart);
  return near.length > 0 ? near : entries;
}

/** `Deployment web (app/chart/web-deployment)`, for errors. */
export function describe({ json, holder }: AppObject): string {
  return `${json.kind} ${json.metadata?.name ?? json.metadata?.generateName ?? 'without a name'} (${holder.node.path})`;
}

/** The objects that others wrote, in one synth. Each is serialized when first asked for, and only once. */
export class AppObjects {
  private readonly holders: ReadonlyMap<string, ApiObject[]>;
  private readonly entries = new Map<ApiObject, AppObject[]>();
  private readonly byKind = new Map<string, AppObject[]>();
  private readonly near = new Map<string, KubeObject[]>();

  public constructor(app: IConstruct) {
    // Such a workload is read only where it is a target.
    const readable = apiObjectsUnder(app).filter((object) => !isOurs(object) && !changesWhenRead(object));
    this.holders = groupBy(readable, ({ kind }) => (isListKind(kind) ? 'List' : kind));
  }

  public entriesOf(holder: ApiObject): readonly AppObject[] {
    return cached(this.entries, holder, () => appObjectsIn(holder));
  }

  public ofKind(kind: string): readonly AppObject[] {
    return cached(this.byKind, kind, () =>
      [kind, 'List']
        .flatMap((key) => this.holders.get(key) ?? [])
        .flatMap((holder) => this.entriesOf(holder))
        .filter(({ json }) => json.kind === kind),
    );
  }

  /** Those of the entry's own chart come first: an app may hold the same names once for each cluster. */
  public siblingsOf({ holder: { chart }, namespace }: AppObject): Siblings {
    const find = (kind: string): KubeObject[] =>
      this.ofKind(kind)
        .filter((other) => other.namespace === namespace)
        .sort((a, b) => Number(b.holder.chart === chart) - Number(a.holder.chart === chart))
        .map(({ json }) => json);
    return { ofKind: (kind) => cached(this.near, `${kind} ${namespace} ${chart.node.path}`, () => find(kind)) };
  }
}
