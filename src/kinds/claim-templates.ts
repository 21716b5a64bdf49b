import type { ClaimTemplate } from './pod-set';
import type { KubeObject } from '../kubernetes/types';

/** What operators ask for unless they are told otherwise. */
export const READ_WRITE_ONCE: readonly string[] = ['ReadWriteOnce'];

/** A PersistentVolumeClaim that an object holds as a template. */
export function claimTemplateOf({ metadata, spec }: Partial<KubeObject>): ClaimTemplate {
  const { storageClassName, accessModes, resources, selector } = spec ?? {};
  return { name: metadata?.name ?? '', storageClassName, accessModes, size: resources?.requests?.storage, selector };
}
