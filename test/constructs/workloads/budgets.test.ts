import { ApiObject, Chart, Testing } from 'cdk8s';
import { Job, k8s, PercentOrAbsolute } from 'cdk8s-plus-28';
import { containers, errorsOf, output, web } from './synth';
import { HighlyAvailableDeployment, PlacementDefaults } from '../../../src';

const selectorLabels = { app: 'web' };
const budget = (selector, metadata = {}, apiVersion = 'policy/v1') => ({
  apiVersion,
  kind: 'PodDisruptionBudget',
  metadata: { name: 'theirs', ...metadata },
  spec: { maxUnavailable: 1, selector },
});

function hasOurBudget(manifest, props = {}) {
  const { chart } = web({ selectorLabels, ...props });
  new ApiObject(new Chart(chart.node.root, 'other'), 'budget', manifest);
  return output(chart).budgets.length === 1;
}

test.each([
  ['labels', budget({ matchLabels: selectorLabels })],
  ['an expression', budget({ matchExpressions: [{ key: 'app', operator: 'In', values: ['api', 'web'] }] })],
  ['a negation', budget({ matchExpressions: [{ key: 'tier', operator: 'DoesNotExist' }] })],
  ['an empty selector', budget({})],
  ['the default namespace', budget({ matchLabels: selectorLabels }, { namespace: 'default' })],
  ['a List', { apiVersion: 'v1', kind: 'List', items: [budget({ matchLabels: selectorLabels })] }],
])('the default budget yields to one in another chart that covers the pods through %s', (_, manifest) => {
  expect(hasOurBudget(manifest)).toBe(false);
});

test.each([
  ['other labels', budget({ matchLabels: { app: 'web', tier: 'back' } })],
  ['another namespace', budget({ matchLabels: selectorLabels }, { namespace: 'other' })],
  ['no selector', budget(undefined)],
  ['an empty selector before policy/v1', budget({}, {}, 'policy/v1beta1')],
  ['empty matchLabels before policy/v1', budget({ matchLabels: {} }, {}, 'policy/v1beta1')],
])('the default budget stays beside one with %s', (_, manifest) => {
  expect(hasOurBudget(manifest)).toBe(true);
});

test('asking for a second budget is an error that names the first, and an inherited one yields', () => {
  const disruptionBudget = { minAvailable: PercentOrAbsolute.absolute(2) };
  const covered = (props) => {
    const { chart, deployment } = web(props);
    new k8s.KubePodDisruptionBudget(chart, 'mine', {
      metadata: { name: 'theirs' },
      spec: { selector: { matchLabels: deployment.matchLabels } },
    });
    return chart;
  };
  expect(errorsOf(covered({ disruptionBudget }))).toEqual([
    expect.stringMatching(/^\[test\/web] disruptionBudget .*theirs \(test\/mine\)/),
  ]);
  const chart = covered({});
  PlacementDefaults.set(chart, { disruptionBudget });
  expect(output(chart).budgets.map(({ metadata }) => metadata.name)).toEqual(['theirs']);
});

test('a budget of the same name for other pods is not overwritten', () => {
  const { chart } = web({ metadata: { name: 'theirs' } });
  new ApiObject(chart, 'budget', budget({ matchLabels: { app: 'other' } }));
  expect(errorsOf(chart)).toEqual([
    expect.stringContaining('would be named theirs, like the PodDisruptionBudget of test/budget'),
  ]);
});

test('a budget leaves out a canary that has its own, and a Job with the same labels', () => {
  const { chart } = web({ selectorLabels });
  const disruptionBudget = { maxUnavailable: PercentOrAbsolute.absolute(1) };
  new HighlyAvailableDeployment(chart, 'canary', {
    containers: containers(),
    selectorLabels: { ...selectorLabels, track: 'canary' },
    disruptionBudget,
  });
  new Job(chart, 'migrate', { containers: containers(), podMetadata: { labels: selectorLabels } });
  expect(output(chart).budgets.map(({ spec }) => spec.selector)).toEqual([
    {
      matchLabels: selectorLabels,
      matchExpressions: ['job-name', 'track'].map((key) => ({ key, operator: 'DoesNotExist' })),
    },
    { matchLabels: { app: 'web', track: 'canary' } },
  ]);
});

test('one workload in the charts of two clusters has a budget in each', () => {
  const app = Testing.app();
  const charts = ['staging', 'production'].map(
    (id) => web({ metadata: { name: 'web' }, selectorLabels }, new Chart(app, id)).chart,
  );
  expect(charts.map((chart) => output(chart).budgets.length)).toEqual([1, 1]);
});

test('a removed workload covers nothing', () => {
  const chart = Testing.chart();
  new HighlyAvailableDeployment(chart, 'gone', { containers: containers(), selectorLabels });
  web({ selectorLabels }, chart);
  chart.node.tryRemoveChild('gone');
  expect(output(chart).budgets).toHaveLength(1);
});

test('other budgets are read once in a synth, however many charts and workloads there are', () => {
  const app = Testing.app();
  const charts = ['a', 'b', 'c'].map((id) => web({}, new Chart(app, id)).chart);
  const toJson = jest.spyOn(new ApiObject(charts[0], 'budget', budget({ matchLabels: selectorLabels })), 'toJson');
  app.synthYaml();
  // Once to learn its selector, and once to write it.
  expect(toJson).toHaveBeenCalledTimes(2);
});
