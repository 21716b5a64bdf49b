import type { Labels } from './types';

const DEFAULT_CLASS_ANNOTATIONS = [
  'storageclass.kubernetes.io/is-default-class',
  'storageclass.beta.kubernetes.io/is-default-class',
];

export function isDefaultClass(annotations: Labels = {}): boolean {
  return DEFAULT_CLASS_ANNOTATIONS.some((key) => annotations[key] === 'true');
}

/** By a StorageClass's parameter, whether a cloud keeps copies of its disks in every zone of the region, or in two. */
export function zonesSpannedBy(parameter: string, value: string): 'all' | 'two' | undefined {
  const setting = `${parameter}=${value}`;
  if (/^(skuName|storageAccountType)=\w+_ZRS$/i.test(setting)) return 'all';
  return /^(replication-type=regional-pd|type=hyperdisk-balanced-high-availability)$/i.test(setting)
    ? 'two'
    : undefined;
}
