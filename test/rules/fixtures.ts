// Small builders of manifests, and the check on plain data.
import { analyze } from '../../src/analysis';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../src/kubernetes/well-known';

export { node, zonedNodes } from '../cluster/harness/nodes';
export const [HOST, ZONE] = [HOSTNAME_LABEL, ZONE_LABEL];

export const app = (name = 'web') => ({ matchLabels: { app: name } });
export const container = (requests: object = { cpu: '100m' }, more = {}) => ({
  name: 'app',
  image: 'example.org/app:1',
  resources: { requests },
  ...more,
});

function workload(kind, name, replicas, pod, spec) {
  const template = { metadata: { labels: { app: name } }, spec: { containers: [container()], ...pod } };
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name },
    spec: { replicas, selector: app(name), template, ...spec },
  };
}

export const deployment = (replicas, pod = {}, { name = 'web', ...spec }: any = {}) =>
  workload('Deployment', name, replicas, pod, spec);
export const daemonSet = (pod = {}, name = 'agent') => workload('DaemonSet', name, undefined, pod, {});
export const statefulSet = (replicas, pod = {}, { name = 'web', ...spec }: any = {}) =>
  workload('StatefulSet', name, replicas, pod, { serviceName: name, ...spec });

export const budget = (spec: object = { maxUnavailable: 1 }, name = 'web') => ({
  apiVersion: 'policy/v1',
  kind: 'PodDisruptionBudget',
  metadata: { name },
  spec: { selector: app(), ...spec },
});

export const existingPod = (name, nodeName, spec = {}, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name, labels: { app: 'other' }, ...metadata },
  spec: { nodeName, containers: [container()], ...spec },
});

export const hard = (topologyKey, more = {}) => ({
  topologyKey,
  maxSkew: 1,
  whenUnsatisfiable: 'DoNotSchedule',
  labelSelector: app(),
  ...more,
});
export const soft = (topologyKey, more = {}) => hard(topologyKey, { whenUnsatisfiable: 'ScheduleAnyway', ...more });
export const spread = (...topologySpreadConstraints) => ({ topologySpreadConstraints });

export const term = (topologyKey, name = 'web', more = {}) => ({ topologyKey, labelSelector: app(name), ...more });
export const required = (...terms) => ({ requiredDuringSchedulingIgnoredDuringExecution: terms });
export const preferred = (podAffinityTerm, weight = 100) => ({
  preferredDuringSchedulingIgnoredDuringExecution: [{ weight, podAffinityTerm }],
});
export const apart = (...terms) => ({ affinity: { podAntiAffinity: required(...terms) } });

/** Pods among the objects are existing ones. */
export function inputOf(nodes, objects, more = {}) {
  return {
    objects: objects
      .filter(({ kind }) => kind !== 'Pod')
      .map((object, i) => ({ object, file: 'app.yaml', line: i + 1 })),
    pods: objects.filter(({ kind }) => kind === 'Pod'),
    nodes,
    nodePools: [],
    namespace: 'default',
    topologyKey: ZONE_LABEL,
    ...more,
  };
}

export function check(nodes, objects, more = {}) {
  const { workloads, findings } = analyze(inputOf(nodes, objects, more));
  return {
    findings,
    rules: findings.map(({ rule }) => rule),
    finding: (id) => findings.find(({ rule }) => rule === id),
    results: Object.fromEntries(workloads.map((result) => [result.name, result])),
    get web() {
      return this.results.web;
    },
  };
}
