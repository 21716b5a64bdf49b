// The objects that a pod names. The fields are read as they were written, so any may be malformed.
import { createHash } from 'node:crypto';
import { mappingsIn } from '../support/values';

export interface Named {
  readonly kind: 'ServiceAccount' | 'ConfigMap' | 'Secret';
  readonly name: string;

  /** An entry of it that must be there too. */
  readonly key?: string;

  /** The field that names it, in words. */
  readonly by: string;
}

/** An object that a pod uses, or would use if it were there. */
export interface Use extends Omit<Named, 'key'> {
  readonly isOptional: boolean;

  /** Empty where the pod gets them all. */
  readonly keys: readonly string[];

  /** The variable that gets the one key. Its name may say what the key's does not. */
  readonly variable?: string;
}

export function containersIn(spec: any): any[] {
  return [...mappingsIn(spec?.initContainers), ...mappingsIn(spec?.containers)];
}

/** The names of the volumes that a container mounts, as a folder or as a device. */
export function mountsOf(container: any): string[] {
  const names = [...mappingsIn(container.volumeMounts), ...mappingsIn(container.volumeDevices)].map(({ name }) => name);
  return names.filter((name) => typeof name === 'string');
}

function useOf(kind: Named['kind'], source: any, by: string, variable?: string): Use[] {
  const name = source?.secretName ?? source?.name;
  if (typeof name !== 'string' || name === '') return [];
  const keys = [source, ...mappingsIn(source.items)].map(({ key }) => key).filter((key) => typeof key === 'string');
  return [{ kind, name, by, isOptional: source.optional === true, keys, variable }];
}

function inVariables(container: any): Use[] {
  const by = `container ${container.name}`;
  return [...mappingsIn(container.envFrom), ...mappingsIn(container.env)].flatMap((entry) => [
    ...useOf('ConfigMap', entry.configMapRef ?? entry.valueFrom?.configMapKeyRef, by, entry.name),
    ...useOf('Secret', entry.secretRef ?? entry.valueFrom?.secretKeyRef, by, entry.name),
  ]);
}

function inVolume(volume: any): Use[] {
  const by = `volume ${volume.name}`;
  return [volume, ...mappingsIn(volume.projected?.sources)].flatMap(({ configMap, secret }) => [
    ...useOf('ConfigMap', configMap, by),
    ...useOf('Secret', secret, by),
  ]);
}

/** What some containers of a pod use. The kubelet passes over a volume that no container mounts. */
export function usesOf(spec: any, containers = containersIn(spec)): Use[] {
  const mounted = new Set(containers.flatMap(mountsOf));
  return [
    ...useOf('ServiceAccount', { name: spec?.serviceAccountName || spec?.serviceAccount }, 'serviceAccountName'),
    ...containers.flatMap(inVariables),
    ...mappingsIn(spec?.volumes).flatMap((volume) => (mounted.has(volume.name) ? inVolume(volume) : [])),
  ];
}

/** Those without which it cannot start. */
export function namedByPod(spec: any): Named[] {
  return usesOf(spec)
    .filter(({ isOptional }) => !isOptional)
    .flatMap(({ kind, name, keys, by }) => [{ kind, name, by }, ...keys.map((key) => ({ kind, name, key, by }))]);
}

/** Stands for a name in a dump, which is to tell nothing of a cluster's Secrets. */
export function digestOf({ kind, name }: Pick<Named, 'kind' | 'name'>): string {
  return createHash('sha256').update(`${kind}/${name}`).digest('hex').slice(0, 12);
}
