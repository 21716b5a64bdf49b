// What there is before the manifests are applied, for the rules that tell of a change.
import type { Catalog, Subject } from '../inventory/catalog';
import { apiGroupOf } from '../kinds/kind-info';
import type { KubeObject, Pod } from '../kubernetes/types';

export interface Before {
  /** The base over the cluster, with all that the change prunes. Without a base, the cluster alone. */
  readonly catalog: Catalog;
  readonly pods: readonly Pod[];

  /** For the pods that name none. */
  readonly namespace: string;

  /** Some of the manifests could not be read, and may hold workloads. */
  readonly mayLackWorkloads: boolean;
}

/** An object as the base has it. */
export function inBase({ catalog }: Before, { id, object }: Subject): KubeObject | undefined {
  const earlier = catalog.findById(id);
  return earlier?.fromCluster === false && apiGroupOf(earlier.object) === apiGroupOf(object)
    ? earlier.object
    : undefined;
}
