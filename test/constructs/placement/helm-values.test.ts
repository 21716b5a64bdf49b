import { Testing } from 'cdk8s';
import { PercentOrAbsolute } from 'cdk8s-plus-28';
import { deployment, place, podSpecOf } from './support';
import { Placement, PlacementDefaults } from '../../../src';

const selectorLabels = { app: 'web' };

test('the values are what a Placement writes on a Deployment, defaults included', () => {
  const options = { extraTolerations: [{ key: 'dedicated' }], priorityClassName: 'high', kubernetesVersion: '1.31' };
  const chart = Testing.chart();
  PlacementDefaults.set(chart, { environment: 'production' });
  const values = Placement.helmValues(chart, { selectorLabels, ...options });
  const { containers: _containers, ...placed } = podSpecOf(place([deployment()], options, chart)[0]);
  expect(values).toStrictEqual(placed);
  expect(Object.keys(values)).toHaveLength(5);
});

test("empty values are left out, so that the chart's own stay", () => {
  const off = { enabled: false };
  expect(
    Placement.helmValues(Testing.chart(), {
      selectorLabels,
      zoneSpread: off,
      hostnameSpread: off,
      disruptionBudget: off,
    }),
  ).toStrictEqual({});
});

test('a template in a label reaches the constraints, and rules out affinity', () => {
  const matchLabels = { app: '{{ include "web.name" . }}-api' };
  const values = Placement.helmValues(Testing.chart(), { selectorLabels: matchLabels });
  expect(values).toEqual({
    topologySpreadConstraints: Array(2).fill(expect.objectContaining({ labelSelector: { matchLabels } })),
  });
});

test.each([
  [undefined, /props is missing/],
  [{}, /selectorLabels is missing/],
  [{ selectorLabels: {} }, /an empty selector/],
  [{ selectorLabels: { app: '{{ .Name }} x' } }, /selectorLabels\["app"\]/],
  [
    { selectorLabels, environment: 'a b', zoneSpread: { maxSkew: 0 } },
    /helmValues in test has errors:\s+environment is "a b".*\s+zoneSpread.maxSkew is 0/,
  ],
  [{ selectorLabels, disruptionBudget: { minAvailable: PercentOrAbsolute.absolute(1) } }, /set the chart's own value/],
])('%j is refused at once', (options, message) => {
  expect(() => Placement.helmValues(Testing.chart(), options as any)).toThrow(message);
});

test('defaults that come too late fail the synth, and changing the result does not', () => {
  const chart = Testing.chart();
  Placement.helmValues(chart, { selectorLabels }).topologySpreadConstraints.pop();
  expect(Testing.synth(chart)).toEqual([]);
  PlacementDefaults.set(chart, { environment: 'production' });
  expect(() => Testing.synth(chart)).toThrow(/set the defaults first/);
});
