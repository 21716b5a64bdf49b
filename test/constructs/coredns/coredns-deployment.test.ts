import { Chart, JsonPatch, Size, Testing } from 'cdk8s';
import { Cpu } from 'cdk8s-plus-28';
import { dns, synthDns } from './dns';
import { PlacementDefaults } from '../../../src';
import { errorsOf, HOSTNAME, ofKind, output, written, ZONE } from '../workloads/synth';

test('two hardened pods keep strictly to separate nodes, and softly to separate zones', () => {
  const { workload, pod, spread, budgets } = synthDns();
  expect(workload.spec).toMatchObject({ replicas: 2, strategy: { rollingUpdate: { maxUnavailable: 0 } } });
  expect([HOSTNAME, ZONE].map((key) => spread(key).whenUnsatisfiable)).toEqual(['DoNotSchedule', 'ScheduleAnyway']);
  expect(pod).toMatchObject({
    dnsPolicy: 'Default',
    serviceAccountName: 'coredns',
    securityContext: { runAsNonRoot: true, runAsUser: 65532 },
  });
  expect(pod.containers[0].securityContext).toEqual({
    allowPrivilegeEscalation: false,
    readOnlyRootFilesystem: true,
    capabilities: { add: ['NET_BIND_SERVICE'], drop: ['ALL'] },
  });
  expect(budgets).toMatchObject([
    { metadata: { name: 'coredns' }, spec: { maxUnavailable: '25%', selector: workload.spec.selector } },
  ]);
});

test("the chart's namespace moves nothing", () => {
  const { objects } = output(dns({ autoscaling: {} }, new Chart(Testing.app(), 'chart', { namespace: 'other' })).chart);
  for (const { kind, metadata } of objects) {
    expect(metadata.namespace).toBe(kind.startsWith('Cluster') ? undefined : 'kube-system');
  }
});

test.each([
  ['kubeadm', 'coredns', 'kube-dns', '10.96.0.10', 2],
  ['k3s', 'coredns', 'kube-dns', '10.43.0.10', 2],
  ['kubespray', 'coredns', 'coredns', '10.233.0.3', undefined],
  ['rke2', 'rke2-coredns-rke2-coredns', 'rke2-coredns-rke2-coredns', '10.43.0.10', 2],
])('%s has its names, address and count', (distribution, ...expected) => {
  const { workload, service } = synthDns({ distribution });
  expect([workload.metadata.name, service.metadata.name, service.spec.clusterIP, workload.spec.replicas]).toEqual(
    expected,
  );
});

test('EKS has its component label on the Deployment only', () => {
  const { workload, service } = synthDns({ distribution: 'eks', clusterIP: '10.100.0.10' });
  expect(workload.spec.selector.matchLabels).toEqual({
    'k8s-app': 'kube-dns',
    'eks.amazonaws.com/component': 'coredns',
  });
  expect(service.spec.selector).toEqual({ 'k8s-app': 'kube-dns' });
});

test('k3s keeps its NodeHosts: they are read and mounted, and never written', () => {
  const { corefile, pod, objects } = synthDns({
    distribution: 'k3s',
    hosts: [{ ip: '192.0.2.1', hostnames: ['a.example.org'] }],
  });
  expect(corefile.match(/hosts.*\n.*/g)).toEqual(['hosts /etc/coredns/NodeHosts {\n        192.0.2.1 a.example.org']);
  expect(Object.keys(ofKind(objects, 'ConfigMap')[0].data)).toEqual(['Corefile']);
  expect(pod.volumes[0].configMap).toEqual({ name: 'coredns' });
});

test('PlacementDefaults add to its own placement, and only its props change its priority class', () => {
  const placed = (props) => {
    const { chart } = dns({
      extraTolerations: [{ key: 'mine' }, { key: 'CriticalAddonsOnly', operator: 'Exists' }],
      ...props,
    });
    PlacementDefaults.set(chart, {
      priorityClassName: 'low',
      environment: 'production',
      extraTolerations: [{ key: 'theirs' }],
    });
    return output(chart).pod;
  };
  const pod = placed({});
  expect(pod.tolerations.map(({ key }) => key)).toEqual([
    'CriticalAddonsOnly',
    'node-role.kubernetes.io/control-plane',
    'theirs',
    'mine',
  ]);
  expect(pod.nodeSelector).toEqual({ 'kubernetes.io/os': 'linux', 'node.kubernetes.io/environment': 'production' });
  expect([pod.priorityClassName, placed({ priorityClassName: 'dns' }).priorityClassName]).toEqual([
    'system-cluster-critical',
    'dns',
  ]);
});

