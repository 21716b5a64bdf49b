import { Duration } from 'cdk8s';
import { DeploymentStrategy, Handler, LabelSelector, PercentOrAbsolute, Probe, TaintEffect } from 'cdk8s-plus-28';
import { HOSTNAME, RACK, synthWeb, ZONE } from './synth';
import { NodeInclusionPolicy, TolerationOperator, UnhealthyPodEvictionPolicy, WhenUnsatisfiable } from '../../../src';

const byRevision = { matchLabelKeys: ['pod-template-hash'] };

describe('with no placement props', () => {
  const { workload, pod, budgets } = synthWeb();
  const labelSelector = workload.spec.selector;

  test('three replicas roll without going below their count', () => {
    expect(workload.spec).toMatchObject({
      replicas: 3,
      strategy: { type: 'RollingUpdate', rollingUpdate: { maxSurge: '25%', maxUnavailable: 0 } },
    });
  });

  test('the pods spread softly over zones and nodes, by revision', () => {
    expect(pod.topologySpreadConstraints).toEqual(
      [ZONE, HOSTNAME].map((topologyKey) => ({
        topologyKey,
        labelSelector,
        maxSkew: 1,
        whenUnsatisfiable: 'ScheduleAnyway',
        nodeTaintsPolicy: 'Honor',
        ...byRevision,
      })),
    );
  });

  test('the budget has the name and selector of the workload', () => {
    expect(budgets).toEqual([
      {
        apiVersion: 'policy/v1',
        kind: 'PodDisruptionBudget',
        metadata: { name: workload.metadata.name },
        spec: { maxUnavailable: '25%', selector: labelSelector, unhealthyPodEvictionPolicy: 'AlwaysAllow' },
      },
    ]);
  });

  test('no empty field is written', () => {
    expect(['nodeSelector', 'tolerations', 'priorityClassName'].filter((key) => key in pod)).toEqual([]);
  });
});

describe('the output fits the version', () => {
  test.each([
    ['1.20', { taints: false, keys: false, budget: undefined, sleep: false }],
    ['1.25', { taints: false, keys: false, budget: false, sleep: false }],
    ['1.26', { taints: true, keys: false, budget: false, sleep: false }],
    ['1.27', { taints: true, keys: true, budget: true, sleep: false }],
    ['1.29.4', { taints: true, keys: true, budget: true, sleep: false }],
    ['v1.30.9+k3s1', { taints: true, keys: true, budget: true, sleep: true }],
  ])('%s', (kubernetesVersion, expected) => {
    const { spread, budgets, pod, terms, workload } = synthWeb({ kubernetesVersion });
    expect({
      taints: 'nodeTaintsPolicy' in spread(ZONE),
      keys: 'matchLabelKeys' in spread(HOSTNAME),
      budget: budgets[0] && 'unhealthyPodEvictionPolicy' in budgets[0].spec,
      sleep: 'lifecycle' in pod.containers[0],
    }).toEqual(expected);
    expect(terms).toEqual([
      { weight: 50, podAffinityTerm: { topologyKey: HOSTNAME, labelSelector: workload.spec.selector } },
    ]);
  });

  test('from 1.31 both anti-affinity terms go by revision', () => {
    const {
      terms,
      workload: {
        spec: { selector: labelSelector },
      },
    } = synthWeb({ kubernetesVersion: '1.31' });
    expect(terms).toEqual([
      { weight: 100, podAffinityTerm: { topologyKey: ZONE, labelSelector, ...byRevision } },
      { weight: 50, podAffinityTerm: { topologyKey: HOSTNAME, labelSelector, ...byRevision } },
    ]);
  });
});

describe('spread', () => {
  test('every setting reaches its constraint', () => {
    const settings = {
      maxSkew: 2,
      whenUnsatisfiable: WhenUnsatisfiable.DO_NOT_SCHEDULE,
      minDomains: 3,
      nodeAffinityPolicy: NodeInclusionPolicy.IGNORE,
      nodeTaintsPolicy: NodeInclusionPolicy.IGNORE,
      matchLabelKeys: ['version'],
    };
    const { spread, workload } = synthWeb({ zoneSpread: settings });
    expect(spread(ZONE)).toEqual({ ...settings, topologyKey: ZONE, labelSelector: workload.spec.selector });
  });

  test('a hard or disabled constraint has no anti-affinity term', () => {
    const { pod } = synthWeb({
      kubernetesVersion: '1.34',
      zoneSpread: { enabled: false },
      hostnameSpread: { whenUnsatisfiable: 'DoNotSchedule' },
    });
    expect(pod.topologySpreadConstraints.map(({ topologyKey }) => topologyKey)).toEqual([HOSTNAME]);
    expect(pod.affinity).toBeUndefined();
  });

  test('a rack takes the place of the zone, in the term too', () => {
    const { pod, terms } = synthWeb({ kubernetesVersion: '1.34', zoneSpread: { topologyKey: RACK } });
    expect(pod.topologySpreadConstraints.map(({ topologyKey }) => topologyKey)).toEqual([RACK, HOSTNAME]);
    expect(terms[0]).toMatchObject({ weight: 100, podAffinityTerm: { topologyKey: RACK } });
  });

  test('an extra topology is soft, and has no term', () => {
    const { spread, terms } = synthWeb({ kubernetesVersion: '1.34', extraSpread: [{ topologyKey: RACK }] });
    expect(spread(RACK)).toEqual({ ...spread(ZONE), topologyKey: RACK });
    expect(terms).toHaveLength(2);
  });

  test('a given selector counts the pods of every revision that it matches', () => {
    const { spread } = synthWeb({ zoneSpread: { labelSelector: LabelSelector.of({ labels: { tier: 'front' } }) } });
    expect(spread(ZONE).labelSelector).toEqual({ matchLabels: { tier: 'front' } });
    expect(spread(ZONE).matchLabelKeys).toBeUndefined();
  });

  test('an empty matchLabelKeys switches the default off, on any version', () => {
    for (const kubernetesVersion of ['1.25', '1.34']) {
      expect(
        synthWeb({ kubernetesVersion, zoneSpread: { matchLabelKeys: [] } }).spread(ZONE).matchLabelKeys,
      ).toBeUndefined();
    }
  });
});

