import { Chart, JsonPatch, Lazy, Testing } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import {
  add,
  budgetsIn,
  custom,
  deployment,
  ENVIRONMENT,
  HOST,
  job,
  keysOf,
  place,
  podSpecOf,
  template,
  termsOf,
  workload,
  ZONE,
} from './support';
import { Placement, PlacementDefaults, WhenUnsatisfiable } from '../../../src';

const HARD = { whenUnsatisfiable: WhenUnsatisfiable.DO_NOT_SCHEDULE };
const POLICY = {
  // The tests run on several lines, whose defaults differ.
  kubernetesVersion: '1.28',
  environment: 'production',
  extraTolerations: [{ key: 'dedicated', value: 'apps' }],
  priorityClassName: 'high',
};
const TOLERATION = { key: 'dedicated', operator: 'Equal', value: 'apps' };
const PLACED = { nodeSelector: { [ENVIRONMENT]: 'production' }, tolerations: [TOLERATION], priorityClassName: 'high' };

test('a Deployment gets soft spread by revision, anti-affinity and a budget', () => {
  const [web, budget] = place([deployment()], POLICY);
  const labelSelector = { matchLabels: { app: 'web' } };
  const term = { weight: 50, podAffinityTerm: { labelSelector, topologyKey: HOST } };
  expect(podSpecOf(web)).toEqual({
    ...podSpecOf(deployment()),
    ...PLACED,
    topologySpreadConstraints: [ZONE, HOST].map((topologyKey) => ({
      topologyKey,
      labelSelector,
      maxSkew: 1,
      whenUnsatisfiable: 'ScheduleAnyway',
      nodeTaintsPolicy: 'Honor',
      matchLabelKeys: ['pod-template-hash'],
    })),
    affinity: { podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [term] } },
  });
  expect(budget).toEqual({
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name: 'web' },
    spec: { selector: labelSelector, maxUnavailable: '25%', unhealthyPodEvictionPolicy: 'AlwaysAllow' },
  });
});

test.each([
  ['StatefulSet', 1],
  ['ReplicaSet', '25%'],
])('a %s counts all its pods, and may lose %s', (kind, maxUnavailable) => {
  const [object, budget] = place([workload(kind, 'db')]);
  expect(podSpecOf(object).topologySpreadConstraints.map(({ matchLabelKeys }) => matchLabelKeys)).toEqual([
    undefined,
    undefined,
  ]);
  expect(termsOf(podSpecOf(object).affinity.podAntiAffinity)).toHaveLength(2);
  expect(budget.spec.maxUnavailable).toBe(maxUnavailable);
});

test.each([
  [job('task', {}), (object) => object.spec.template],
  [
    custom('batch/v1', 'CronJob', 'task', { jobTemplate: { spec: { template: template({}) } } }),
    (object) => object.spec.jobTemplate.spec.template,
  ],
  [
    custom('keda.sh/v1alpha1', 'ScaledJob', 'task', { jobTargetRef: { template: template({}) } }),
    (object) => object.spec.jobTargetRef.template,
  ],
  [custom('v1', 'Pod', 'test-hook', template({}).spec), (object) => object],
])('a $kind gets no spread and no budget', (object, templateIn) => {
  const output = place([object], { ...POLICY, zoneSpread: HARD });
  expect(output).toHaveLength(1);
  expect(templateIn(output[0]).spec).toEqual({ ...template({}).spec, ...PLACED });
});

test('a DaemonSet gets a node selector only by name', () => {
  const agent = workload('DaemonSet', 'agent', { nodeSelector: { os: 'linux' } });
  expect(place([agent], POLICY).map(podSpecOf)).toEqual([
    { ...podSpecOf(agent), ...PLACED, nodeSelector: { os: 'linux' } },
  ]);
  expect(podSpecOf(place([agent], { ...POLICY, names: ['agent'] })[0]).nodeSelector).toEqual({
    os: 'linux',
    [ENVIRONMENT]: 'production',
  });
});

