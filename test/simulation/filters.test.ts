import {
  apart,
  app,
  check,
  container,
  daemonSet,
  deployment,
  existingPod,
  hard,
  HOST,
  node,
  required,
  spread,
  statefulSet,
  term,
  ZONE,
  zonedNodes,
} from '../rules/fixtures';

const running = (nodes, ...objects) => check(nodes, objects).web.running;
const usedNodes = (nodes, ...objects) => Object.keys(check(nodes, objects).web.placement);
const nodeAffinity = (...nodeSelectorTerms) => ({
  affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } },
});

describe('choosing nodes', () => {
  const nodes = [
    node('old', { labels: { generation: '3' } }),
    node('new', { labels: { generation: '12' } }),
    node('plain'),
  ];
  const generation = (operator, ...values) => ({ matchExpressions: [{ key: 'generation', operator, values }] });

  test.each([
    ['a nodeSelector', { nodeSelector: { generation: '3' } }, ['old']],
    ['a nodeName', { nodeName: 'plain' }, ['plain']],
    ['Gt, by number', nodeAffinity(generation('Gt', '4')), ['new']],
    ['NotIn, which a missing label meets', nodeAffinity(generation('NotIn', '3')), ['new', 'plain']],
    ['terms, which are ORed', nodeAffinity(generation('Lt', '4'), generation('DoesNotExist')), ['old', 'plain']],
    ['a field', nodeAffinity({ matchFields: [{ key: 'metadata.name', operator: 'In', values: ['new'] }] }), ['new']],
    ['an empty term, which matches nothing', nodeAffinity({}), []],
  ])('%s', (_, pod, expected) => expect(usedNodes(nodes, deployment(6, pod))).toEqual(expected));
});

describe('taints and cordons', () => {
  const tainted = [node('n1', { taints: [{ key: 'team', value: 'red', effect: 'NoSchedule' }] })];

  test.each([
    [{ key: 'team', value: 'red' }, 1],
    [{ key: 'team', operator: 'Exists' }, 1],
    [{ operator: 'Exists' }, 1],
    [{ key: 'team' }, 0],
    [{ key: 'team', value: 'red', effect: 'NoExecute' }, 0],
  ])('the toleration %j runs %i', (toleration, expected) =>
    expect(running(tainted, deployment(1, { tolerations: [toleration] }))).toBe(expected),
  );

  test('a nodeName goes round NoSchedule taints and cordons', () => {
    expect(
      running(
        [{ ...tainted[0], spec: { ...tainted[0].spec, unschedulable: true } }],
        deployment(1, { nodeName: 'n1' }),
      ),
    ).toBe(1);
  });

  test('a node that is not ready takes no pod', () => {
    const down = node('n1');
    down.status.conditions[0].status = 'Unknown';
    expect(usedNodes([down, node('n2')], deployment(4))).toEqual(['n2']);
  });

  test('a cordon without its taint keeps pods off, and still counts as a domain', () => {
    expect(
      running(
        [node('n1', { unschedulable: true }), node('n2')],
        deployment(3, spread(hard(HOST, { nodeTaintsPolicy: 'Honor' }))),
      ),
    ).toBe(1);
  });
});

