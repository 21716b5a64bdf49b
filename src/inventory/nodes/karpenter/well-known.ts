// The labels that Karpenter and its cloud providers put on a node without being asked to.
import { CAPACITY_TYPE_LABEL } from '../../../kubernetes/karpenter';
import { ARCH_LABEL, INSTANCE_TYPE_LABEL, OS_LABEL } from '../../../kubernetes/machine-labels';
import { ZONE_LABEL } from '../../../kubernetes/well-known';
import { isZoneAlias } from '../zone-labels';

/** What a NodePool offers of these labels when it requires no values. Karpenter takes the first that a pod allows. */
export const DEFAULT_VALUES: ReadonlyMap<string, readonly string[]> = new Map([
  [OS_LABEL, ['linux']],
  [ARCH_LABEL, ['amd64', 'arm64']],
  [CAPACITY_TYPE_LABEL, ['spot', 'on-demand']],
]);

const OLD_KEYS = new Map([
  ['beta.kubernetes.io/os', OS_LABEL],
  ['beta.kubernetes.io/arch', ARCH_LABEL],
  ['beta.kubernetes.io/instance-type', INSTANCE_TYPE_LABEL],
  ['failure-domain.beta.kubernetes.io/region', 'topology.kubernetes.io/region'],
]);

/** By the kind of its node classes, how a provider's labels for the properties of a machine start. */
const MACHINE_PREFIXES = new Map([
  ['EC2NodeClass', 'karpenter.k8s.aws/instance-'],
  // EKS Auto Mode.
  ['NodeClass', 'eks.amazonaws.com/instance-'],
  ['AKSNodeClass', 'karpenter.azure.com/sku-'],
  ['GCENodeClass', 'karpenter.k8s.gcp/instance-'],
]);
const PROVIDER_PREFIXES = [
  'karpenter.k8s.aws/',
  'karpenter.azure.com/',
  'kubernetes.azure.com/',
  'topology.k8s.aws/',
  'topology.kubernetes.io/',
  'node.kubernetes.io/windows-build',
];

/** The key that Karpenter reads in place of an older or a disk driver's one. */
export function normalizedKey(key: string): string {
  return isZoneAlias(key) ? ZONE_LABEL : (OLD_KEYS.get(key) ?? key);
}

/** Whether the instance type decides a label's value. */
export function describesMachine(key: string): boolean {
  const isStandard = key === INSTANCE_TYPE_LABEL || key === ARCH_LABEL || key === OS_LABEL;
  return isStandard || [...MACHINE_PREFIXES.values()].some((prefix) => key.startsWith(prefix));
}

/** Whether a pod may ask for a label that the NodePool does not name. */
export function isWellKnown(key: string): boolean {
  return DEFAULT_VALUES.has(key) || describesMachine(key) || PROVIDER_PREFIXES.some((prefix) => key.startsWith(prefix));
}

/** The key under which a provider gives a property of its machines, such as `cpu`, by its kind of node class. */
export function machineKey(nodeClassKind: string | undefined, property: string): string {
  return (MACHINE_PREFIXES.get(nodeClassKind ?? '') ?? MACHINE_PREFIXES.get('EC2NodeClass')) + property;
}
