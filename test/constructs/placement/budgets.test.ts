import { Chart, Testing } from 'cdk8s';
import { PercentOrAbsolute } from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { add, budgetsIn, custom, deployment, job, place, template, workload } from './support';
import { PlacementDefaults } from '../../../src';
import { matchesSelector } from '../../../src/kubernetes/selectors';

const KEEP_ONE = { disruptionBudget: { minAvailable: PercentOrAbsolute.absolute(1) } };
const theirs = (selector: object) =>
  custom('policy/v1', 'PodDisruptionBudget', 'theirs', { selector, maxUnavailable: 1 });
const namesOf = (output: any[]) => budgetsIn(output).map(({ metadata }) => metadata.name);
const single = deployment('single', {}, { replicas: 1 });

test.each([
  ['by label', theirs({ matchLabels: { app: 'web' } })],
  ['by expression', theirs({ matchExpressions: [{ key: 'app', operator: 'Exists' }] })],
  ['with the empty selector', theirs({})],
  ['from a list', { apiVersion: 'v1', kind: 'List', items: [theirs({})] }],
])('a budget in another chart that covers the pods %s is enough', (_, budget) => {
  const app = Testing.app();
  add(new Chart(app, 'other'), budget);
  expect(namesOf(place([deployment()], {}, new Chart(app, 'chart')))).toEqual([]);
});

test('a budget of another namespace is not', () => {
  expect(namesOf(place([deployment(), { ...theirs({}), metadata: { name: 'theirs', namespace: 'other' } }]))).toEqual([
    'web',
    'theirs',
  ]);
});

test('asking for a budget beside theirs names theirs', () => {
  expect(() => place([deployment(), theirs({})], KEEP_ONE)).toThrow(
    /PodDisruptionBudget theirs \(test\/object1\) covers the pods of web/,
  );
});

test.each([
  [job('migrate', { app: 'web' }), { app: 'web', 'job-name': 'migrate' }],
  [
    custom('batch/v1', 'CronJob', 'nightly', { jobTemplate: { spec: { template: template({ app: 'web' }) } } }),
    { app: 'web', 'job-name': 'nightly-29' },
  ],
  [
    custom('keda.sh/v1alpha1', 'ScaledJob', 'queue', { jobTargetRef: { template: template({ app: 'web' }) } }),
    { app: 'web', 'job-name': 'queue-x7' },
  ],
  [
    workload('DaemonSet', 'agent', {}, { template: template({ app: 'web', role: 'agent' }) }),
    { app: 'web', role: 'agent' },
  ],
])('our budget leaves out the pods of a $kind that has the same labels, placed or not', (other, labels) => {
  const [{ spec }] = budgetsIn(place([deployment(), other], { names: ['web'] }));
  expect([matchesSelector(spec.selector, { app: 'web' }), matchesSelector(spec.selector, labels)]).toEqual([
    true,
    false,
  ]);
});

test('where no label tells a Job from the workload, there is no budget', () => {
  const objects = [
    deployment(),
    job('twin', { app: 'web' }, { manualSelector: true, selector: { matchLabels: { app: 'web' } } }),
  ];
  expect(namesOf(place(objects))).toEqual([]);
  expect(() => place(objects, KEEP_ONE)).toThrow(/has the very pod labels of Job twin/);
});

test('a selector that also matches another workload is narrowed, so that each has a budget of its own', () => {
  const labels = { app: 'web', component: 'worker' };
  const worker = deployment('worker', {}, { selector: { matchLabels: labels }, template: template(labels) });
  expect(budgetsIn(place([deployment(), worker], KEEP_ONE)).map(({ spec }) => spec.selector)).toEqual([
    { matchLabels: { app: 'web' }, matchExpressions: [{ key: 'component', operator: 'DoesNotExist' }] },
    { matchLabels: labels },
  ]);
});

test('so is one that matches a workload that is not placed, and has a budget of its own', () => {
  const labels = { app: 'web', component: 'worker' };
  const worker = deployment('worker', {}, { selector: { matchLabels: labels }, template: template(labels) });
  const budgets = budgetsIn(place([deployment(), worker, theirs({ matchLabels: labels })], { names: ['web'] }));
  expect(budgets.map(({ spec }) => matchesSelector(spec.selector, labels))).toEqual([false, true]);
});

describe('in a Helm release whose objects differ in naming its namespace', () => {
  const named = (object) => ({ ...object, metadata: { ...object.metadata, namespace: 'edge' } });
  const budgetsOf = (...objects) => {
    const chart = Testing.chart();
    add(Object.assign(new Construct(chart, 'helm'), { releaseName: 'edge' }), ...objects);
    return budgetsIn(place([], {}, chart));
  };

  test("the chart's budget covers the pods", () => {
    expect(namesOf(budgetsOf(deployment(), named(theirs({}))))).toEqual(['theirs']);
    expect(namesOf(budgetsOf(named(deployment()), theirs({})))).toEqual(['theirs']);
  });

  test('an empty selector before policy/v1 covers none', () => {
    expect(namesOf(budgetsOf(deployment(), named({ ...theirs({}), apiVersion: 'policy/v1beta1' }))).sort()).toEqual([
      'theirs',
      'web',
    ]);
  });

  test('our budget leaves out the hook', () => {
    const [{ spec }] = budgetsOf(named(deployment()), job('hook', { app: 'web' }));
    expect(spec.selector.matchExpressions).toEqual([{ key: 'job-name', operator: 'DoesNotExist' }]);
  });
});

test('workloads of two kinds with one name get two names for their budgets', () => {
  const db = { ...workload('StatefulSet', 'db'), metadata: { name: 'web' } };
  expect(namesOf(place([deployment(), db]))).toEqual(['web', 'web-statefulset']);
});

describe('one replica', () => {
  test('keeps the default budget, which lets the pod go', () => {
    expect(budgetsIn(place([single]))[0].spec.maxUnavailable).toBe('25%');
  });

  test.each([
    { minAvailable: PercentOrAbsolute.absolute(1) },
    { minAvailable: PercentOrAbsolute.percent(10) },
    { maxUnavailable: PercentOrAbsolute.percent(0) },
  ])('is passed over by %j', (disruptionBudget) => {
    expect(
      namesOf(place([single, deployment(), deployment('unsaid', {}, { replicas: undefined })], { disruptionBudget })),
    ).toEqual(['web']);
    const chart = Testing.chart();
    PlacementDefaults.set(chart, { disruptionBudget });
    expect(namesOf(place([single], {}, chart))).toEqual([]);
  });

  test('fails a setting that would reach no workload', () => {
    expect(() => place([single], KEEP_ONE)).toThrow(/Deployment single \(test\/object0\) may have a single pod/);
  });

  test("is not what an autoscaler's minimum of two comes to", () => {
    const autoscaler = custom('autoscaling/v2', 'HorizontalPodAutoscaler', 'h', {
      scaleTargetRef: { kind: 'Deployment', name: 'single' },
      minReplicas: 2,
    });
    expect(namesOf(place([single, autoscaler], KEEP_ONE))).toEqual(['single']);
  });
});

test('a budget that is switched off is not added', () => {
  expect(namesOf(place([deployment()], { disruptionBudget: { enabled: false } }))).toEqual([]);
});
