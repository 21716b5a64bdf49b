import * as fs from 'node:fs';
import {
  apart,
  app,
  budget,
  check,
  container,
  daemonSet,
  deployment,
  hard,
  HOST,
  node,
  preferred,
  soft,
  spread,
  statefulSet,
  term,
  ZONE,
  zonedNodes,
} from './fixtures';
import { RULES } from '../../src/analysis';

const healthy = zonedNodes({ a: 2, b: 2, c: 2 });
const three = zonedNodes({ a: 1, b: 1, c: 1 });
const unlabelled = [node('n1'), node('n2'), node('n3')];
const spreadWell = spread(soft(ZONE), soft(HOST));

const sound = (replicas = 3, pod = {}, spec = {}) => [deployment(replicas, { ...spreadWell, ...pod }, spec), budget()];
const object = (apiVersion, kind, spec, more = {}) => ({ apiVersion, kind, metadata: { name: 'it' }, spec, ...more });
const service = (name = 'web') => object('v1', 'Service', { selector: { app: name } });
const autoscaler = (name) =>
  object('autoscaling/v2', 'HorizontalPodAutoscaler', {
    minReplicas: 3,
    maxReplicas: 6,
    scaleTargetRef: { kind: 'Deployment', name },
  });
const quorum = (replicas) => [
  {
    ...statefulSet(replicas, spread(hard(ZONE))),
    metadata: { name: 'web', annotations: { 'cdk8s-ha/quorum': 'true' } },
  },
  budget(),
];
const tolerating = (more) =>
  sound(3, {
    tolerations: [{ key: 'node.kubernetes.io/unreachable', operator: 'Exists', effect: 'NoExecute', ...more }],
  });
const probed = { containers: [container(undefined, { readinessProbe: { tcpSocket: { port: 80 } } })] };
const surge = (maxUnavailable) => ({ strategy: { rollingUpdate: { maxUnavailable } } });
const honouring = spread(hard(ZONE, { nodeTaintsPolicy: 'Honor' }));

// For each rule: input on which it alone fires, and near input on which nothing does.
const CASES = {
  'pods-pending': [
    [healthy, sound(3, { containers: [container({ cpu: 17 })] })],
    [healthy, sound(3, { containers: [container({ cpu: 16 })] })],
  ],
  'rollout-stuck': [
    [unlabelled, sound(3, apart(term(HOST)), surge(0))],
    [unlabelled, sound(3, apart(term(HOST)), surge(1))],
  ],
  'drain-blocked': [
    [healthy, [sound()[0], budget({ minAvailable: 3 })]],
    [healthy, [sound()[0], budget({ minAvailable: 2 })]],
  ],
  'single-node': [
    [[node('n1')], [deployment(2, spread(soft(HOST))), budget({ maxUnavailable: 2 })]],
    [three, sound(2)],
  ],
  'quorum-lost': [
    [healthy, quorum(4)],
    [healthy, quorum(5)],
  ],
  'spread-selector-mismatch': [
    [[], sound(3, spread(soft(ZONE, { labelSelector: app('wep') })))],
    [[], sound(3, spread(soft(ZONE)))],
  ],
  'budget-allows-no-eviction': [
    [[], [sound()[0], budget({ minAvailable: '67%' })]],
    [[], [sound()[0], budget({ minAvailable: '66%' })]],
  ],
  'budgets-overlap': [
    [healthy, [...sound(), budget(undefined, 'too')]],
    [healthy, sound()],
  ],
  'field-too-new': [
    [[], sound(3, honouring), { kubernetesVersion: 25 }],
    [[], sound(3, honouring), { kubernetesVersion: 26 }],
  ],
  'single-replica': [
    [healthy, [statefulSet(1)]],
    [healthy, [statefulSet(0)]],
  ],
  'no-spread': [
    [healthy, [deployment(3), budget()]],
    [healthy, [deployment(3, { affinity: { podAntiAffinity: preferred(term(ZONE)) } }), budget()]],
  ],
  'no-budget': [
    [healthy, [sound()[0]]],
    [healthy, [sound()[0], budget({ selector: {}, maxUnavailable: 1 })]],
  ],
  'single-zone': [
    [healthy, sound(2, { nodeSelector: { [ZONE]: 'a' } })],
    [healthy, sound(2)],
  ],
  'zone-loss-unrecovered': [
    [healthy, sound(6, spread(hard(ZONE)))],
    [healthy, sound(6, honouring)],
  ],
  'topology-key-missing': [
    [unlabelled, sound(3, { containers: [container({ cpu: 4 })] })],
    [unlabelled, sound(3, { affinity: { podAntiAffinity: preferred(term(HOST)) } })],
  ],
  'no-readiness-probe': [
    [healthy, [...sound(), service()]],
    [healthy, [...sound(3, probed), service(), service('other')]],
  ],
  'budget-selects-nothing': [
    [healthy, [...sound(), budget({ selector: app('agent'), minAvailable: 1 }, 'agent')]],
    [healthy, [...sound(), daemonSet(), budget({ selector: app('agent'), minAvailable: 1 }, 'agent')]],
  ],
  'autoscaler-targets-nothing': [
    [healthy, [...sound(), autoscaler('wep')]],
    [healthy, [...sound(), autoscaler('web')]],
  ],
  'tolerates-node-failure': [
    [healthy, tolerating({})],
    [healthy, tolerating({ tolerationSeconds: 60 })],
  ],
  'not-simulated': [
    [healthy, sound(3, { schedulerName: 'volcano' })],
    [healthy, sound(3, { schedulerName: 'default-scheduler' })],
  ],
};

