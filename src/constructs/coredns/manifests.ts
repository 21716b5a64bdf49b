import type { ApiObjectMetadata, ApiObjectProps } from 'cdk8s';
import { PORTS } from './corefile';
import { NAMESPACE, SERVICE_ACCOUNT } from './distributions';
import { portsOf } from './pod';
import type { CoreDnsSettings } from './settings';
import type { Labels } from '../../kubernetes/types';
import { IGNORE_ANNOTATION_PREFIX } from '../../kubernetes/well-known';

/** Objects as plain data, by their construct ids. A cluster-wide one has no namespace. */
export type Manifests = Readonly<Record<string, ApiObjectProps>>;

const RBAC = 'rbac.authorization.k8s.io';

export function namespaced(
  apiVersion: string,
  kind: string,
  metadata: ApiObjectMetadata,
  fields: object = {},
): ApiObjectProps {
  return { apiVersion, kind, metadata: { ...metadata, namespace: NAMESPACE }, ...fields };
}

/** A role, and its binding to a ServiceAccount. Their ids are the kinds, after `idPrefix`. */
export function grant(
  idPrefix: string,
  kind: 'Role' | 'ClusterRole',
  name: string,
  serviceAccount: string,
  rules: readonly object[],
): Manifests {
  const common = { apiVersion: `${RBAC}/v1`, metadata: { name, ...(kind === 'Role' && { namespace: NAMESPACE }) } };
  return {
    [`${idPrefix}${kind}`]: { ...common, kind, rules },
    [`${idPrefix}${kind}Binding`]: {
      ...common,
      kind: `${kind}Binding`,
      roleRef: { apiGroup: RBAC, kind, name },
      subjects: [{ kind: 'ServiceAccount', name: serviceAccount, namespace: NAMESPACE }],
    },
  };
}

/** What the CoreDNS pods need before they start. `corefile` may be a `Lazy`. */
export function supportManifests({ distribution }: CoreDnsSettings, corefile: unknown): Manifests {
  const verbs = ['list', 'watch'];
  return {
    ServiceAccount: namespaced('v1', 'ServiceAccount', { name: SERVICE_ACCOUNT }),
    ...grant('', 'ClusterRole', distribution.roleName, SERVICE_ACCOUNT, [
      { apiGroups: [''], resources: ['endpoints', 'services', 'pods', 'namespaces'], verbs },
      { apiGroups: ['discovery.k8s.io'], resources: ['endpointslices'], verbs },
    ]),
    ConfigMap: namespaced('v1', 'ConfigMap', { name: distribution.name }, { data: { Corefile: corefile } }),
  };
}

export function serviceManifest({ distribution, clusterIP }: CoreDnsSettings): ApiObjectProps {
  const metadata = {
    name: distribution.serviceName,
    labels: {
      ...distribution.serviceSelector,
      'kubernetes.io/cluster-service': 'true',
      'kubernetes.io/name': 'CoreDNS',
    },
    annotations: { 'prometheus.io/port': `${PORTS.metrics}`, 'prometheus.io/scrape': 'true' },
  };
  const ports = portsOf(distribution).map((entry) => ({ ...entry, targetPort: entry.port }));
  return namespaced('v1', 'Service', metadata, { spec: { clusterIP, ports, selector: distribution.serviceSelector } });
}

/** Tells the check why a Deployment that reads as one replica is meant to. */
export function singleReplicaExcuse(reason: string): Labels {
  return { [`${IGNORE_ANNOTATION_PREFIX}single-replica`]: reason };
}

/** `pod` may be a `Lazy`. */
export function deploymentOf(
  metadata: ApiObjectMetadata,
  labels: Labels,
  pod: unknown,
  { replicas, strategy }: { readonly replicas?: number; readonly strategy?: object },
): ApiObjectProps {
  const template = { metadata: { labels }, spec: pod };
  const spec = { replicas, selector: { matchLabels: labels }, strategy, template };
  return namespaced('apps/v1', 'Deployment', metadata, { spec });
}

export function deploymentManifest(
  { distribution: { name, selector }, replicas, autoscaling }: CoreDnsSettings,
  pod: unknown,
): ApiObjectProps {
  const annotations =
    (replicas ?? autoscaling) ? undefined : singleReplicaExcuse("The distribution's own autoscaler sets the count.");
  const labels = { ...selector, 'kubernetes.io/name': 'CoreDNS' };
  const strategy = { type: 'RollingUpdate', rollingUpdate: { maxSurge: '25%', maxUnavailable: 0 } };
  return deploymentOf({ name, labels, annotations }, selector, pod, { replicas, strategy });
}
