import * as fs from 'node:fs';
import { Chart, Testing } from 'cdk8s';
import { add, budgetsIn, custom, deployment, keysOf, place, podSpecOf } from './support';
import { HighlyAvailableDeployment, Placement } from '../../../src';

const containers = [{ image: 'example.org/web:1' }];

test('all errors come at once, each with its path, and no file is written', () => {
  const app = Testing.app();
  const [good, bad] = ['good', 'bad'].map((id) => new Chart(app, id));
  add(good, deployment());
  const [settings] = add(
    bad,
    { apiVersion: 'v1', kind: 'ConfigMap' },
    deployment('a', { tolerations: { key: 'x' } }),
    deployment('b', { affinity: 'none' }),
  );
  new Placement(bad, 'placement', {
    targets: [app, settings],
    names: ['web', 'a', 'b', 'c'],
    zoneSpread: { maxSkew: 0 },
  });
  expect(() => app.synth()).toThrow(
    new RegExp(
      [
        'zoneSpread.maxSkew is 0',
        'The target bad/object0 holds no workload',
        'names\\[3\\] is "c": no workload under targets has this name; use one of web, a, b',
        "Deployment a \\(bad/object1\\): spec.template.spec.tolerations is { key: 'x' }: use a list of maps",
        'Deployment b \\(bad/object2\\): spec.template.spec.affinity is "none": use a map',
      ]
        .map((error) => `\\[bad/placement\\] ${error}[^\\n]*`)
        .join('\\s+') + '$',
    ),
  );
  expect(fs.readdirSync(app.outdir)).toEqual([]);
});

test.each([
  [{ targets: undefined }, /targets is missing/],
  [{ targets: [] }, /targets is \[\]: use an array of at least one construct/],
  [{ targets: ['web'] }, /targets\[0\] is "web": use a construct/],
  [{ targets: Testing.chart() }, /targets is "test": use an array/],
  [{ targets: [Testing.chart()] }, /belongs to another app/],
  [{ names: [] }, /names is \[\]/],
  [{ names: 'web' }, /names is "web"/],
  [{ tolerations: [] }, /did you mean extraTolerations/],
  [{ kubernetesVersion: '1.25', zoneSpread: { matchLabelKeys: ['a'] } }, /needs Kubernetes 1.27/],
])('bad props %# are refused', (props, message) => {
  expect(() => place([deployment()], props as any)).toThrow(message);
});

test.each([
  [deployment('web', {}, { selector: {} }), /spec.selector is {}: an empty selector/],
  [deployment('web', {}, { selector: { matchExpressions: { key: 'app' } } }), /Deployment web .*spec.selector/],
  [deployment('web', {}, { selector: { app: 'web' } }), /Deployment web .*spec.selector/],
  [deployment('web', {}, { template: null }), /spec.template.spec is missing/],
  [
    custom('monitoring.coreos.com/v1', 'Prometheus', 'main', { containers: { name: 'a' } }),
    /Prometheus main .*: spec.containers is .*: use a list of mappings/,
  ],
])('the malformed object %# is named', (object, message) => {
  expect(() => place([object])).toThrow(message);
});

test('two Placements may share a target, but not a workload', () => {
  const list = { apiVersion: 'v1', kind: 'List', items: [deployment('a'), deployment('b')] };
  const chart = Testing.chart();
  new Placement(chart, 'first', { targets: [chart, chart], names: ['a'], priorityClassName: 'first' });
  const output = place([list], { names: ['b'], priorityClassName: 'second' }, chart);
  expect(output[0].items.map((item) => podSpecOf(item).priorityClassName)).toEqual(['first', 'second']);
  expect(budgetsIn(output)).toHaveLength(2);

  new Placement(chart, 'third', { targets: [chart], names: ['b'] });
  expect(() => Testing.synth(chart)).toThrow(
    /\[test\/third\] Deployment b .* is placed by the Placement test\/placement too/,
  );
});

test('our own constructs are left alone, and are no target', () => {
  const chart = Testing.chart();
  const ours = new HighlyAvailableDeployment(chart, 'ours', { containers });
  const before = Testing.synth(chart);
  const output = place([deployment()], { extraSpread: [{ topologyKey: 'rack' }] }, chart);
  expect(output.slice(0, before.length)).toEqual(before);
  expect(keysOf(podSpecOf(output[before.length]))).toContain('rack');

  new Placement(chart, 'second', { targets: [ours] });
  expect(() => Testing.synth(chart)).toThrow(/The target test\/ours holds no workload.*their own props/);
});
