import * as fs from 'node:fs';
import { CASES, healthy, object, sound, spreadWell, unlabelled } from './cases';
import {
  budget,
  check,
  container,
  daemonSet,
  deployment,
  hard,
  HOST,
  node,
  spread,
  statefulSet,
  ZONE,
  zonedNodes,
} from './fixtures';
import { RULES } from '../../src/analysis';

const documented = fs.readFileSync(`${__dirname}/../../docs/rules.md`, 'utf8').match(/(?<=^\| `)[\w-]+/gm);

describe.each(RULES)('$id', ({ id, severity }) => {
  const [fires, near] = CASES[id];

  test('fires, alone', () =>
    expect(check(fires[0], fires[1], fires[2]).findings).toMatchObject([{ rule: id, severity }]));
  test('is silent on a near case', () => expect(check(near[0], near[1], near[2]).findings).toEqual([]));
  test('is in the manual', () => expect(documented).toContain(id));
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
      odds: 1,
      missingPods: 4,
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

    ['CloneSet', healthy, [...sound(), object('apps.kruise.io/v1alpha1', 'CloneSet', sound()[0].spec)]],
    ['preemption', healthy, sound(7, { priorityClassName: 'high', containers: [container({ cpu: 16 })] })],
    ['claim data', healthy, sound(3, { volumes: [{ persistentVolumeClaim: { claimName: 'data' } }] })],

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
