import { Yaml } from 'cdk8s';
import { TaintEffect } from 'cdk8s-plus-28';
import { drain, loseZone, objectUrl, rollout, Stage, useControlPlane, zonedNodes } from '.';
import { counts, fenced, objectsOf } from './workloads';
import { CoreDnsDeployment } from '../../src';
import { HOSTNAME, ofKind, ZONE } from '../constructs/workloads/synth';

const plane = useControlPlane();

/** Without the Service, whose address only one stage could have. */
const podsOf = (props) => objectsOf(CoreDnsDeployment, props).filter(({ kind }) => kind !== 'Service');

test.concurrent.each(['a', 'b'])(
  '8 replicas on 2 nodes land 4 and 4, roll out, drain, and all run again without zone %s',
  async (zone) => {
    const drill = (body) =>
      fenced(plane(), zonedNodes({ a: 1, b: 1 }), podsOf({ distribution: 'k3s', replicas: 8 }), body);
    await drill(async (stage) => {
      expect(stage.countBy(ZONE)).toEqual({ a: 4, b: 4 });
      for (const pod of stage.running()) {
        expect(pod.spec.topologySpreadConstraints.map(({ topologyKey }) => topologyKey)).toEqual([ZONE, HOSTNAME]);
      }
      expect(await loseZone(stage, zone)).toBe(8);
    });
    await drill(async (stage) => {
      expect([await rollout(stage), stage.countBy(ZONE)]).toEqual(['completes', { a: 4, b: 4 }]);
      expect([await drain(stage), stage.running().length]).toEqual(['completes', 8]);
    });
  },
);

test.concurrent('on 54 nodes in three environments, every pod is on a different production node', () => {
  const ENVIRONMENT = 'node.kubernetes.io/environment';
  const taint = { key: 'node-role.kubernetes.io/node', effect: TaintEffect.NO_EXECUTE };
  const nodes = ['production', 'staging', 'test'].flatMap((environment) =>
    zonedNodes(
      { [environment]: 18 },
      {
        labels: { [ENVIRONMENT]: environment, [ZONE]: undefined },
        taints: environment === 'production' ? [taint] : undefined,
      },
    ),
  );
  return fenced(
    plane(),
    nodes,
    podsOf({ replicas: 12, environment: 'production', extraTolerations: [taint] }),
    (stage) => {
      expect([stage.countBy(ENVIRONMENT), counts(stage, HOSTNAME)]).toEqual([{ production: 12 }, Array(12).fill(1)]);
    },
  );
});

const KUBE_DNS = { 'k8s-app': 'kube-dns' };
const RKE2 = { ...KUBE_DNS, 'app.kubernetes.io/instance': 'rke2-coredns', 'app.kubernetes.io/name': 'rke2-coredns' };
const INSTALLED = [
  { distribution: 'kubeadm', clusterIP: '10.96.0.10' },
  { distribution: 'k3s', clusterIP: '10.43.0.10' },
  { distribution: 'kubespray', clusterIP: '10.233.0.3', service: 'coredns' },
  {
    distribution: 'eks',
    clusterIP: '10.100.0.10',
    selector: { ...KUBE_DNS, 'eks.amazonaws.com/component': 'coredns' },
    props: { clusterIP: '10.100.0.10' },
  },
  {
    distribution: 'rke2',
    clusterIP: '10.43.0.10',
    name: 'rke2-coredns-rke2-coredns',
    service: 'rke2-coredns-rke2-coredns',
    selector: RKE2,
    portNames: ['udp-53', 'tcp-53'],
  },
];

function installed({
  clusterIP,
  name = 'coredns',
  service = 'kube-dns',
  selector = KUBE_DNS,
  portNames = ['dns', 'dns-tcp'],
}) {
  const ports = (key) => ['UDP', 'TCP'].map((protocol, index) => ({ name: portNames[index], protocol, [key]: 53 }));
  const metadata = { name, namespace: 'kube-system' };
  const template = {
    metadata: { labels: selector },
    spec: { containers: [{ name: 'coredns', image: 'example.org/coredns', ports: ports('containerPort') }] },
  };
  return [
    { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec: { selector: { matchLabels: selector }, template } },
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { ...metadata, name: service },
      spec: { clusterIP, selector: KUBE_DNS, ports: ports('port') },
    },
    { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { Corefile: '.:53 {\n}\n', NodeHosts: '192.0.2.1 node\n' } },
  ];
}

describe.each([
  ['client', []],
  ['server', ['--server-side', '--force-conflicts']],
])('a %s-side apply', (_, flags) => {
  beforeAll(() =>
    Promise.all(
      ['10.43.0.0/24', '10.233.0.0/24', '10.100.0.0/24'].map((cidr, index) =>
        plane().api.request('POST', '/apis/networking.k8s.io/v1/servicecidrs', {
          metadata: { name: `range-${index}` },
          spec: { cidrs: [cidr] },
        }),
      ),
    ),
  );

  test.each(INSTALLED)('replaces the CoreDNS of $distribution in place', ({ distribution, props, ...facts }) => {
    const theirs = installed(facts as never);
    const ours = objectsOf(CoreDnsDeployment, { distribution, ...props });
    return Stage.run(plane(), [], [], async (stage) => {
      await stage.enter('kube-system');
      try {
        for (const object of theirs) await plane().api.must('POST', objectUrl(object).replace(/\/[^/]+$/, ''), object);
        plane().kubectl(['apply', ...flags, '-f', '-'], Yaml.stringify(...ours));
        const [deployment, service, configMap] = await Promise.all(
          theirs.map((object) => plane().api.must('GET', objectUrl(object))),
        );
        const [
          {
            spec: {
              template: {
                spec: {
                  containers: [{ image, ports }],
                },
              },
            },
          },
        ] = ofKind(ours, 'Deployment');
        expect(deployment.spec.template.spec.containers).toMatchObject([{ image, ports }]);
        expect(service.spec).toMatchObject(ofKind(ours, 'Service')[0].spec);
        expect(configMap.data).toEqual({
          Corefile: ofKind(ours, 'ConfigMap')[0].data.Corefile,
          NodeHosts: '192.0.2.1 node\n',
        });
      } finally {
        for (const object of [...theirs, ...ours]) await plane().api.request('DELETE', objectUrl(object));
      }
    });
  });
});