test.each([
  ['1.25', 'v1.9.3', true],
  ['1.28', 'v1.10.1', true],
  ['1.29', 'v1.11.1', false],
  ['1.32', 'v1.11.3', false],
  ['1.34', 'v1.12.1', false],
  ['1.36', 'v1.14.2', false],
])(
  'Kubernetes %s gets CoreDNS %s, and the sysctl if that cannot bind port 53 by itself',
  (kubernetesVersion, tag, sysctl) => {
    const { pod } = synthDns({ kubernetesVersion });
    expect([pod.containers[0].image, 'sysctls' in pod.securityContext]).toEqual([
      `registry.k8s.io/coredns/coredns:${tag}`,
      sysctl,
    ]);
  },
);

test('an image or an inherited version will do', () => {
  const image = 'example.org/coredns:1.12.1';
  expect(synthDns({ kubernetesVersion: undefined, image }).pod.containers[0].image).toBe(image);
  const { chart } = dns({ kubernetesVersion: undefined });
  PlacementDefaults.set(chart, { kubernetesVersion: '1.33' });
  expect(output(chart).pod.containers[0].image).toMatch(/v1\.12\.0$/);
});

test('a given resource replaces its default only', () => {
  expect(synthDns({ resources: { memory: { request: Size.mebibytes(256) } } }).pod.containers[0].resources).toEqual({
    requests: { cpu: '100m', memory: '256Mi' },
  });
});

test('the autoscaler owns the count, runs on the same nodes and counts them all', () => {
  const { objects, workload, pod, budgets } = synthDns({
    autoscaling: { nodesPerReplica: 8, maxReplicas: 9 },
    environment: 'production',
  });
  const autoscaler = ofKind(objects, 'Deployment')[1].spec.template.spec;
  expect(workload.spec).not.toHaveProperty('replicas');
  expect(autoscaler).toMatchObject({
    nodeSelector: pod.nodeSelector,
    tolerations: pod.tolerations,
    priorityClassName: pod.priorityClassName,
  });
  expect(autoscaler.containers[0].command.join(' ')).toMatch(/^(?!.*nodelabels).*--target=Deployment\/coredns/);
  expect(JSON.parse(ofKind(objects, 'ConfigMap')[1].data.linear)).toMatchObject({
    coresPerReplica: 256,
    nodesPerReplica: 8,
    min: 2,
    max: 9,
  });
  expect(budgets).toHaveLength(1);
});

test('patches reach the Service, and one that fails leaves no file', () => {
  const { chart, construct } = dns();
  construct.service.addJsonPatch(JsonPatch.add('/spec/trafficDistribution', 'PreferClose'));
  expect(ofKind(output(chart).objects, 'Service')[0].spec.trafficDistribution).toBe('PreferClose');
  const { files, error } = written((app) => {
    new Chart(app, 'first');
    dns({}, new Chart(app, 'second')).construct.deployment.addJsonPatch(JsonPatch.add('/spec/no/such', 1));
  });
  expect([files, error.message]).toEqual([[], expect.stringContaining('second/dns')]);
});

test.each([
  [{ kubernetesVersion: undefined }, 'image is missing: a default could downgrade'],
  [{ kubernetesVersion: '1.60' }, 'no default is known for kubernetesVersion 1.60'],
  [{ kubernetesVersion: 'latest' }, 'kubernetesVersion is "latest"'],
  [{ kubernetesVersion: undefined, image: '' }, 'image is ""'],
  [{ distribution: 'eks' }, 'clusterIP is missing'],
  [{ distribution: 'eks', clusterIP: 'None' }, 'clusterIP is "None"'],
  [{ distribution: 'gke' }, 'distribution is "gke"'],
  [{ clusterIp: '10.0.0.10' }, 'did you mean clusterIP?'],
  [{ clusterIP: '127.0.0.1' }, 'clusterIP is "127.0.0.1"'],
  [{ replicas: 3, autoscaling: {} }, 'replicas is 3: autoscaling sets the count'],
  [{ autoscaling: true }, 'autoscaling is true'],
  [{ autoscaling: { maxReplicas: 1 } }, 'autoscaling.maxReplicas is 1: minReplicas is 2'],
  [{ autoscaling: { coresPerReplica: 0 } }, 'autoscaling.coresPerReplica is 0'],
  [
    { resources: { cpu: { request: Cpu.units(2), limit: Cpu.millis(500) } } },
    'resources.cpu.request is "2": the limit is 500m',
  ],
  [{ hostnameSpread: { maxSkew: 0 } }, 'hostnameSpread.maxSkew is 0'],
])('case %# gives one error: %j', (props, message) => {
  expect(errorsOf(dns(props).chart)).toEqual([expect.stringContaining(message)]);
});
