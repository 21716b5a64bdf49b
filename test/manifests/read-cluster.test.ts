import { deployment, dumpedPod, file, list, messageOf, node, SECRET, yaml } from './fixtures';
import { readDumps } from '../../src/manifests/read-cluster';
import { readIgnoreFile, readNodePools } from '../../src/manifests/read-settings';
import { formatSnapshot } from '../../src/manifests/snapshot';

const options = { note: () => {} };
const read = (content, ...kinds) => readDumps([file(content)], kinds.length > 0 ? kinds : ['Node', 'Pod'], options);
const snapshot = (content) => [...formatSnapshot(read(content))].join('');
const namespace = {
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name: 'other', labels: { team: 'a' }, annotations: { a: SECRET } },
};
const items = [node('b1'), dumpedPod('p', 'b1'), namespace, node('a1')];

test('a pod is cut down to its scheduling fields', () => {
  expect(read(list(items)).pods).toEqual([
    {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: 'p', namespace: 'other', labels: { app: 'old' } },
      spec: {
        nodeName: 'b1',
        containers: [
          {
            name: 'app',
            ports: [{ containerPort: 53, hostPort: 53 }],
            readinessProbe: {},
            resources: { requests: { cpu: '100m' } },
          },
        ],
      },
      status: { phase: 'Running' },
    },
  ]);
});

test('a snapshot holds no secret, and is the same for any order or format, and of itself', () => {
  const text = snapshot(list(items));
  expect(text).not.toContain(SECRET);
  expect(text).toContain('team: a');
  expect(snapshot(JSON.stringify(list([...items].reverse())))).toBe(text);
  expect(snapshot(text)).toBe(text);
});

test('labels that look like other types stay text in a snapshot', () => {
  const labels = { a: 'y', b: '0o10', c: '1e3', d: '1_0', e: 'null', f: '', on: '0X1f', constructor: '08' };
  expect(
    read(snapshot(JSON.stringify({ ...node('a1'), metadata: { name: 'a1', labels } }))).nodes[0].metadata?.labels,
  ).toEqual(labels);
});

test.each(['\n', '# note\n', '    # note\n', '      text: |\n        a\n\n        b\n'])(
  'annotations with %j in them never end up among the labels',
  (gap) => {
    const item = `- apiVersion: v1\n  kind: Pod\n  metadata:\n    labels:\n      app: a\n    annotations:\n      first: a\n${gap}      token: ${SECRET}\n    name: p\n`;
    expect(read(`kind: List\nitems:\n${item}`).pods[0].metadata).toEqual({ name: 'p', labels: { app: 'a' } });
  },
);

test('nodes typed by hand are read', () => {
  const { nodes } = read(
    'items:\n- metadata: {name: a, labels: {role: }}\n  status: {capacity: {cpu: 4}, conditions: [{type: Ready, status: True}]}\n',
    'Node',
  );
  expect(nodes).toMatchObject([
    { metadata: { labels: { role: '' } }, status: { allocatable: { cpu: 4 }, conditions: [{ status: 'True' }] } },
  ]);
});

test('an empty List is a cluster without pods', () => expect(read(list([]), 'Pod').pods).toEqual([]));

test.each([
  [deployment(), 'Node', ':1: the file holds no Nodes; here is a Deployment. Are the files given the wrong way round?'],
  [list([node('a1')]), 'Pod', ':3: the file holds no Pods; here is a Node'],
  [`NAME STATUS\n${SECRET} Ready\n`, 'Node', 'kubectl get nodes -o yaml'],
  [list([{ ...node('a1'), kind: 'NODE' }, node('b1')]), 'Node', ':3: the kind of this object must be spelled Node'],
  [list([node('a1'), { ...deployment(), kind: 'deployment' }]), 'Node', 'must be spelled Deployment'],
  ['', 'Pod', 'holds no Pods'],
  [yaml(node('a1'), node('a1', 'z')), 'Node', 'Node a1 is listed twice'],
  [
    list([{ ...dumpedPod('p', 'a'), spec: { containers: SECRET } }]),
    'Pod',
    'Pod p: spec.containers must be a list, but is text.',
  ],
  [
    list([dumpedPod('p', 'a', 'lots')]),
    'Pod',
    ':33: Pod p: spec.containers[0].resources.requests.cpu must be a quantity',
  ],
])('refuses bad dump %#', (content, kind, expected) => {
  const message = messageOf(() => read(content, kind));
  expect(message).toContain(expected);
  expect(message).not.toContain(SECRET);
});

const nodePool = { apiVersion: 'karpenter.sh/v1', kind: 'NodePool', metadata: { name: 'general' } };

test.each([
  ['karpenter.k8s.aws/v1', 'EC2NodeClass'],
  ['karpenter.azure.com/v1beta1', 'AKSNodeClass'],
  ['eks.amazonaws.com/v1', 'NodeClass'],
])('a NodePool is read beside a %s %s', (apiVersion, kind) => {
  const { objects } = readNodePools(file(yaml(nodePool, { ...nodePool, apiVersion, kind })), options);
  expect(objects[0].object).toEqual(nodePool);
});

const pool = { name: 'general', cpu: 4, memory: '16Gi', maxNodes: 3 };

test.each([[[pool]], [pool], [{ nodePools: [pool] }], [JSON.stringify([pool])]])(
  'reads pools in form %#',
  (content) => {
    expect(readNodePools(file(content), options).pools).toEqual([{ ...pool, cpu: '4' }]);
  },
);

test.each([
  [[{ ...pool, memory: 16 }], ':3: node pool: memory is "16", which is under a mebibyte'],
  [[{ ...pool, minNodes: 4 }], 'must not be over maxNodes'],
  [[{ ...pool, zone: 'a' }], ':5: node pool: zone is not a field'],
  [node('a1'), 'not Kubernetes objects'],
  [yaml(nodePool, { ...nodePool, kind: 'Nodepool' }), ':7: kind "Nodepool" must be spelled NodePool'],
  [{ ...nodePool, kind: 'Provisioner' }, 'Karpenter has replaced the Provisioner'],
  ['', 'holds no node pool'],
])('refuses bad pools %#', (content, expected) =>
  expect(messageOf(() => readNodePools(file(content), options))).toContain(expected),
);

test.each([
  [{ reason: undefined }, 'reason is required'],
  [{ reason: ' ' }, 'reason must not be empty'],
  [{ rule: 'nope' }, 'rule is "nope", which is no rule. The rules are no-budget.'],
  [{ object: 'web' }, 'must be Kind/namespace/name'],
])('refuses the ignore entry %j', (change, expected) => {
  const entries = JSON.stringify([{ rule: 'no-budget', object: '*', reason: 'r', ...change }]);
  expect(messageOf(() => readIgnoreFile(file(entries), ['no-budget'], options))).toContain(expected);
});
