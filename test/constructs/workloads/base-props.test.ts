// The props that come from cdk8s-plus, as plain JavaScript may give them.
import { Size, Testing } from 'cdk8s';
import {
  Container,
  Cpu,
  DeploymentStrategy,
  EnvValue,
  Handler,
  Probe,
  Protocol,
  StatefulSetUpdateStrategy,
} from 'cdk8s-plus-28';
import fc from 'fast-check';
import { containers, errorsOf, synthWeb, web } from './synth';
import { HighlyAvailableDeployment, HighlyAvailableStatefulSet } from '../../../src';

const image = 'example.org/web:1';
const container = (props) => ({ containers: [{ image, portNumber: 8080, ...props }] });

class TeamDeployment extends HighlyAvailableDeployment {}
class TeamStatefulSet extends HighlyAvailableStatefulSet {}

function errorsWith(Class, props) {
  const chart = Testing.chart();
  new Class(chart, 'web', { containers: containers(), replicas: 3, ...props });
  return errorsOf(chart);
}

describe.each([HighlyAvailableDeployment, HighlyAvailableStatefulSet, TeamDeployment, TeamStatefulSet])(
  '%p',
  (Class) => {
    test.each([
      [container({ portNumber: '8080' }), 'containers[0].portNumber is "8080": use a whole number'],
      [container({ portNumber: 80800 }), 'containers[0].portNumber is 80800'],
      [container({ image: undefined }), 'containers[0].image is missing'],
      [container({ image: '' }), 'containers[0].image is ""'],
      [container({ ports: [9090] }), 'containers[0].ports[0] is 9090'],
      [container({ ports: [{ containerPort: 9090, number: 9090 }] }), 'ports[0].containerPort is 9090'],
      [container({ command: 'nginx -g' }), 'containers[0].command is "nginx -g": use an array'],
      [container({ args: ['--port', 80] }), 'containers[0].args[1] is 80'],
      [container({ envVariables: { MODE: 'fast' } }), 'envVariables.MODE is "fast": use an EnvValue'],
      [container({ envVariables: { PORT: EnvValue.fromValue(80 as never) } }), 'envVariables.PORT is 80'],
      [container({ readiness: { httpGet: { path: '/' } } }), 'use a Probe'],
      [container({ readiness: DeploymentStrategy.recreate() }), 'use a Probe'],
      [container({ lifecycle: { preStop: Probe.fromTcpSocket() } }), 'use a Handler'],
      [container({ readinessProbe: Probe.fromTcpSocket() }), 'containers[0].readinessProbe is'],
      [container({ resources: { cpu: { request: '100m' } } }), 'resources.cpu.request is "100m": use a Cpu'],
      [container({ resources: { cpu: { request: Size.mebibytes(1) } } }), 'use a Cpu'],
      [container({ resources: { memory: { limit: Cpu.units(1) } } }), 'use a Size'],
      [container({ resources: { requests: { cpu: '1' } } }), 'containers[0].resources.requests is'],
      [container({ securityContext: { runAsUser: 1000 } }), 'securityContext.runAsUser is 1000'],
      [{ containers: ['nginx'] }, 'containers[0] is "nginx": use the props of a container'],
      [{ containers: [null] }, 'containers[0] is null'],
      [{ containers: { image } }, 'use an array'],
      [{ containers: [new Container({ image })] }, 'pass this Container to attachContainer()'],
      [{ initContainers: ['busybox'] }, 'initContainers[0] is "busybox"'],
      [{ metadata: 'web' }, 'metadata is "web": use an object'],
      [{ metadata: { name: 7 } }, 'metadata.name is 7'],
      [{ metadata: { annotations: { scrape: true } } }, 'metadata.annotations.scrape is true'],
      [{ podMetadata: ['a'] }, 'podMetadata is'],
      [{ volumes: [{ name: 'data', emptyDir: {} }] }, 'use a Volume'],
      [{ serviceAccount: 'web' }, 'serviceAccount is "web": use a ServiceAccount'],
      [{ hostNetwork: 'true' }, 'hostNetwork is "true"'],
      [{ terminationGracePeriod: 30 }, 'terminationGracePeriod is 30: use a Duration'],
      [{ dns: { policy: 'Cluster' } }, 'dns.policy is "Cluster"'],
      [{ securityContext: { user: 'www' } }, 'securityContext.user is "www"'],
      [{ strategy: 'Recreate' }, 'strategy is "Recreate"'],
      [{ strategy: Handler.fromCommand(['true']) }, 'strategy is'],
    ])('case %# gives one error, with the path', (props, message) => {
      const errors = errorsWith(Class, props);
      expect(errors).toEqual([expect.stringContaining(message)]);
      expect(errors[0]).toMatch(/^\[test\/web] /);
    });
  },
);

test.each([
  [HighlyAvailableStatefulSet, { service: 'db' }, 'service is "db": use a Service'],
  [HighlyAvailableStatefulSet, { strategy: DeploymentStrategy.recreate() }, 'use StatefulSetUpdateStrategy'],
  [HighlyAvailableDeployment, { strategy: StatefulSetUpdateStrategy.onDelete() }, 'use DeploymentStrategy'],
  [TeamStatefulSet, { revisionHistoryLimit: 2 }, 'revisionHistoryLimit is 2: cdk8s-plus has no such prop'],
])('%p refuses case %#', (Class, props, message) => {
  expect(errorsWith(Class, props)).toEqual([expect.stringContaining(message)]);
});

test('any value in any inherited prop either synthesizes or is refused, and never throws', () => {
  const ofPod =
    'containers initContainers metadata podMetadata volumes hostAliases securityContext dns service strategy';
  const ofContainer = 'image portNumber ports command envVariables envFrom volumeMounts readiness lifecycle resources';
  const places = [
    ...ofPod.split(' ').map((name) => (value) => ({ [name]: value })),
    ...ofContainer.split(' ').map((name) => (value) => container({ [name]: value })),
  ];
  fc.assert(
    fc.property(fc.constantFrom(...places), fc.anything({ maxDepth: 2 }), (propsOf, value) => {
      const chart = Testing.chart();
      new HighlyAvailableDeployment(chart, 'web', { containers: containers(), ...propsOf(value) });
      const errors = errorsOf(chart);
      for (const error of errors) expect(error).toMatch(/^\[test\/web] (?!.*(Cannot read|is not a function|iterable))/);
      if (errors.length === 0) expect(Testing.synth(chart)[0].kind).toBe('Deployment');
    }),
    { seed: 11, numRuns: 500 },
  );
});

test('a container with ports gets the default probe on its first TCP port, on request', () => {
  const ports = [{ number: 53, protocol: Protocol.UDP }, { number: 8080 }, { number: 9090 }];
  const probeWith = (defaultReadinessProbe) =>
    synthWeb({ containers: [{ image, ports }], defaultReadinessProbe }).pod.containers[0].readinessProbe;
  expect(probeWith(true)).toMatchObject({ tcpSocket: { port: 8080 } });
  expect([probeWith(undefined), probeWith(false)]).toEqual([undefined, undefined]);
});

test('a port in quotes is refused in a container that is added later too', () => {
  const { chart, deployment } = web();
  deployment.addContainer({ name: 'proxy', image, portNumber: '9090' as never });
  expect(errorsOf(chart)).toEqual([expect.stringContaining('containers[1].ports[0].number is "9090": use a number')]);
});
