import { Distribution, NAMESPACE } from './distributions';
import { deploymentOf, grant, Manifests, namespaced, singleReplicaExcuse } from './manifests';
import { lockedDown, nonRoot } from './pod';
import type { CoreDnsAutoscaling } from './props';
import type { PlacementFields } from '../../policy/pod-fields';

const DEFAULT_IMAGE = 'registry.k8s.io/cpa/cluster-proportional-autoscaler:v1.9.0';
const HEALTH_PORT = 8080;

function linearParams({
  coresPerReplica = 256,
  nodesPerReplica = 16,
  minReplicas,
  maxReplicas,
}: CoreDnsAutoscaling): string {
  return JSON.stringify({
    coresPerReplica,
    nodesPerReplica,
    min: minReplicas,
    max: maxReplicas,
    // It would override a minimum of 1.
    preventSinglePointFailure: minReplicas !== 1,
    // The pods on a cordoned node still ask.
    includeUnschedulableNodes: true,
  });
}

/** It has no `--nodelabels`: DNS serves every node, wherever its pods run. */
export function autoscalerPodSpec(
  { name, autoscalerName }: Distribution,
  { image = DEFAULT_IMAGE }: CoreDnsAutoscaling,
  nodes: PlacementFields,
): object {
  return {
    ...nodes,
    containers: [
      {
        name: 'autoscaler',
        image,
        command: [
          '/cluster-proportional-autoscaler',
          `--namespace=${NAMESPACE}`,
          `--configmap=${autoscalerName}`,
          `--target=Deployment/${name}`,
          '--logtostderr=true',
        ],
        resources: { requests: { cpu: '20m', memory: '32Mi' } },
        readinessProbe: { httpGet: { path: '/healthz', port: HEALTH_PORT } },
        securityContext: lockedDown(),
      },
    ],
    dnsPolicy: 'Default',
    securityContext: { ...nonRoot(), seccompProfile: { type: 'RuntimeDefault' } },
    serviceAccountName: autoscalerName,
  };
}

/** The parameters are in a ConfigMap of ours, so that a change to them applies and the autoscaler needs no right to create one. */
export function autoscalerManifests(
  { name: target, autoscalerName: name }: Distribution,
  autoscaling: CoreDnsAutoscaling,
  pod: unknown,
): Manifests {
  const labels = { 'k8s-app': name };
  const annotations = singleReplicaExcuse('While the autoscaler is away, CoreDNS keeps its count.');
  return {
    AutoscalerServiceAccount: namespaced('v1', 'ServiceAccount', { name }),
    ...grant('Autoscaler', 'ClusterRole', `system:${name}`, name, [
      { apiGroups: [''], resources: ['nodes'], verbs: ['list', 'watch'] },
    ]),
    ...grant('Autoscaler', 'Role', name, name, [
      { apiGroups: [''], resources: ['configmaps'], resourceNames: [name], verbs: ['get'] },
      { apiGroups: ['apps'], resources: ['deployments/scale'], resourceNames: [target], verbs: ['get', 'update'] },
    ]),
    AutoscalerConfigMap: namespaced('v1', 'ConfigMap', { name }, { data: { linear: linearParams(autoscaling) } }),
    Autoscaler: deploymentOf({ name, labels, annotations }, labels, pod, { replicas: 1 }),
  };
}
