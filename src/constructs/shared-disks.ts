// A claim that only one node can mount holds all the pods that share it on that node.
import type { IConstruct } from 'constructs';
import { DEFAULT_NAMESPACE, objectsOfKind } from './app-objects';
import { apiObjectsUnder } from './cdk8s/api-objects';
import { oncePerSynth } from './cdk8s/synthesis';
import type { PodSpec } from '../kubernetes/types';

function singleNodeClaims(app: IConstruct): Set<string> {
  const isSingleNode = (modes: unknown): boolean =>
    Array.isArray(modes) && modes.length > 0 && modes.every((mode) => String(mode).startsWith('ReadWriteOnce'));
  return new Set(
    objectsOfKind(apiObjectsUnder(app), ['PersistentVolumeClaim'])
      .filter(({ json }) => isSingleNode(json.spec?.accessModes))
      .map(({ json, namespace }) => `${namespace}/${json.metadata?.name}`),
  );
}

/** The name of such a claim of the app, if a pod mounts one. Only the check can see those of the cluster. */
export function sharedDiskOf(
  scope: IConstruct,
  namespace: string | undefined,
  { volumes }: PodSpec,
): string | undefined {
  const claims = oncePerSynth(scope, singleNodeClaims);
  return (Array.isArray(volumes) ? volumes : [])
    .map((volume): string | undefined => volume?.persistentVolumeClaim?.claimName)
    .find((name) => name !== undefined && claims().has(`${namespace || DEFAULT_NAMESPACE}/${name}`));
}
