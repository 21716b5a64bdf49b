import type { Siblings } from '../kinds';
import { type Applying, applier } from './applying';
import type { CheckInput } from './input';
import { apiGroupOf, idOfObject, nameOf } from '../kinds/kind-info';
import { type Location, namespaceOf, objectId, type SourcedObject } from '../kubernetes/objects';
import type { KubeObject, Node, Pod } from '../kubernetes/types';
import { cached, groupBy } from '../support/collections';

/** An object that a finding can be about. One among the manifests is as it will be once it is applied. */
export interface Subject extends SourcedObject {
  /** For a cluster-scoped object, the default namespace. */
  readonly namespace: string;
  readonly name: string;

  /** `Kind/namespace/name`, or `Kind/name` for a cluster-scoped object. */
  readonly id: string;

  /** Its place in the input. The manifests come before the cluster's objects. */
  readonly position: number;

  /** It is in the cluster, and not among the manifests. */
  readonly fromCluster: boolean;

  /** The report is about it: it is among the manifests, or the whole cluster is judged. */
  readonly reported: boolean;

  /** The object as the cluster has it now. For one among the manifests, that is the version that it replaces. */
  readonly live?: KubeObject;

  /** Set for one among the manifests. */
  readonly applying?: Applying;
}

/** The object as the input has it, which is what a fix edits. */
export function asWritten({ object, applying }: Subject): KubeObject {
  return applying?.manifest ?? object;
}

/** The same for two versions of one object. */
export function objectKey(object: KubeObject, defaultNamespace: string): string {
  return `${apiGroupOf(object)} ${idOfObject(object, defaultNamespace)}`;
}

/** The objects that there are once the manifests are applied to the cluster. */
export class Catalog {
  /** Those that the report is about. */
  public readonly subjects: readonly Subject[];
  public readonly everySubject: readonly Subject[];

  private readonly byKind: ReadonlyMap<string, Subject[]>;
  private readonly byId: ReadonlyMap<string, Subject>;
  private readonly byNamespace: ReadonlyMap<string, Subject[]>;
  private readonly siblings = new Map<string, Siblings>();
  private readonly dumpedKinds: ReadonlySet<string>;

  constructor(input: CheckInput) {
    const { objects, clusterObjects = [], pruned = [], spared = [], namespace: defaultNamespace } = input;
    this.dumpedKinds = new Set([...clusterObjects, ...pruned].map(({ object }) => object.kind));
    const keyOf = ({ object }: SourcedObject): string => objectKey(object, defaultNamespace);
    const dumped = new Map(clusterObjects.map((source) => [keyOf(source), source]));
    const applied = new Set(objects.map(keyOf));
    const untouched = [...dumped].filter(([key]) => !applied.has(key)).map(([, source]) => source);

    const apply = applier(input, keyOf, dumped);

    this.everySubject = [...objects, ...untouched, ...spared].map((source, position) => {
      const { object, unedited, file, line } = source;
      const fromCluster = position >= objects.length;
      return {
        ...(fromCluster ? { object } : apply(source)),
        unedited,
        file,
        line,
        namespace: namespaceOf(object, defaultNamespace) ?? defaultNamespace,
        name: nameOf(object),
        id: idOfObject(object, defaultNamespace),
        position,
        fromCluster,
        reported: input.audit || input.withNeighbours || !fromCluster,
        live: dumped.get(keyOf(source))?.object,
      };
    });
    this.subjects = this.everySubject.filter(({ reported }) => reported);
    this.byKind = groupBy(this.everySubject, ({ object }) => object.kind);
    this.byNamespace = groupBy(this.everySubject, ({ namespace }) => namespace);
    this.byId = new Map(this.everySubject.map((subject) => [subject.id, subject]));
  }

  /** Those of a kind that the report is about. */
  public all(group: string, kind: string): Subject[] {
    return this.everything(group, kind).filter(({ reported }) => reported);
  }

  /** `group` is empty for the core group. Other projects reuse kinds such as Service and NodePool. */
  public everything(group: string, kind: string): Subject[] {
    return (this.byKind.get(kind) ?? []).filter(({ object }) => apiGroupOf(object) === group);
  }

  /** Whether the dump lists a kind, so that an object of it that is not here does not exist. */
  public clusterLists(kind: string): boolean {
    return this.dumpedKinds.has(kind);
  }

  public find(kind: string, namespace: string, name: string): Subject | undefined {
    return this.byId.get(objectId(kind, namespace, name));
  }

  public findById(id: string): Subject | undefined {
    return this.byId.get(id);
  }

  public findClusterWide(kind: string, name: string): Subject | undefined {
    return this.byId.get(objectId(kind, undefined, name));
  }

  public namespaceLabels(name: string): Record<string, string> {
    return { ...this.findClusterWide('Namespace', name)?.object.metadata?.labels };
  }

  public inNamespace(namespace: string): readonly Subject[] {
    return this.byNamespace.get(namespace) ?? [];
  }

  public siblingsIn(namespace: string): Siblings {
    return cached(this.siblings, namespace, () => {
      const objects = this.inNamespace(namespace).map(({ object }) => object);
      const byKind = groupBy(objects, ({ kind }) => kind);
      return { ofKind: (kind) => byKind.get(kind) ?? [] };
    });
  }
}

/** Where a node or a pod of the dump was read. */
export function locationOf(input: CheckInput, object: Node | Pod): Location {
  return input.locate?.(object) ?? { file: '<cluster>', line: 1 };
}

export function nodeSubject(input: CheckInput, name: string): Subject {
  const object = input.nodes.find(({ metadata }) => metadata?.name === name)!;
  return {
    ...locationOf(input, object),
    object,
    namespace: input.namespace,
    name,
    id: objectId('Node', undefined, name),
    position: Number.MAX_SAFE_INTEGER,
    fromCluster: true,
    reported: true,
  };
}