describe.each(RULES)('$id', ({ id, severity }) => {
  const [fires, near] = CASES[id];

  test('fires, alone', () =>
    expect(check(fires[0], fires[1], fires[2]).findings).toMatchObject([{ rule: id, severity }]));
  test('is silent on a near case', () => expect(check(near[0], near[1], near[2]).findings).toEqual([]));
  test('is in the manual', () =>
    expect(fs.readFileSync(`${__dirname}/../../docs/rules.md`, 'utf8')).toContain(`| \`${id}\` |`));
});

test('a finding names the object, its place, the cause with its numbers and a remedy', () => {
  const nodes = [
    node('control', { taints: [{ key: 'node-role.kubernetes.io/control-plane', effect: 'NoSchedule' }] }),
    ...unlabelled,
  ];
  expect(check(nodes, [budget(), deployment(7, spread(hard(HOST)))], { namespace: 'shop' }).findings).toEqual([
    {
      rule: 'pods-pending',
      severity: 'error',
      object: 'Deployment/shop/web',
      file: 'app.yaml',
      line: 2,
      message:
        '4 of 7 pods stay Pending: node control is tainted, but counts as an empty hostname domain, which caps the others at 1 pod each.',
      remedy: 'Set nodeTaintsPolicy: Honor on the hostname constraint.',
    },
  ]);
});

test('Jobs, DaemonSets and zero replicas are judged for field-too-new only', () => {
  const pod = {
    ...spread(hard(ZONE, { minDomains: 9, labelSelector: undefined })),
    tolerations: [{ operator: 'Exists' }],
  };
  const objects = [daemonSet(pod), deployment(0, pod), object('batch/v1', 'Job', { template: { spec: pod } })];
  expect(check(healthy, objects)).toMatchObject({ findings: [], results: {} });
  expect(check(healthy, objects, { kubernetesVersion: 26 }).rules).toEqual(Array(3).fill('field-too-new'));
});

test("the version is the option's, else the oldest kubelet's", () => {
  const nodes = healthy.map((each, i) => ({
    ...each,
    status: { ...each.status, nodeInfo: { kubeletVersion: i === 3 ? 'v1.29.9+k3s1' : 'v1.31.0' } },
  }));
  const sleeping = sound(3, {
    containers: [container(undefined, { lifecycle: { preStop: { sleep: { seconds: 5 } } } })],
  });
  expect(check(nodes, sleeping).finding('field-too-new').message).toBe(
    'Kubernetes 1.29 drops or refuses preStop.sleep (from 1.30).',
  );
  expect(check(nodes, sleeping, { kubernetesVersion: 30 }).findings).toEqual([]);
});