describe('resources, on a node of 4 CPUs', () => {
  const nodes = [node('n1', { cpu: '4', memory: '4Gi', pods: '10', resources: { 'example.org/gpu': '3' } })];
  const cpu = (amount, more?) => container({ cpu: amount }, more);
  const sidecar = (amount) => cpu(amount, { restartPolicy: 'Always' });

  test.each([
    ['requests add up', { containers: [cpu('500m'), cpu(0.5)] }, 4],
    ['a limit stands in for a request', { containers: [{ resources: { limits: { cpu: 2 } } }] }, 2],
    ['an init container counts when it is the larger', { containers: [cpu(1)], initContainers: [cpu(2), cpu(1)] }, 2],
    ['a sidecar adds to the containers', { containers: [cpu(1)], initContainers: [sidecar(1)] }, 2],
    [
      'a sidecar adds to the init containers after it',
      { containers: [cpu(1)], initContainers: [sidecar(1), cpu(2)] },
      1,
    ],
    ['but not to those before it', { containers: [cpu(1)], initContainers: [cpu(2), sidecar(1)] }, 2],
    ['overhead adds to all', { containers: [cpu(1)], overhead: { cpu: '1e0' } }, 2],
    ["the pod's own request overrides", { containers: [cpu(1)], resources: { requests: { cpu: 4 } } }, 1],
    ['1G is less than 1Gi', { containers: [container({ memory: '0.85G' })] }, 5],
    ['extended resources', { containers: [{ resources: { limits: { 'example.org/gpu': 1 } } }] }, 3],
    ['a resource that no node has', { containers: [container({ 'example.org/tpu': 1 })] }, 0],
    ['the number of pods', { containers: [container({})] }, 10],
  ])('%s', (_, pod, expected) => expect(running(nodes, deployment(12, pod))).toBe(expected));

  test('before 1.29 a sidecar is a plain init container', () => {
    expect(
      check(nodes, [deployment(12, { containers: [cpu(1)], initContainers: [sidecar(1)] })], { kubernetesVersion: 28 })
        .web.running,
    ).toBe(4);
  });

  test('DaemonSets come first, wherever they stand in the input', () => {
    expect(running(nodes, deployment(4, { containers: [cpu(1)] }), daemonSet({ containers: [cpu(3)] }))).toBe(1);
  });

  test('a pod that asks for nothing fits on an overbooked node', () => {
    expect(
      running(
        nodes,
        existingPod('big', 'n1', { containers: [cpu(9)] }),
        deployment(2, { containers: [container({})] }),
      ),
    ).toBe(2);
  });

  test('a LimitRange gives a request to containers that have none', () => {
    const limits = {
      apiVersion: 'v1',
      kind: 'LimitRange',
      metadata: { name: 'l' },
      spec: { limits: [{ type: 'Container', default: { cpu: 2 } }] },
    };
    expect(running(nodes, limits, deployment(12, { containers: [container({})] }))).toBe(2);
    expect(running(nodes, limits, deployment(12, { containers: [cpu(1)] }))).toBe(4);
  });

  test("a RuntimeClass's overhead counts", () => {
    const runtime = {
      apiVersion: 'node.k8s.io/v1',
      kind: 'RuntimeClass',
      metadata: { name: 'vm' },
      overhead: { podFixed: { cpu: 1 } },
    };
    expect(running(nodes, runtime, deployment(12, { runtimeClassName: 'vm', containers: [cpu(1)] }))).toBe(2);
  });
});

describe('host ports', () => {
  const port = (more) => ({ containers: [container({}, { ports: [{ containerPort: 53, ...more }] })] });

  test.each([
    [{ hostPort: 53 }, 0],
    [{ hostPort: 53, hostIP: '127.0.0.1' }, 0],
    [{ hostPort: 53, hostIP: '127.0.0.2' }, 1],
    [{ hostPort: 53, protocol: 'UDP' }, 1],
    [{}, 1],
  ])('%j beside 127.0.0.1:53/TCP runs %i', (wanted, expected) => {
    expect(
      running(
        [node('n1')],
        existingPod('dns', 'n1', port({ hostPort: 53, hostIP: '127.0.0.1' })),
        deployment(1, port(wanted)),
      ),
    ).toBe(expected);
  });

  test("on the host's network every port is a host port", () => {
    expect(running(zonedNodes({ a: 2 }), deployment(3, { hostNetwork: true, ...port({}) }))).toBe(2);
  });
});

