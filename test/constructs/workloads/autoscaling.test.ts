import { ApiObject, Chart, Duration, JsonPatch, Size, Testing } from 'cdk8s';
import { ContainerRestartPolicy, Cpu, Metric, MetricTarget, Replicas, ScalingStrategy } from 'cdk8s-plus-28';
import { containers, errorsOf, ofKind, output, web } from './synth';

const ONE_AT_A_TIME = [{ type: 'Pods', value: 1, periodSeconds: 15 }];
const autoscalerOf = (chart: Chart) => ofKind(Testing.synth(chart), 'HorizontalPodAutoscaler')[0];
const specOf = (options, props = {}) =>
  autoscalerOf(web({ autoscaling: { maxReplicas: 12, ...options }, ...props }).chart).spec;
const withoutCpu = {
  image: 'example.org/proxy:1',
  name: 'proxy',
  resources: { memory: { request: Size.mebibytes(64) } },
};

test("the autoscaler has the workload's name and namespace, owns its count, and removes one pod at a time", () => {
  const { chart } = web({ metadata: { name: 'web', namespace: 'shop' }, autoscaling: { maxReplicas: 12 } });
  expect(autoscalerOf(chart)).toMatchObject({
    apiVersion: 'autoscaling/v2',
    metadata: { name: 'web', namespace: 'shop' },
    spec: {
      scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' },
      minReplicas: 3,
      maxReplicas: 12,
      metrics: [
        { type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 70 } } },
      ],
      behavior: { scaleDown: { policies: ONE_AT_A_TIME, stabilizationWindowSeconds: 300 } },
    },
  });
  expect(output(chart).workload.spec).not.toHaveProperty('replicas');
});

test('a scaleDown without policies keeps one pod at a time, and one with policies is taken as it is', () => {
  expect(
    specOf({ scaleDown: { stabilizationWindow: Duration.seconds(0), policies: null } }).behavior.scaleDown,
  ).toEqual({
    policies: ONE_AT_A_TIME,
    selectPolicy: 'Max',
    stabilizationWindowSeconds: 0,
  });
  const policies = [{ replicas: Replicas.percent(50), duration: Duration.minutes(1) }];
  expect(specOf({ scaleDown: { policies, strategy: ScalingStrategy.MIN_CHANGE } }).behavior.scaleDown).toMatchObject({
    policies: [{ type: 'Percent', value: 50, periodSeconds: 60 }],
    selectPolicy: 'Min',
  });
});

test('minReplicas, metrics and scaleUp reach the autoscaler', () => {
  const spec = specOf({
    minReplicas: 2,
    metrics: [Metric.pods({ name: 'requests', target: MetricTarget.averageValue(100) })],
    scaleUp: { policies: [{ replicas: Replicas.absolute(6) }] },
  });
  expect(spec).toMatchObject({
    minReplicas: 2,
    metrics: [{ type: 'Pods', pods: { metric: { name: 'requests' } } }],
    behavior: { scaleUp: { policies: [{ type: 'Pods', value: 6 }] } },
  });
});

test('a container needs no CPU request where no metric reads it, where it has a limit, or where it only initializes', () => {
  const memory = { metrics: [Metric.resourceMemory(MetricTarget.averageUtilization(80))] };
  const limited = { ...withoutCpu, resources: { cpu: { limit: Cpu.units(1) } } };
  for (const [options, props] of [
    [memory, { containers: [withoutCpu] }],
    [{}, { containers: [limited] }],
    [{}, { initContainers: [withoutCpu] }],
  ]) {
    expect(specOf(options, props).maxReplicas).toBe(12);
  }
});

test('a container that is added later needs a request too', () => {
  const { chart, deployment } = web({ autoscaling: { maxReplicas: 12 } });
  deployment.addContainer(withoutCpu);
  expect(errorsOf(chart)).toEqual([expect.stringContaining('containers[1].resources.cpu.request is missing')]);
});

test('the autoscaler follows a patched name and namespace', () => {
  const { chart, deployment } = web({ autoscaling: { maxReplicas: 12 } });
  ApiObject.of(deployment).addJsonPatch(
    JsonPatch.add('/metadata/name', 'api'),
    JsonPatch.add('/metadata/namespace', 'shop'),
  );
  expect(autoscalerOf(chart)).toMatchObject({
    metadata: { name: 'api', namespace: 'shop' },
    spec: { scaleTargetRef: { name: 'api' } },
  });
});

test.each([
  [{}, { replicas: 6 }, 'replicas is 6: autoscaling sets the count'],
  [{ maxReplicas: undefined }, {}, 'autoscaling.maxReplicas is missing'],
  [{ maxReplicas: '12' }, {}, 'autoscaling.maxReplicas is "12"'],
  [{ maxReplicas: 2 }, {}, 'autoscaling.maxReplicas is 2: minReplicas is 3 by default'],
  [{ minReplicas: 13 }, {}, 'autoscaling.maxReplicas is 12: minReplicas is 13'],
  [{ minReplicas: 0 }, {}, 'autoscaling.minReplicas is 0'],
  [{ minreplicas: 4 }, {}, 'did you mean minReplicas?'],
  [{ metrics: [] }, {}, 'autoscaling.metrics is []'],
  [{ metrics: ['cpu'] }, {}, 'autoscaling.metrics[0] is "cpu": use a Metric'],
  [{ metrics: [MetricTarget.averageUtilization(70)] }, {}, 'use a Metric, such as'],
  [{ scaleDown: { policies: [] } }, {}, 'autoscaling.scaleDown.policies is []'],
  [{ scaleDown: { policies: [{ replicas: 1 }] } }, {}, 'policies[0].replicas is 1: use Replicas.absolute(n)'],
  [{ scaleUp: { policies: [{ replicas: Replicas.absolute(0) }] } }, {}, 'policies[0].replicas is 0'],
  [{ scaleDown: { stabilizationWindow: Duration.hours(2) } }, {}, 'stabilizationWindow is 7200 seconds'],
  [{}, { autoscaling: true }, 'autoscaling is true: use an object'],
  [{}, { containers: [withoutCpu] }, 'containers[0].resources.cpu.request is missing'],
  [{}, { containers: [...containers(), withoutCpu] }, 'containers[1].resources.cpu.request is missing'],
  [
    {},
    { initContainers: [{ ...withoutCpu, restartPolicy: ContainerRestartPolicy.ALWAYS }] },
    'initContainers[0].resources.cpu.request is missing',
  ],
  [{}, { kubernetesVersion: '1.22' }, 'it needs Kubernetes 1.23'],
])('case %# gives one error: %j %j', (options, props, message) => {
  const errors = errorsOf(web({ autoscaling: { maxReplicas: 12, ...options }, ...props }).chart);
  expect(errors).toEqual([expect.stringContaining(message)]);
});