test('props win over the object, and the object over defaults', () => {
  const chart = Testing.chart();
  PlacementDefaults.set(chart, {
    nodeSelector: { a: 'default', b: 'default', c: 'default' },
    priorityClassName: 'default',
    zoneSpread: HARD,
  });
  const zone = { topologyKey: ZONE, maxSkew: 4, whenUnsatisfiable: 'ScheduleAnyway', labelSelector: {} };
  const theirs = {
    nodeSelector: { b: 'object', c: 'object' },
    priorityClassName: 'object',
    topologySpreadConstraints: [zone, { ...zone, topologyKey: HOST }],
  };
  const [web] = place(
    [deployment('web', theirs)],
    { nodeSelector: { c: 'props' }, hostnameSpread: { maxSkew: 2 } },
    chart,
  );
  expect(podSpecOf(web)).toMatchObject({
    nodeSelector: { a: 'default', b: 'object', c: 'props' },
    priorityClassName: 'object',
    topologySpreadConstraints: [zone, { ...zone, topologyKey: HOST, maxSkew: 2 }],
  });
});

test('defaults are those that the target sees, not those of the Placement', () => {
  const app = Testing.app();
  const [here, there] = ['here', 'there'].map((id) => new Chart(app, id, { namespace: id }));
  new Placement(here, 'placement', { targets: [there] });
  add(there, deployment());
  PlacementDefaults.set(here, { environment: 'here' });
  PlacementDefaults.set(there, { environment: 'there' });
  expect(here.toJson()).toEqual([]);
  expect(there.toJson()).toMatchObject([
    { spec: { template: { spec: { nodeSelector: { [ENVIRONMENT]: 'there' } } } } },
    { metadata: { namespace: 'there' } },
  ]);
});

test('their own affinity, tolerations and constraints stay, ahead of ours', () => {
  const term = { topologyKey: 'rack', labelSelector: {}, futureField: 0 };
  const affinity = {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: {
        nodeSelectorTerms: [{ matchExpressions: [{ key: 'a', operator: 'Exists' }] }],
      },
    },
    podAntiAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: [term],
      preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, podAffinityTerm: term }],
    },
  };
  const tolerations = [{ operator: 'Exists', tolerationSeconds: 0, effect: 'NoExecute' }];
  const spec = podSpecOf(
    place([deployment('web', { affinity, tolerations, topologySpreadConstraints: [term] })], POLICY)[0],
  );
  expect(spec.tolerations).toEqual([...tolerations, TOLERATION]);
  expect(keysOf(spec)).toEqual(['rack', ZONE, HOST]);
  expect(termsOf(spec.affinity.podAntiAffinity).pop().weight).toBe(50);
  expect(spec.affinity).toEqual(affinity);
});

test.each([[null], [{}], [[]], ['']])('fields that are %j count as absent', (blank) => {
  const fields = ['nodeSelector', 'tolerations', 'affinity', 'topologySpreadConstraints', 'priorityClassName'];
  const chart = Testing.chart();
  // A patch gets a null past cdk8s, which drops those of the props.
  add(chart, deployment())[0].addJsonPatch(
    ...fields.map((field) => JsonPatch.add(`/spec/template/spec/${field}`, blank)),
  );
  expect(place([], POLICY, chart)).toEqual(place([deployment()], POLICY));
});

test('a selector of matchExpressions is taken as it is', () => {
  const selector = { matchExpressions: [{ key: 'app', operator: 'In', values: ['web', 'www'] }] };
  const [web, budget] = place([deployment('web', {}, { selector: { ...selector, matchLabels: null } })]);
  expect(podSpecOf(web).topologySpreadConstraints[0].labelSelector).toEqual(selector);
  expect(budget.spec.selector).toEqual(selector);
});

