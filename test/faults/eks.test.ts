// A cluster as Karpenter keeps it: its nodes are nearly full, and any new pod needs a new one.
import { findingsIn, reportOf } from '../check/command';
import { budget, deployment, dumpedPod, file, list, node, yaml } from '../manifests/fixtures';

const ZONE = 'topology.kubernetes.io/zone';
const HOST = 'kubernetes.io/hostname';
const ARCH = 'kubernetes.io/arch';
const CAPACITY = 'karpenter.sh/capacity-type';
const aws = (property) => `karpenter.k8s.aws/instance-${property}`;
const is = (key, operator, ...values) => ({ key, operator, values });

function nodePool(name, requirements, { labels = {}, taints = [], ...spec }: any = {}) {
  const nodeClassRef = { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'default' };
  const template = { metadata: { labels }, spec: { nodeClassRef, requirements, taints } };
  return { apiVersion: 'karpenter.sh/v1', kind: 'NodePool', metadata: { name }, spec: { template, ...spec } };
}

function madeNode(zone) {
  const made = node(`${zone}1`);
  Object.assign(made.metadata.labels, {
    'karpenter.sh/nodepool': 'general',
    'kubernetes.io/os': 'linux',
    'node.kubernetes.io/instance-type': 'm6i.xlarge',
    'topology.ebs.csi.aws.com/zone': zone,
    'topology.k8s.aws/zone-id': `use1-${zone}`,
    'topology.kubernetes.io/region': 'us-east-1',
    [ARCH]: 'amd64',
    [CAPACITY]: 'on-demand',
    [aws('category')]: 'm',
    [aws('cpu')]: '4',
    [aws('generation')]: '6',
  });
  return [made, dumpedPod(`filler-${zone}`, `${zone}1`, '3800m')];
}

const cluster = file(
  list([
    ...['a', 'b', 'c'].flatMap(madeNode),
    nodePool(
      'general',
      [
        is(ARCH, 'In', 'amd64', 'arm64'),
        is(CAPACITY, 'In', 'spot', 'on-demand'),
        { ...is(aws('category'), 'In', 'c', 'm', 'r'), minValues: 2 },
        is(aws('generation'), 'Gt', '4'),
        is(aws('size'), 'NotIn', 'nano', 'micro', 'metal'),
      ],
      { limits: { cpu: 1000, memory: '4000Gi' }, weight: 10 },
    ),
    nodePool('gpu', [is(aws('family'), 'In', 'g5', 'g6')], {
      taints: [{ key: 'nvidia.com/gpu', effect: 'NoSchedule' }],
    }),
    nodePool('teams', [is('example.org/team', 'Exists')], { labels: { tier: 'batch' } }),
    {
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      metadata: { name: 'gp3' },
      provisioner: 'ebs.csi.aws.com',
      volumeBindingMode: 'WaitForFirstConsumer',
      allowedTopologies: [
        { matchLabelExpressions: [{ key: 'topology.ebs.csi.aws.com/zone', values: ['a', 'b', 'c'] }] },
      ],
    },
  ]),
);

const labelSelector = { matchLabels: { app: 'web' } };
const spreadOver = (topologyKey, whenUnsatisfiable = 'ScheduleAnyway') => ({
  maxSkew: 1,
  topologyKey,
  whenUnsatisfiable,
  labelSelector,
});
const asking = (requests) => ({ containers: [{ name: 'app', resources: { requests } }] });
const requiring = (...matchExpressions) => ({
  affinity: {
    nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions }] } },
  },
});

function check(pod, spec = {}, kind = 'Deployment') {
  const topologySpreadConstraints = [spreadOver(ZONE), spreadOver(HOST)];
  const web = {
    ...deployment('web', { replicas: 3, ...spec }, { ...asking({ cpu: 1 }), topologySpreadConstraints, ...pod }),
    kind,
  };
  return reportOf('check', file(yaml(web, budget('web', { maxUnavailable: 1 }))), '--cluster', cluster, '--no-fixes');
}

