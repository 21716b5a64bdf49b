import type { FieldsFor } from './value-shapes';
import { sizeQuantity } from '../../policy/sizes';
import { dnsLabel, labels, objectName } from '../../policy/syntax';
import { isRecord } from '../../support/values';
import { enumOf, propsOf } from '../../validation/props';
import { checked, listOf, refine, refusal, type Shape, when } from '../../validation/shape';
import { k8s, PersistentVolumeAccessMode, PersistentVolumeClaimProps, PersistentVolumeMode } from '../cdk8s/plus';

/** A claim that each member of a StatefulSet gets. `storage` is required, and `accessModes` defaults to `READ_WRITE_ONCE`. */
export interface VolumeClaimTemplateProps extends PersistentVolumeClaimProps {
  /** The name of the volume in the pod. A member's claim is named `<name>-<pod>`. */
  readonly name: string;
}

/** The claim templates of a StatefulSet, on every cdk8s-plus line. */
export interface VolumeClaimOptions {
  /**
   * The claims that each member gets. Mount one through `claimVolume()`, or through any `Volume` of its name.
   * @default - none
   */
  readonly volumeClaimTemplates?: VolumeClaimTemplateProps[];
}

const accessModes = checked(listOf(enumOf('PersistentVolumeAccessMode', PersistentVolumeAccessMode)), (modes) => {
  if (modes.length > 1 && modes.includes(PersistentVolumeAccessMode.READ_WRITE_ONCE_POD)) {
    throw refusal(modes, 'ReadWriteOncePod allows no other mode; keep one');
  }
});

const annotations = when<Record<string, string>>(
  (value) => isRecord(value) && Object.values(value).every((entry) => typeof entry === 'string'),
  'use an object of strings',
);

const templateFields = propsOf(
  {
    name: dnsLabel,
    storage: sizeQuantity,
    accessModes,
    // The empty name asks for a volume of no class.
    storageClassName: ((value, written) => (value === '' ? value : objectName(value, written))) as Shape<string>,
    volumeMode: enumOf('PersistentVolumeMode', PersistentVolumeMode),
    volume: when<{ name: string }>(
      (value) => isRecord(value) && typeof value.name === 'string',
      'use a PersistentVolume',
    ),
    metadata: propsOf({ name: dnsLabel, labels, annotations }),
  } satisfies FieldsFor<VolumeClaimTemplateProps>,
  { required: ['name', 'storage'] },
);

export const claimTemplates: Shape<k8s.KubePersistentVolumeClaimProps[]> = (value, written, gathered) => {
  const seen = new Set<string>();
  return listOf(
    refine(templateFields, (template, fault) => {
      const { name, storage, metadata } = template;
      if (name === undefined) return undefined;
      if (seen.has(name)) fault(refusal(name, 'another template has this name; give each its own', 'name'));
      if ((metadata?.name ?? name) !== name) {
        fault(refusal(metadata?.name, `the template's name is ${name}; remove metadata.name`, 'metadata', 'name'));
      }
      seen.add(name);
      return {
        metadata: { ...metadata, name },
        spec: {
          accessModes: template.accessModes?.length
            ? template.accessModes
            : [PersistentVolumeAccessMode.READ_WRITE_ONCE],
          resources: { requests: { storage: k8s.Quantity.fromString(storage ?? '') } },
          storageClassName: template.storageClassName,
          volumeMode: template.volumeMode ?? PersistentVolumeMode.FILE_SYSTEM,
          volumeName: template.volume?.name,
        },
      };
    }),
  )(value, written, gathered);
};

/**
 * cdk8s-plus mounts only a `Volume`, and adds it to the pod. One that has a template's name, or is a claim of that name,
 * stands for the template: the controller supplies the real one.
 */
export function withClaimMounts(spec: k8s.PodSpec, templateNames: readonly string[]): k8s.PodSpec {
  const volumes = spec.volumes ?? [];
  const templateOf = new Map<string, string>();
  for (const template of templateNames) {
    const named = volumes.filter(({ name }) => name === template);
    const standIns =
      named.length > 0 ? named : volumes.filter((volume) => volume.persistentVolumeClaim?.claimName === template);
    for (const { name } of standIns) templateOf.set(name, template);
  }
  if (templateOf.size === 0) return spec;

  const readOnly = new Set(volumes.filter((volume) => volume.persistentVolumeClaim?.readOnly).map(({ name }) => name));
  const remount = (container: k8s.Container): k8s.Container => ({
    ...container,
    volumeMounts: container.volumeMounts?.map((mount) =>
      templateOf.has(mount.name)
        ? { ...mount, name: templateOf.get(mount.name)!, ...(readOnly.has(mount.name) && { readOnly: true }) }
        : mount,
    ),
  });
  const rest = volumes.filter(({ name }) => !templateOf.has(name));
  return {
    ...spec,
    containers: spec.containers.map(remount),
    initContainers: spec.initContainers?.map(remount),
    volumes: rest.length > 0 ? rest : undefined,
  };
}
