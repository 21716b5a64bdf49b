import { objectId, type SourcedObject } from '../kubernetes/objects';
import type { Siblings } from '../kinds';
import { apiGroupOf, nameOf } from '../kinds/kind-info';
import type { KubeObject } from '../kubernetes/types';
import { cached, groupBy } from '../support/collections';

/** An object that a finding can be about. */
export interface Subject extends SourcedObject {
  readonly namespace: string;
  readonly name: string;

  /** `Kind/namespace/name`. */
  readonly id: string;

  /** Its place in the input. */
  readonly position: number;
}

/** The manifests' objects, by kind and by name. */
export class Catalog {
  public readonly subjects: readonly Subject[];
  private readonly byKind: ReadonlyMap<string, Subject[]>;
  private readonly byId: ReadonlyMap<string, Subject>;
  private readonly byKindAndNamespace = new Map<string, Map<string, Subject[]>>();

  constructor(objects: readonly SourcedObject[], defaultNamespace: string) {
    this.subjects = objects.map((source, position) => {
      const namespace = source.object.metadata?.namespace || defaultNamespace;
      const name = nameOf(source.object);
      return { ...source, namespace, name, id: objectId(source.object.kind, namespace, name), position };
    });
    this.byKind = groupBy(this.subjects, ({ object }) => object.kind);
    this.byId = new Map(this.subjects.map((subject) => [subject.id, subject]));
  }

  /** `group` is empty for the core group. Other projects reuse kinds such as Service and NodePool. */
  public all(group: string, kind: string): Subject[] {
    return (this.byKind.get(kind) ?? []).filter(({ object }) => apiGroupOf(object) === group);
  }

  public find(kind: string, namespace: string, name: string): Subject | undefined {
    return this.byId.get(objectId(kind, namespace, name));
  }

  /** Tools often write a namespace on these too, which the API server ignores. */
  public findClusterWide(kind: string, name: string): Subject | undefined {
    return this.byKind.get(kind)?.find((subject) => subject.name === name);
  }

  public siblingsIn(namespace: string): Siblings {
    return {
      ofKind: (kind): KubeObject[] => {
        const byNamespace = cached(this.byKindAndNamespace, kind, () =>
          groupBy(this.byKind.get(kind) ?? [], (subject) => subject.namespace),
        );
        return (byNamespace.get(namespace) ?? []).map(({ object }) => object);
      },
    };
  }
}