test.each([
  ['nothing', {}],
  ['arm64', { nodeSelector: { [ARCH]: 'arm64' } }],
  ['the old key for arm64', { nodeSelector: { 'beta.kubernetes.io/arch': 'arm64' } }],
  ['spot', { nodeSelector: { [CAPACITY]: 'spot' } }],
  ['no spot', requiring(is(CAPACITY, 'NotIn', 'spot'))],
  ['an instance type', { nodeSelector: { 'node.kubernetes.io/instance-type': 'r7i.2xlarge' } }],
  ['a family', { nodeSelector: { [aws('family')]: 'c7g' } }],
  ['many cores', requiring(is(aws('cpu'), 'Gt', '16'))],
  ['a local disk', requiring(is(aws('local-nvme'), 'Gt', '99'))],
  ['a region', { nodeSelector: { 'topology.kubernetes.io/region': 'us-east-1' } }],
  ['zones by id', requiring(is('topology.k8s.aws/zone-id', 'In', 'use1-a', 'use1-b'))],
  ['a NodePool', { nodeSelector: { 'karpenter.sh/nodepool': 'teams' } }],
  ["a NodePool's label", { nodeSelector: { tier: 'batch' } }],
  ['a label that a NodePool leaves open', { nodeSelector: { 'example.org/team': 'shop' } }],
  ['a node that Karpenter has set up', { nodeSelector: { 'karpenter.sh/initialized': 'true' } }],
  ['a node class', { nodeSelector: { 'karpenter.k8s.aws/ec2nodeclass': 'default' } }],
  ['more than any node has', asking({ cpu: 40, memory: '300Gi', 'ephemeral-storage': '50Gi' })],
  [
    'a GPU',
    { ...asking({ cpu: 1, 'nvidia.com/gpu': 1 }), tolerations: [{ key: 'nvidia.com/gpu', operator: 'Exists' }] },
  ],
  ['a network interface', asking({ cpu: 1, 'vpc.amazonaws.com/pod-eni': 1 })],
  ['both capacity types', { topologySpreadConstraints: [spreadOver(ZONE), spreadOver(CAPACITY, 'DoNotSchedule')] }],
  [
    'a node each',
    {
      affinity: {
        podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: HOST, labelSelector }] },
      },
    },
  ],
])('a workload that asks for %s runs, rolls and drains', (_name, pod) => {
  const report = check(pod);
  // NodePool general starts spot nodes for any pod that allows them.
  expect(report.findings.filter(({ rule }) => rule !== 'all-on-spot')).toEqual([]);
  expect(report.workloads).toMatchObject([{ running: 3, rollout: 'completes', drain: 'completes' }]);
  expect([report.nodes.length, report.nodesAdded.deploy > 0]).toEqual([3, true]);
});

test("a StatefulSet's pods get new nodes in the zones of their disks", () => {
  const claim = {
    storageClassName: 'gp3',
    accessModes: ['ReadWriteOnce'],
    resources: { requests: { storage: '1Gi' } },
  };
  const report = check({}, { volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }] }, 'StatefulSet');
  expect(findingsIn(report)).toEqual(['all-on-spot StatefulSet/default/web']);
  expect(report.workloads).toMatchObject([{ running: 3, drain: 'completes', survivors: { a: 2, b: 2, c: 2 } }]);
});

test.each([
  [{ nodeSelector: { 'kubernetes.io/os': 'windows' } }, 'NodePool general offers only kubernetes.io/os in (linux)'],
  [
    { nodeSelector: { 'karpenter.k8s.aws/ec2nodeclass': 'other' } },
    'offers only karpenter.k8s.aws/ec2nodeclass in (default)',
  ],
  [{ nodeSelector: { disk: 'ssd' } }, 'NodePool teams sets no label disk'],
  [{ nodeSelector: { [ZONE]: 'd' } }, `NodePool general offers only ${ZONE} in (a,b,c)`],
  [
    { ...asking({ 'nvidia.com/gpu': 1 }), nodeSelector: { [ARCH]: 'amd64', 'karpenter.sh/nodepool': 'general' } },
    'allows no machine with nvidia.com/gpu',
  ],
  [{ ...asking({ cpu: 1200 }), nodeSelector: { 'karpenter.sh/nodepool': 'general' } }, 'would go over its limits.cpu'],
])('a workload that asks for %j stays Pending, and each NodePool says why', (pod, cause) => {
  const [finding] = check(pod).findings;
  expect(finding).toMatchObject({ rule: 'pods-pending', message: expect.stringContaining(cause) });
  expect(finding.message).toContain('NodePool gpu has the taint nvidia.com/gpu');
});

test('a NodePool that offers nothing fails the check, also where it is all of the cluster', () => {
  const pools = file(nodePool('general', [is(CAPACITY, 'In', 'on-demand')]));
  const app = file(deployment('web', {}, { nodeSelector: { [CAPACITY]: 'spot' } }));
  expect(reportOf('check', app, '--node-pools', pools)).toMatchObject({
    passed: false,
    workloads: [{ running: 0 }],
    unchecked: [],
  });
});
