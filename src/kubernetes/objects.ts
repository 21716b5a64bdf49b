import type { KubeObject } from './types';

/** A place in a file. Lines count from 1. */
export interface Location {
  readonly file: string;
  readonly line: number;
}

/** An object and where it was read. */
export interface SourcedObject extends Location {
  readonly object: KubeObject;
}

/** `Kind/namespace/name`, by which reports and ignore files name an object. A cluster-scoped one is `Kind/name`. */
export function objectId(kind: string, namespace: string | undefined, name: string): string {
  return namespace === undefined ? `${kind}/${name}` : `${kind}/${namespace}/${name}`;
}

/** The parts of an `objectId`. */
export function parseObjectId(id: string): { kind: string; namespace?: string; name: string } {
  const [kind, second = '', ...rest] = id.split('/');
  return rest.length === 0 ? { kind, name: second } : { kind, namespace: second, name: rest.join('/') };
}

const CLUSTER_SCOPED_KINDS = new Set([
  'ClusterRole',
  'ClusterRoleBinding',
  'CustomResourceDefinition',
  'MutatingWebhookConfiguration',
  'Namespace',
  'Node',
  'PersistentVolume',
  'PriorityClass',
  'RuntimeClass',
  'StorageClass',
  'ValidatingWebhookConfiguration',
]);

/** The namespace that an object is in. Tools often write one on cluster-scoped objects too, which the API ignores. */
export function namespaceOf({ apiVersion, kind, metadata }: KubeObject, defaultNamespace: string): string | undefined {
  const clusterScoped = CLUSTER_SCOPED_KINDS.has(kind) || apiVersion.startsWith('karpenter.');
  return clusterScoped ? undefined : metadata?.namespace || defaultNamespace;
}
