// What the kubelet and the cloud say about a node's machine.
export const OS_LABEL = 'kubernetes.io/os';
export const ARCH_LABEL = 'kubernetes.io/arch';
export const INSTANCE_TYPE_LABEL = 'node.kubernetes.io/instance-type';