test('a node that states no room for pods is told apart from a full one', () => {
  const bare = { ...node('n1'), status: { allocatable: { cpu: '4' } } };
  expect(check([bare], sound()).finding('pods-pending').message).toContain('status.allocatable lists no pods');
});

test('a Service that only serves metrics asks for no readiness probe', () => {
  const rulesFor = (...names) =>
    check(healthy, [
      ...sound(),
      object('v1', 'Service', { selector: { app: 'web' }, ports: names.map((name) => ({ name })) }),
    ]).rules;
  expect([rulesFor('http-metrics'), rulesFor('metrics', 'http')]).toEqual([[], ['no-readiness-probe']]);
});

test('a StatefulSet is unrecovered only when no member survives', () => {
  expect(check(healthy, [statefulSet(3, spreadWell), budget()]).findings).toEqual([]);
});

describe('not-simulated', () => {
  const webhook = (resource) =>
    object('admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration', undefined, {
      webhooks: [{ rules: [{ operations: ['CREATE'], resources: [resource] }] }],
    });
  const karpenter = zonedNodes({ a: 1, b: 1, c: 1 }, { labels: { 'karpenter.sh/nodepool': 'default' } });
  const said = (nodes, objects, more?) =>
    check(nodes, objects, more)
      .findings.filter(({ rule }) => rule === 'not-simulated')
      .map(({ message }) => message);

  test.each([
    ['Karpenter', karpenter, [...sound(), deployment(2, {}, { name: 'api' })]],
    ['webhook', healthy, [...sound(), webhook('pods')]],
    ['quotas', healthy, [...sound(), object('v1', 'ResourceQuota', { hard: { 'requests.cpu': 1 } })]],
    ['CloneSet', healthy, [...sound(), object('apps.kruise.io/v1alpha1', 'CloneSet', sound()[0].spec)]],
    ['preemption', healthy, sound(7, { priorityClassName: 'high', containers: [container({ cpu: 16 })] })],
    ['claim data', healthy, sound(3, { volumes: [{ persistentVolumeClaim: { claimName: 'data' } }] })],
    ['volume', healthy, [...sound(), object('v1', 'PersistentVolume', { nodeAffinity: {} })]],
    [
      'again and again',
      zonedNodes({ a: 1, b: 1 }, { taints: [{ key: 'spot', effect: 'NoExecute' }] }),
      sound(2, { tolerations: [{ key: 'spot', tolerationSeconds: 60 }] }),
    ],
    [
      'Linkerd',
      healthy,
      [
        ...sound(),
        {
          apiVersion: 'v1',
          kind: 'Namespace',
          metadata: { name: 'default', annotations: { 'linkerd.io/inject': 'enabled' } },
        },
      ],
    ],
    [
      'Istio injects',
      healthy,
      sound(
        3,
        {},
        {
          template: {
            ...sound()[0].spec.template,
            metadata: { labels: { app: 'web' }, annotations: { 'sidecar.istio.io/inject': 'true' } },
          },
        },
      ),
    ],
    [
      'Istio',
      healthy,
      [
        ...sound(),
        {
          apiVersion: 'v1',
          kind: 'Namespace',
          metadata: { name: 'default', labels: { 'istio-injection': 'enabled' } },
        },
      ],
    ],
  ])('tells of %s, once', (what, nodes, objects) =>
    expect(said(nodes, objects)).toEqual([expect.stringContaining(what)]),
  );

  test('is silent where it would make no difference', () => {
    expect(said(healthy, [...sound(3, { priorityClassName: 'high' }), webhook('certificates')])).toEqual([]);
    expect(said(karpenter, sound(), { nodePools: [{ name: 'p', cpu: '4', memory: '8Gi', maxNodes: 3 }] })).toEqual([]);
  });
});
