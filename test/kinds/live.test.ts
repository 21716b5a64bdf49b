// In a cluster, an operator's object stands beside the objects and pods that it has made. They are one workload.
import { findingsIn, reportOf, run } from '../check/command';
import { deployment, file, list, node } from '../manifests/fixtures';

const NODES = ['a1', 'b1', 'c1'];
const containers = [{ name: 'main', readinessProbe: { tcpSocket: { port: 80 } } }];

function object(apiVersion, kind, name, spec, { owner = undefined, labels = {} } = {}): any {
  const ownerReferences = owner && [
    { apiVersion: owner.apiVersion, kind: owner.kind, name: owner.metadata.name, controller: true },
  ];
  return { apiVersion, kind, metadata: { name, namespace: 'shop', labels, ownerReferences }, spec };
}

const podsOf = (owner, labelsOf: (index: number) => object, first = 0) =>
  NODES.map((nodeName, index) => ({
    ...object(
      'v1',
      'Pod',
      `${owner.metadata.name}-${first + index}`,
      { nodeName, containers },
      { owner, labels: labelsOf(index) },
    ),
    status: { phase: 'Running' },
  }));
const controlling = (labels) => ({
  replicas: 3,
  selector: { matchLabels: labels },
  template: { metadata: { labels }, spec: { containers } },
});
const budgetOf = (owner, name, matchLabels, minAvailable) =>
  object('policy/v1', 'PodDisruptionBudget', name, { selector: { matchLabels }, minAvailable }, { owner });

function prometheus() {
  const owner = object('monitoring.coreos.com/v1', 'Prometheus', 'main', { replicas: 3 });
  const labels = {
    'app.kubernetes.io/name': 'prometheus',
    'operator.prometheus.io/name': 'main',
    'operator.prometheus.io/shard': '0',
    prometheus: 'main',
  };
  const set = object('apps/v1', 'StatefulSet', 'prometheus-main', controlling(labels), { owner });
  return [owner, set, ...podsOf(set, () => labels)];
}

function postgres() {
  const owner = object('postgresql.cnpg.io/v1', 'Cluster', 'main', { instances: 3 });
  const inRole = (role) => ({ 'cnpg.io/cluster': 'main', 'cnpg.io/instanceRole': role });
  return [
    owner,
    budgetOf(owner, 'main-primary', inRole('primary'), 1),
    budgetOf(owner, 'main', inRole('replica'), 1),
    ...podsOf(owner, (index) => ({ ...inRole(index === 1 ? 'primary' : 'replica'), 'cnpg.io/podRole': 'instance' }), 1),
  ];
}

function pooler() {
  const owner = object('postgresql.cnpg.io/v1', 'Pooler', 'main', { instances: 3, cluster: { name: 'db' } });
  const labels = { 'cnpg.io/poolerName': 'main' };
  const made = object('apps/v1', 'Deployment', 'main', controlling(labels), { owner });
  const revision = { ...labels, 'pod-template-hash': '7d9f8' };
  const set = object('apps/v1', 'ReplicaSet', 'main-7d9f8', controlling(revision), { owner: made });
  return [owner, made, set, ...podsOf(set, () => revision)];
}

function kafka() {
  const cluster = { 'strimzi.io/cluster': 'bus' };
  const bus = object('kafka.strimzi.io/v1', 'Kafka', 'bus', { kafka: {} });
  const pool = object(
    'kafka.strimzi.io/v1',
    'KafkaNodePool',
    'main',
    { replicas: 3, roles: ['broker'] },
    { labels: cluster },
  );
  const set = object('core.strimzi.io/v1', 'StrimziPodSet', 'bus-main', {}, { owner: pool });
  const labels = { ...cluster, 'strimzi.io/kind': 'Kafka', 'strimzi.io/name': 'bus-kafka' };
  return [
    pool,
    bus,
    set,
    budgetOf(bus, 'bus-kafka', labels, 2),
    ...podsOf(set, () => ({ ...labels, 'strimzi.io/pool-name': 'main' })),
  ];
}

function rollout() {
  const owner = object('argoproj.io/v1alpha1', 'Rollout', 'main', {
    ...controlling({ app: 'main' }),
    strategy: { canary: {} },
  });
  const revision = { app: 'main', 'rollouts-pod-template-hash': '7d9f8' };
  const set = object('apps/v1', 'ReplicaSet', 'main-7d9f8', controlling(revision), { owner });
  return [owner, set, ...podsOf(set, () => revision)];
}

describe.each([prometheus, postgres, pooler, kafka, rollout].map((make) => [make()[0].kind, make()] as const))(
  'a %s',
  (kind, objects) => {
    const cluster = file(JSON.stringify(list([...NODES.map((name) => node(name)), ...objects])));
    const result = { name: 'main', replicas: 3, running: 3, placement: { a1: 1, b1: 1, c1: 1 }, drain: 'completes' };

    test('is audited once, from its dump and from its snapshot', () => {
      for (const source of [cluster, file(run(['snapshot', cluster]).out)]) {
        const report = reportOf('audit', source);
        expect(report.workloads).toEqual([expect.objectContaining({ ...result, kind })]);
        expect(findingsIn(report).filter((finding) => !/^no-(spread|budget) /.test(finding))).toEqual([]);
      }
    });

    test('keeps its pods when it is applied again', () => {
      const report = reportOf('check', file(JSON.stringify(objects[0])), '--cluster', cluster);
      expect(report).toMatchObject({ passed: true, workloads: [result] });
    });

    test("blocks no drain in another team's check", () => {
      const findings = findingsIn(reportOf('check', file(deployment()), '--cluster', cluster));
      expect(findings.filter((finding) => !finding.endsWith('Deployment/default/web'))).toEqual([]);
    });
  },
);
