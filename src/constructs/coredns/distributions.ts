import { CoreDnsDistribution } from './props';
import type { Labels, Toleration } from '../../kubernetes/types';

export const NAMESPACE = 'kube-system';
export const SERVICE_ACCOUNT = 'coredns';

/** What must match the installed CoreDNS for ours to apply over it. */
export interface Distribution {
  /** Of the Deployment and its ConfigMap. */
  readonly name: string;
  readonly serviceName: string;
  readonly roleName: string;
  readonly autoscalerName: string;
  readonly selector: Labels;
  readonly serviceSelector: Labels;
  readonly clusterIP?: string;

  /** A client-side apply tells ports apart by number alone, so it would mangle the two on 53 if their names changed. */
  readonly portNames: { readonly udp: string; readonly tcp: string; readonly metrics: string };
  readonly tolerations: readonly Toleration[];

  /** k3s keeps the nodes' names in the ConfigMap, and its users' additions in another. */
  readonly k3sFiles?: boolean;

  /** The distribution runs an autoscaler that outlives its CoreDNS. */
  readonly scalesItself?: boolean;
  readonly memoryLimit: string;

  /** For one that runs NodeLocal DNS by default, the setting that stops it. */
  readonly nodeLocalDnsSwitch?: string;
}

const KUBE_DNS = { 'k8s-app': 'kube-dns' };

const COMMON: Distribution = {
  name: 'coredns',
  serviceName: 'kube-dns',
  roleName: 'system:coredns',
  autoscalerName: 'coredns-autoscaler',
  selector: KUBE_DNS,
  serviceSelector: KUBE_DNS,
  memoryLimit: '170Mi',
  portNames: { udp: 'dns', tcp: 'dns-tcp', metrics: 'metrics' },
  tolerations: [
    { key: 'CriticalAddonsOnly', operator: 'Exists' },
    { effect: 'NoSchedule', key: 'node-role.kubernetes.io/control-plane', operator: 'Exists' },
  ],
};

const RKE2_NAME = 'rke2-coredns-rke2-coredns';
const RKE2_SELECTOR = {
  'app.kubernetes.io/instance': 'rke2-coredns',
  'app.kubernetes.io/name': 'rke2-coredns',
  ...KUBE_DNS,
};

export const DISTRIBUTIONS: Readonly<Record<CoreDnsDistribution, Distribution>> = {
  [CoreDnsDistribution.KUBEADM]: { ...COMMON, clusterIP: '10.96.0.10' },
  [CoreDnsDistribution.K3S]: { ...COMMON, clusterIP: '10.43.0.10', k3sFiles: true },
  // Our autoscaler takes the name of kubespray's, so that it replaces that one and does not fight it.
  [CoreDnsDistribution.KUBESPRAY]: {
    ...COMMON,
    clusterIP: '10.233.0.3',
    serviceName: 'coredns',
    autoscalerName: 'dns-autoscaler',
    scalesItself: true,
    memoryLimit: '300Mi',
    nodeLocalDnsSwitch: 'enable_nodelocaldns: false',
  },
  [CoreDnsDistribution.EKS]: { ...COMMON, selector: { 'eks.amazonaws.com/component': 'coredns', ...KUBE_DNS } },
  [CoreDnsDistribution.RKE2]: {
    ...COMMON,
    name: RKE2_NAME,
    serviceName: RKE2_NAME,
    roleName: RKE2_NAME,
    selector: RKE2_SELECTOR,
    serviceSelector: RKE2_SELECTOR,
    clusterIP: '10.43.0.10',
    portNames: { udp: 'udp-53', tcp: 'tcp-53', metrics: 'tcp-9153' },
    tolerations: [
      ...COMMON.tolerations,
      { effect: 'NoExecute', key: 'node-role.kubernetes.io/etcd', operator: 'Exists' },
    ],
  },
};
