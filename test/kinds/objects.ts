import { type PodSet, podSetsOf, type Siblings } from '../../src/kinds';
import type { KubeObject, ObjectMeta } from '../../src/kubernetes/types';

export function kube(
  apiVersion: string,
  kind: string,
  name: string,
  spec?: unknown,
  metadata?: ObjectMeta,
): KubeObject {
  return { apiVersion, kind, metadata: { name, ...metadata }, spec };
}

export function siblings(...objects: KubeObject[]): Siblings {
  return { ofKind: (kind) => objects.filter((object) => object.kind === kind) };
}

/** The one set of pods that an object makes. */
export function podSetOf(object: KubeObject, ...others: KubeObject[]): PodSet {
  const sets = podSetsOf(object, siblings(...others));
  expect(sets).toHaveLength(1);
  return sets![0];
}
