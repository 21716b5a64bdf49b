import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { Chart, Helm, Testing } from 'cdk8s';
import { drain, node, rollout, Stage, tool, useControlPlane } from '.';
import { createApp } from '../../examples/racks/main';
import { Placement, WhenUnsatisfiable } from '../../src';

const plane = useControlPlane();

const EXAMPLE = path.join(__dirname, '../../examples/racks');
const RACK = 'example.org/rack';
const ON_RACKS = { zoneSpread: { topologyKey: RACK, whenUnsatisfiable: WhenUnsatisfiable.DO_NOT_SCHEDULE } };
const EDGE = {
  labels: { 'example.org/role': 'edge' },
  taints: [{ key: 'example.org/role', value: 'edge', effect: 'NoSchedule' }],
};

/** The first rack has the most and the largest nodes, so pods that ignore racks gather there. */
const racks = ({ labels = {}, taints = undefined } = {}) =>
  ['1a', '1b', '1c', '1d', '2a', '3a'].map((name) =>
    node(`r${name}`, { labels: { ...labels, [RACK]: name[0] }, taints, cpu: name[0] === '1' ? '64' : '1' }),
  );

const helm = (chart: Chart, values: object) =>
  new Helm(chart, 'controller', {
    chart: path.join(EXAMPLE, 'chart'),
    releaseName: 'edge',
    helmExecutable: tool('helm'),
    values,
  });

const OVERRIDES = [
  [{}, 'controller', 'edge-controller'],
  [{ nameOverride: 'short' }, 'short', 'edge-short'],
  [{ nameOverride: 'short', fullnameOverride: 'whole' }, 'short', 'whole'],
] as const;

function expectSelector(objects, label: string, name: string) {
  const { metadata, spec } = objects.find(({ kind }) => kind === 'Deployment');
  const selector = { matchLabels: { 'app.kubernetes.io/name': label, 'app.kubernetes.io/instance': 'edge' } };
  expect([metadata.name, spec.selector]).toEqual([name, selector]);
  expect(spec.template.spec.topologySpreadConstraints.map(({ labelSelector }) => labelSelector)).toEqual([
    selector,
    selector,
  ]);
}

test("the example's rendering is what helm prints", () => {
  const printed = execFileSync(tool('helm'), ['template', 'edge', 'chart'], { cwd: EXAMPLE, encoding: 'utf8' });
  expect(fs.readFileSync(path.join(EXAMPLE, 'rendered.yaml'), 'utf8')).toBe(printed);
});

test('the chart alone does not use all racks', () => {
  const chart = Testing.chart();
  helm(chart, {});
  return Stage.run(plane(), racks(), chart.toJson(), (stage) => {
    expect(stage.countBy(RACK, stage.workloads[0])).toEqual({ 1: 3 });
  });
});

test.each(OVERRIDES)(
  'under a Placement and %j, three replicas take three racks, roll out and drain',
  (values, label, name) => {
    const objects = createApp(undefined, (chart) => helm(chart, values)).charts[0].toJson();
    expectSelector(objects, label, name);
    return Stage.run(plane(), racks(EDGE), objects, async (stage) => {
      expect(stage.countBy(RACK, stage.workloads[0])).toEqual({ 1: 1, 2: 1, 3: 1 });
      // The hook's pod and an agent on each node run too.
      expect(stage.running()).toHaveLength(3 + 1 + 6);
      expect(stage.list('PodDisruptionBudget')).toMatchObject([
        { metadata: { name }, status: { expectedPods: 3, currentHealthy: 3, disruptionsAllowed: 1 } },
      ]);
      expect(await rollout(stage)).toBe('completes');
      expect(stage.countBy(RACK, stage.workloads[0])).toEqual({ 1: 1, 2: 1, 3: 1 });
      expect(await drain(stage)).toBe('completes');
    });
  },
);

describe.each([
  [
    'templates',
    () => ({
      'app.kubernetes.io/name': '{{ include "controller.name" . }}',
      'app.kubernetes.io/instance': '{{ .Release.Name }}',
    }),
  ],
  ['plain labels', (label: string) => ({ 'app.kubernetes.io/name': label, 'app.kubernetes.io/instance': 'edge' })],
])('helmValues with %s', (_, labelsFor) => {
  test.each(OVERRIDES)('and %j puts three replicas on three racks', (values, label, name) => {
    const chart = Testing.chart();
    helm(chart, { ...values, ...Placement.helmValues(chart, { ...ON_RACKS, selectorLabels: labelsFor(label) }) });
    expectSelector(chart.toJson(), label, name);
    return Stage.run(plane(), racks(), chart.toJson(), (stage) => {
      expect(stage.countBy(RACK, stage.workloads[0])).toEqual({ 1: 1, 2: 1, 3: 1 });
    });
  });
});
