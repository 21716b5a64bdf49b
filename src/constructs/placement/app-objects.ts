import { ApiObject, Chart } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { Path, Siblings } from '../../kinds';
import type { KubeObject } from '../../kubernetes/types';
import { cached } from '../../support/collections';
import { DEFAULT_NAMESPACE } from '../budgets/app-budgets';
import { isOurs, originalJson } from '../cdk8s/api-objects';
import { quickJson } from '../cdk8s/quick-json';
import { isList, itemsOf } from '../list-items';

/** An object that others wrote: the output of an `ApiObject`, or one item of it where that is a list. */
export interface AppObject {
  readonly holder: ApiObject;

  /** Where the item is in the holder's output. Empty outside a list. */
  readonly path: Path;
  readonly json: KubeObject;
  readonly namespace: string;
}

export function foreignObjectsUnder(scope: IConstruct): ApiObject[] {
  return scope.node
    .findAll()
    .filter((construct): construct is ApiObject => ApiObject.isApiObject(construct) && !isOurs(construct));
}

/** `Deployment web (app/chart/web-deployment)`, for errors. */
export function describe({ json, holder }: AppObject): string {
  return `${json.kind} ${json.metadata?.name ?? json.metadata?.generateName ?? 'without a name'} (${holder.node.path})`;
}

/** cdk8s-plus repeats the terms of `spread: true` at each serialization, so such a workload is read only where it is a target. */
function changesWhenRead(object: ApiObject): boolean {
  return Reflect.get(object.node.scope!, 'spread') === true;
}

const PLAIN_KEYS = new Set(['apiVersion', 'kind', 'metadata', 'spec']);

/** A placed object is serialized twice, to read it and to write it. For one that is only data, as included ones are, both can be quick. */
function serializeQuickly(object: ApiObject): void {
  const props: KubeObject | undefined = Reflect.get(object, 'props');
  if (
    object.toJson !== ApiObject.prototype.toJson ||
    props?.spec == null ||
    !Object.keys(props).every((key) => PLAIN_KEYS.has(key))
  ) {
    return;
  }
  object.toJson = () => quickJson(object, () => props.spec);
}

/** The objects of an app in one synth. Each is serialized when first asked for, and only once. */
export class AppObjects {
  private readonly holders = new Map<string, ApiObject[]>();
  private readonly entries = new Map<ApiObject, AppObject[]>();
  private readonly byKind = new Map<string, AppObject[]>();
  private readonly near = new Map<Chart, Map<string, KubeObject[]>>();

  public constructor(app: IConstruct) {
    for (const object of foreignObjectsUnder(app)) {
      if (!changesWhenRead(object)) cached(this.holders, isList(object) ? 'List' : object.kind, () => []).push(object);
    }
  }

  public entriesOf(holder: ApiObject): readonly AppObject[] {
    return cached(this.entries, holder, () => {
      serializeQuickly(holder);
      return itemsOf(originalJson(holder)).map(({ json, path }) => ({
        holder,
        path,
        json,
        namespace: json.metadata?.namespace || DEFAULT_NAMESPACE,
      }));
    });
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
    return {
      ofKind: (kind) =>
        cached(
          cached(this.near, chart, () => new Map()),
          `${namespace}/${kind}`,
          () => find(kind),
        ),
    };
  }
}