test('environment, selector, tolerations and priority reach the pod', () => {
  const { pod } = synthWeb({
    environment: 'production',
    nodeSelector: { disk: 'ssd', empty: '' },
    priorityClassName: 'high',
    extraTolerations: [
      { key: 'dedicated', value: 'web', effect: TaintEffect.NO_EXECUTE, evictAfter: Duration.seconds(0) },
      { operator: TolerationOperator.EXISTS, effect: TaintEffect.NO_SCHEDULE },
    ],
  });
  expect(pod.nodeSelector).toEqual({ 'node.kubernetes.io/environment': 'production', disk: 'ssd', empty: '' });
  expect(pod.priorityClassName).toBe('high');
  expect(pod.tolerations).toEqual([
    { key: 'dedicated', operator: 'Equal', value: 'web', effect: 'NoExecute', tolerationSeconds: 0 },
    { operator: 'Exists', effect: 'NoSchedule' },
  ]);
});

test('a budget takes its limit and policy, zero too', () => {
  const budgetOf = (disruptionBudget) =>
    synthWeb({ disruptionBudget }).budgets.map(({ spec: { selector: _, ...spec } }) => spec);
  expect(
    budgetOf({
      minAvailable: PercentOrAbsolute.percent(50),
      unhealthyPodEvictionPolicy: UnhealthyPodEvictionPolicy.IF_HEALTHY_BUDGET,
    }),
  ).toEqual([{ minAvailable: '50%', unhealthyPodEvictionPolicy: 'IfHealthyBudget' }]);
  expect(budgetOf({ maxUnavailable: PercentOrAbsolute.absolute(0) })[0].maxUnavailable).toBe(0);
  expect(budgetOf({ enabled: false })).toEqual([]);
});

test('a given count and strategy win', () => {
  expect(synthWeb({ replicas: 0, strategy: DeploymentStrategy.recreate() }).workload.spec).toMatchObject({
    replicas: 0,
    strategy: { type: 'Recreate' },
  });
});

describe('containers', () => {
  const containerOf = (container, props = {}) =>
    synthWeb({ kubernetesVersion: '1.30', containers: [{ image: 'example.org/web', ...container }], ...props }).pod
      .containers[0];

  test('one with portNumber gets a TCP readiness probe and sleeps five seconds', () => {
    expect(containerOf({ portNumber: 9000 })).toMatchObject({
      readinessProbe: { tcpSocket: { port: 9000 } },
      lifecycle: { preStop: { sleep: { seconds: 5 } } },
    });
  });

  test('one with other ports only sleeps, and one without gets neither', () => {
    expect(Object.keys(containerOf({ ports: [{ number: 53 }] }))).toEqual(
      expect.not.arrayContaining(['readinessProbe']),
    );
    expect(containerOf({ ports: [{ number: 53 }] }).lifecycle).toBeDefined();
    expect(containerOf({}).lifecycle).toBeUndefined();
  });

  test('its own probe and hooks stay', () => {
    const own = containerOf({
      portNumber: 80,
      readiness: Probe.fromHttpGet('/up'),
      lifecycle: { preStop: Handler.fromCommand(['bye']) },
    });
    expect([own.readinessProbe.tcpSocket, own.lifecycle]).toEqual([
      undefined,
      { preStop: { exec: { command: ['bye'] } } },
    ]);
    expect(
      Object.keys(containerOf({ portNumber: 80, lifecycle: { postStart: Handler.fromCommand(['hi']) } }).lifecycle),
    ).toEqual(['postStart', 'preStop']);
  });

  test.each([
    [{ preStopSleep: Duration.seconds(0) }, undefined],
    [{ preStopSleep: 0 }, undefined],
    [{ preStopSleep: Duration.seconds(30) }, 30],
    [{ terminationGracePeriod: Duration.seconds(9) }, undefined],
    [{ terminationGracePeriod: Duration.seconds(10) }, 5],
    [{ terminationGracePeriod: Duration.seconds(9), preStopSleep: Duration.seconds(2) }, 2],
  ])('the sleep follows the props (%#)', (props, seconds) => {
    expect(containerOf({ portNumber: 80 }, props).lifecycle?.preStop.sleep.seconds).toBe(seconds);
  });

  test('the default probe can be switched off', () => {
    expect(containerOf({ portNumber: 80 }, { defaultReadinessProbe: false }).readinessProbe).toBeUndefined();
  });
});