describe('pod affinity', () => {
  const nodes = zonedNodes({ a: 1, b: 1 });
  const near = (...terms) => ({ affinity: { podAffinity: required(...terms) } });
  const elsewhere = existingPod('other', 'a1', {}, { namespace: 'red' });
  const red = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'red', labels: { team: 'red' } } };

  test("a running pod's anti-affinity keeps others out", () => {
    expect(usedNodes(nodes, existingPod('other', 'a1', apart(term(ZONE))), deployment(4))).toEqual(['b1']);
  });

  test.each([
    [{}, ['a1', 'b1']],
    [{ namespaces: ['red'] }, ['b1']],
    [{ namespaceSelector: {} }, ['b1']],
    [{ namespaceSelector: { matchLabels: { team: 'red' } } }, ['b1']],
    [{ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'red' } } }, ['b1']],
    [{ namespaceSelector: { matchLabels: { team: 'blue' } } }, ['a1', 'b1']],
  ])('anti-affinity with %j against a pod of another namespace', (scope, expected) => {
    expect(usedNodes(nodes, red, elsewhere, deployment(4, apart(term(HOST, 'other', scope))))).toEqual(expected);
  });

  test('pods wait for a later workload that they need, and then join it', () => {
    const { results } = check(nodes, [
      deployment(2, near(term(HOST, 'db'))),
      statefulSet(1, { nodeName: 'b1' }, { name: 'db' }),
    ]);
    expect(results.web.placement).toEqual({ b1: 2 });
  });

  test('the first pod that needs its own kind goes anywhere, and the rest follow', () => {
    expect(Object.values(check(nodes, [deployment(3, near(term(ZONE)))]).web.placement)).toEqual([3]);
  });

  test('one pod must meet all required terms', () => {
    const others = ['db', 'cache'].map((name) => existingPod(name, 'a1', {}, { labels: { app: name } }));
    expect(running(nodes, ...others, deployment(1, near(term(HOST, 'db'))))).toBe(1);
    expect(running(nodes, ...others, deployment(1, near(term(HOST, 'db'), term(HOST, 'cache'))))).toBe(0);
  });

  test('anti-affinity by revision lets a rollout through from 1.31 only', () => {
    const objects = [deployment(2, apart(term(HOST, 'web', { matchLabelKeys: ['pod-template-hash'] })))];
    expect([30, 31].map((kubernetesVersion) => check(nodes, objects, { kubernetesVersion }).web.rollout)).toEqual([
      'stuck',
      'completes',
    ]);
  });
});

describe('topology spread', () => {
  const nodes = [...zonedNodes({ a: 1, b: 1 }, { labels: { pool: 'web' } }), node('c1', { zone: 'c' })];
  const inPool = (more?) => deployment(6, { nodeSelector: { pool: 'web' }, ...spread(hard(ZONE, more)) });

  test('nodes outside the nodeSelector are no domains, unless nodeAffinityPolicy is Ignore', () => {
    expect([running(nodes, inPool()), running(nodes, inPool({ nodeAffinityPolicy: 'Ignore' }))]).toEqual([6, 2]);
  });

  test('existing pods count in their own namespace only, and not while they terminate', () => {
    const shared = deployment(
      2,
      spread(hard(ZONE, { labelSelector: { matchExpressions: [{ key: 'app', operator: 'Exists' }] } })),
    );
    const crowd = (metadata) => [1, 2, 3].map((i) => existingPod(`p${i}`, 'a1', {}, metadata));
    const two = zonedNodes({ a: 1, b: 1 });
    expect(usedNodes(two, ...crowd({}), shared)).toEqual(['b1']);
    expect(usedNodes(two, ...crowd({ namespace: 'red' }), shared)).toEqual(['a1', 'b1']);
    expect(usedNodes(two, ...crowd({ deletionTimestamp: '2026-01-01T00:00:00Z' }), shared)).toEqual(['a1', 'b1']);
  });

  test("a node that lacks one hard constraint's key is no domain of the other", () => {
    expect(running([...zonedNodes({ a: 1, b: 1 }), node('plain')], deployment(6, spread(hard(HOST), hard(ZONE))))).toBe(
      6,
    );
  });

  test('a node written without a hostname label is a domain of its own', () => {
    const bare = ['n1', 'n2'].map((name) => ({ ...node(name), metadata: { name } }));
    expect(check(bare, [deployment(4, spread(hard(HOST)))]).web.placement).toEqual({ n1: 2, n2: 2 });
  });

  test('a key in both matchLabelKeys and the selector gives no pod at all', () => {
    const { web, finding } = check(nodes, [
      deployment(2, spread(hard(ZONE, { labelSelector: app(), matchLabelKeys: ['app'] }))),
    ]);
    expect(web.running).toBe(0);
    expect(finding('pods-pending').remedy).toBe('Remove app from matchLabelKeys.');
  });
});
