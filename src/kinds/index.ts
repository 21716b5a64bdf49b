import { apiGroupOf, type Circumstances, type Siblings, type KindInfo } from './kind-info';
import { KNOWN_WORKLOAD_KINDS } from './known';
import type { Layout } from './layout';
import type { PodSet } from './pod-set';
import type { KubeObject } from '../kubernetes/types';
import { QUORUM_ANNOTATION } from '../kubernetes/well-known';

export type { Layout, Path } from './layout';
export type { ControllerKind, PodSet, UpdateStrategy } from './pod-set';
export type { Circumstances, Siblings, KindInfo } from './kind-info';
export { hasPodTemplate, signOfPods } from './unknown-kinds';

type TypeMeta = Pick<KubeObject, 'apiVersion' | 'kind'>;

let kindsInForce = KNOWN_WORKLOAD_KINDS;

/** Has `run`, which must not be async, know more kinds: those that an app has described to its Placements. */
export function withCustomKinds<T>(kinds: readonly KindInfo[], run: () => T): T {
  const before = kindsInForce;
  kindsInForce = [...before, ...kinds];
  try {
    return run();
  } finally {
    kindsInForce = before;
  }
}

/** What is known of an object's API group and kind, whatever its version. */
export function workloadKindOf(object: TypeMeta, kinds: readonly KindInfo[] = kindsInForce): KindInfo | undefined {
  return kinds.find(({ group, kind }) => kind === object.kind && group === apiGroupOf(object));
}

/** Whether a kind is neither one of Kubernetes' own nor a known workload. */
export function isUnknownKind(object: TypeMeta): boolean {
  return apiGroupOf(object).includes('.') && workloadKindOf(object) === undefined;
}

/** The paths of an object's pod spec and placement fields. Undefined for a kind that is no known workload. */
export function layoutOf(object: TypeMeta): Layout | undefined {
  return workloadKindOf(object)?.layout;
}

/** The pods that come of an object. Undefined for a kind that is no known workload. */
export function podSetsOf(object: KubeObject, siblings: Siblings, circumstances?: Circumstances): PodSet[] | undefined {
  const sets = workloadKindOf(object)?.podSets(object, siblings, circumstances);
  const quorum = object.metadata?.annotations?.[QUORUM_ANNOTATION];
  return quorum === undefined ? sets : sets?.map((set) => ({ ...set, quorum: quorum === 'true' }));
}
