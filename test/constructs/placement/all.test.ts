import { Chart, Testing } from 'cdk8s';
import { PercentOrAbsolute } from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { add, budgetsIn, custom, deployment, ENVIRONMENT, podSpecOf, template } from './support';
import { Placement, PlacementDefaults } from '../../../src';
import { errorsOf, web } from '../workloads/synth';

const cloneSet = () =>
  custom('apps.kruise.io/v1alpha1', 'CloneSet', 'clones', {
    selector: { matchLabels: { app: 'c' } },
    template: template({ app: 'c' }),
  });

/** The environment of each workload, by name. */
const environments = (chart: Chart) =>
  Object.fromEntries(
    Testing.synth(chart)
      .filter(({ spec }) => spec.template)
      .map((object) => [object.metadata.name, podSpecOf(object).nodeSelector?.[ENVIRONMENT]]),
  );

test('it places workloads made before and after it, ours too, but not those in except', () => {
  const chart = Testing.chart();
  const spared = new Construct(chart, 'spared');
  add(chart, deployment('before'));
  Placement.all(chart.node.root, { environment: 'production', except: [spared, 'named', 'ours-named'] });
  add(chart, deployment('after'), deployment('named'));
  add(spared, deployment('inside'));
  web({ metadata: { name: 'ours' } }, chart);
  web({ metadata: { name: 'ours-named' } }, new Construct(chart, 'team') as Chart);
  expect(environments(chart)).toStrictEqual({
    before: 'production',
    after: 'production',
    ours: 'production',
    named: undefined,
    inside: undefined,
    'ours-named': undefined,
  });
  expect(budgetsIn(Testing.synth(chart))).toHaveLength(4);
});

test('a nearer Placement wins, in whatever order they were made', () => {
  const chart = Testing.chart();
  const team = new Construct(chart, 'team');
  Placement.all(chart, { environment: 'first' });
  Placement.all(chart, { environment: 'outer' });
  add(chart, deployment('plain'));
  const [, named, silent] = add(team, deployment('inner'), deployment('named'), deployment('silent'));
  new Placement(chart, 'named', { targets: [named], environment: 'own' });
  new Placement(chart, 'silent', { targets: [silent] });
  Placement.all(team, { environment: 'team' });
  expect(environments(chart)).toEqual({ plain: 'outer', inner: 'team', named: 'own', silent: 'team' });
  expect(budgetsIn(Testing.synth(chart))).toHaveLength(4);
});

test('with enforce, no workload escapes', () => {
  const chart = Testing.chart();
  PlacementDefaults.enforce(chart, { environment: 'production' });
  add(chart, deployment('rogue', { nodeSelector: { [ENVIRONMENT]: 'test' } }), cloneSet());
  expect(errorsOf(chart)).toEqual([]);
  Placement.all(chart);
  expect(errorsOf(chart)).toEqual([expect.stringMatching(/CloneSet clones .*or leave it out with except/)]);

  new Placement(chart, 'clones', {
    targets: [chart],
    names: ['clones'],
    customKinds: [{ apiGroup: 'apps.kruise.io', kind: 'CloneSet' }],
  });
  expect(errorsOf(chart)).toEqual([expect.stringMatching(/Deployment rogue .*locks environment/)]);
});

test("its budget gives way to a workload's own", () => {
  const chart = Testing.chart();
  add(
    chart,
    deployment(),
    custom('policy/v1', 'PodDisruptionBudget', 'theirs', { selector: { matchLabels: { app: 'web' } } }),
  );
  Placement.all(chart, { disruptionBudget: { maxUnavailable: PercentOrAbsolute.absolute(1) } });
  expect(budgetsIn(Testing.synth(chart)).map(({ metadata }) => metadata.name)).toEqual(['theirs']);
});

test.each([
  [{}, []],
  [{ except: [7] }, ["except[0] is 7: use a construct, or a workload's metadata.name"]],
  [{ targets: [] }, ['there is no such prop']],
])('a scope may be empty, and bad options are refused: %#', (options, messages) => {
  const chart = Testing.chart();
  Placement.all(chart, options as any);
  expect(errorsOf(chart)).toEqual(messages.map((message) => expect.stringContaining(message)));
  expect(() => Placement.all(options as any)).toThrow('Placement.all: scope is');
});
