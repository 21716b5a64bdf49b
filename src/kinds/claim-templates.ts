import type { KubeObject } from '../kubernetes/types';
import type { ClaimTemplate } from './pod-set';

/** A PersistentVolumeClaim that an object holds as a template. */
export function claimTemplateOf({ metadata, spec }: Partial<KubeObject>): ClaimTemplate {
  const { storageClassName, accessModes, resources, selector } = spec ?? {};
  return { name: metadata?.name ?? '', storageClassName, accessModes, size: resources?.requests?.storage, selector };
}
