import { kube, podSetOf, siblings } from './objects';
import { hasPodTemplate, layoutOf, podSetsOf } from '../../src/kinds';
import { KNOWN_WORKLOAD_KINDS } from '../../src/kinds/known';
import { matchesSelector } from '../../src/kubernetes/selectors';

const template = { metadata: { labels: { app: 'web' } }, spec: { containers: [{ name: 'web' }] } };
const spec = { selector: { matchLabels: { app: 'web' } }, template };

test.each(KNOWN_WORKLOAD_KINDS.map((target) => [target.kind, target] as const))(
  'a %s without a spec is read without an error',
  (_, { group, kind }) => {
    const sets = podSetsOf(kube(group ? `${group}/v1` : 'v1', kind, 'bare'), siblings())!;
    expect(sets).toHaveLength(kind === 'Kafka' ? 0 : 1);
    for (const set of sets) expect(matchesSelector(set.selector, set.template.metadata?.labels)).toBe(kind !== 'Pod');
  },
);

test('a kind is matched by its group, whatever the version', () => {
  expect(layoutOf({ apiVersion: 'postgresql.cnpg.io/v2', kind: 'Cluster' })?.replicas).toEqual(['spec', 'instances']);
  expect(podSetsOf(kube('cluster.x-k8s.io/v1beta1', 'Cluster', 'prod'), siblings())).toBeUndefined();
  expect(podSetsOf(kube('apps.kruise.io/v1beta1', 'StatefulSet', 'db', spec), siblings())).toBeUndefined();
});

test.each([
  ['Deployment', {}, { type: 'RollingUpdate', maxSurge: '25%', maxUnavailable: '25%' }],
  [
    'Deployment',
    { strategy: { rollingUpdate: { maxUnavailable: 0 } } },
    { type: 'RollingUpdate', maxSurge: '25%', maxUnavailable: 0 },
  ],
  ['Deployment', { strategy: { type: 'Recreate' } }, { type: 'Recreate' }],
  ['Deployment', { paused: true }, undefined],
  ['StatefulSet', {}, { type: 'RollingUpdate', maxSurge: 0, maxUnavailable: 1 }],
  [
    'StatefulSet',
    { updateStrategy: { rollingUpdate: { partition: 0 } } },
    { type: 'RollingUpdate', maxSurge: 0, maxUnavailable: 1 },
  ],
  ['StatefulSet', { updateStrategy: { rollingUpdate: { partition: 1 } } }, undefined],
  ['StatefulSet', { updateStrategy: { type: 'OnDelete' } }, undefined],
  ['DaemonSet', {}, { type: 'RollingUpdate', maxSurge: 0, maxUnavailable: 1 }],
  ['DaemonSet', { updateStrategy: { type: 'OnDelete' } }, undefined],
  ['ReplicaSet', {}, undefined],
])('a %s with %j is updated by %j', (kind, extra, update) => {
  expect(podSetOf(kube('apps/v1', kind, 'web', { ...spec, ...extra })).update).toEqual(update);
});

test('a StatefulSet tells of its order, claims and quorum', () => {
  expect(podSetOf(kube('apps/v1', 'StatefulSet', 'db', spec))).toMatchObject({ ordered: true, volumeClaims: false });
  const members = { ...spec, podManagementPolicy: 'Parallel', volumeClaimTemplates: [{}] };
  expect(
    podSetOf(kube('apps/v1', 'StatefulSet', 'db', members, { annotations: { 'cdk8s-ha/quorum': 'true' } })),
  ).toMatchObject({ ordered: false, volumeClaims: true, quorum: true });
});

test.each([
  kube('batch/v1', 'Job', 'task', { template }),
  kube('batch/v1', 'CronJob', 'task', { jobTemplate: { spec: { template } } }),
  kube('keda.sh/v1alpha1', 'ScaledJob', 'task', { jobTargetRef: { template } }),
])('the pods of a $kind carry the name of their Job', (object) => {
  expect(podSetOf(object)).toMatchObject({
    controller: 'Job',
    template: { metadata: { labels: { app: 'web', 'job-name': 'task' } }, spec: template.spec },
  });
});

test('a Job with a manual selector gets no labels', () => {
  expect(podSetOf(kube('batch/v1', 'Job', 'task', { ...spec, manualSelector: true }))).toMatchObject({
    selector: spec.selector,
    template,
  });
});

describe('kinds that we do not know', () => {
  test.each([
    ['apps.kruise.io/v1alpha1', 'CloneSet', spec],
    ['serving.knative.dev/v1', 'Service', { template }],
    ['v1', 'ReplicationController', { template }],
    ['ray.io/v1', 'RayCluster', { workerGroupSpecs: [{ template }] }],
    ['elasticsearch.k8s.elastic.co/v1', 'Elasticsearch', { nodeSets: [{ podTemplate: { spec: {} } }] }],
    ['kafka.strimzi.io/v1', 'KafkaConnect', { template: { pod: {} } }],
  ])('%s %s has a pod template', (apiVersion, kind, body) => {
    expect(hasPodTemplate(kube(apiVersion, kind, 'x', body))).toBe(true);
  });

  test.each([
    [
      'apiextensions.k8s.io/v1',
      'CustomResourceDefinition',
      { versions: [{ schema: { openAPIV3Schema: { properties: { podTemplate: {} } } } }] },
    ],
    ['v1', 'ConfigMap', undefined],
    ['v1', 'Service', { selector: { app: 'web' } }],
    ['kyverno.io/v1', 'ClusterPolicy', { rules: [{ validate: { pattern: { spec } } }] }],
    ['helm.toolkit.fluxcd.io/v2', 'HelmRelease', { values: spec }],
    ['external-secrets.io/v1', 'ExternalSecret', { target: { template: { metadata: {}, data: {} } } }],
  ])('%s %s has none', (apiVersion, kind, body) => {
    expect(hasPodTemplate(kube(apiVersion, kind, 'x', body))).toBe(false);
  });

  test('a value that aliases reach by 10^11 paths is searched once', () => {
    let body: object = {};
    for (let level = 0; level < 11; level++) body = Array(10).fill(body);
    expect(hasPodTemplate(kube('example.org/v1', 'Thing', 'x', body))).toBe(false);
  });
});