describe('cdk8s-plus and typed objects', () => {
  const build = (props: object = {}) => {
    const chart = Testing.chart();
    const web = new kplus.Deployment(chart, 'web', { containers: [{ image: 'example.org/web:1' }], ...props });
    return { chart, web };
  };

  test('get fields that the 1.28 schema lacks, and later changes count', () => {
    const { chart, web } = build();
    new Placement(chart, 'placement', { targets: [web], kubernetesVersion: '1.31' });
    web.select(kplus.LabelSelector.of({ labels: { tier: 'front' } }));
    web.podMetadata.addLabel('tier', 'front');
    const [term] = termsOf(podSpecOf(Testing.synth(chart)[0]).affinity.podAntiAffinity);
    expect(term.podAffinityTerm).toMatchObject({
      matchLabelKeys: ['pod-template-hash'],
      labelSelector: { matchLabels: { tier: 'front' } },
    });
  });

  test.each([[{}], [{ zoneSpread: HARD, hostnameSpread: HARD }]])(
    'the terms of spread: true are not repeated under %j',
    (props) => {
      const required = (output) =>
        podSpecOf(output[0]).affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution;
      expect(required(place([], props, build({ spread: true }).chart))).toEqual(
        required(Testing.synth(build({ spread: true }).chart)),
      );
    },
  );

  test('nor are they where that workload is no target', () => {
    const [alone] = Testing.synth(build({ spread: true }).chart);
    const { chart } = build({ spread: true });
    expect(place([], { targets: add(chart, deployment('api')) }, chart)[0]).toEqual(alone);
  });

  test('a typed object is placed', () => {
    const chart = Testing.chart();
    new kplus.k8s.KubeStatefulSet(chart, 'db', { spec: { ...workload('StatefulSet', 'db').spec, serviceName: 'db' } });
    const output = place([], POLICY, chart);
    expect(podSpecOf(output[0])).toMatchObject(PLACED);
    expect(budgetsIn(output)[0].metadata.name).toBe(output[0].metadata.name);
  });
});

test('the items of nested and typed lists are placed, and their budgets take their namespaces', () => {
  const chart = new Chart(Testing.app(), 'chart', { namespace: 'chart' });
  const {
    kind: _kind,
    apiVersion: _version,
    ...untyped
  } = { ...deployment('typed'), metadata: { name: 'typed', namespace: 'other' } };
  const items = [
    { apiVersion: 'v1', kind: 'ConfigMap' },
    deployment(),
    { apiVersion: 'apps/v1', kind: 'DeploymentList', items: [untyped] },
  ];
  const [list, ...budgets] = place([{ apiVersion: 'v1', kind: 'List', items }], POLICY, chart);
  expect(list.items[0]).toEqual(items[0]);
  expect([list.items[1], list.items[2].items[0]].map(podSpecOf)).toMatchObject([PLACED, PLACED]);
  expect(Object.keys(list.items[2].items[0])).toEqual(['metadata', 'spec']);
  expect(budgets.map(({ metadata }) => metadata)).toEqual([{ name: 'web' }, { name: 'typed', namespace: 'other' }]);
});

test('a second synth is the same, and a third follows what changed since', () => {
  const app = Testing.app();
  const chart = new Chart(app, 'chart');
  new Placement(app, 'placement', { targets: [app], ...POLICY });
  const [web] = add(chart, deployment());
  const first = app.synthYaml();
  expect(app.synthYaml()).toBe(first);
  expect(first).not.toMatch(/[&*]a\d/);

  web.addJsonPatch(JsonPatch.replace('/metadata/name', 'www'));
  add(chart, deployment('late'));
  expect(budgetsIn(chart.toJson()).map(({ metadata }) => metadata.name)).toEqual(['www', 'late']);
});

test('each workload is serialized twice in a synth, however many charts and Placements there are', () => {
  const app = Testing.app();
  const produce = jest.fn(() => 3);
  for (const id of ['a', 'b', 'c']) {
    const chart = new Chart(app, id);
    add(chart, deployment(id, {}, { replicas: Lazy.any({ produce }) }));
    new Placement(chart, 'placement', { targets: [chart] });
  }
  app.synthYaml();
  expect(produce).toHaveBeenCalledTimes(6);
});

test('a value that kubectl would read as a number is quoted', () => {
  const app = Testing.app();
  add(new Chart(app, 'chart'), deployment());
  new Placement(app, 'placement', { targets: [app], environment: '0o10' });
  expect(app.synthYaml()).toContain('environment: "0o10"');
  expect(podSpecOf(app.charts[0].toJson()[0]).nodeSelector).toEqual({ [ENVIRONMENT]: '0o10' });
});
