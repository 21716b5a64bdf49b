import { Chart, Size } from 'cdk8s';
import { Deployment, StatefulSet, TaintEffect } from 'cdk8s-plus-28';
import { drain, loseZone, node, rollout, Stage, useControlPlane, zonedNodes } from '.';
import { counts, fenced, filler, objectsOf, small } from './workloads';
import {
  HighlyAvailableDeployment,
  HighlyAvailableStatefulSet,
  NodeInclusionPolicy,
  WhenUnsatisfiable,
} from '../../src';
import { HOSTNAME, written, ZONE } from '../constructs/workloads/synth';

const plane = useControlPlane();

const HARD = { whenUnsatisfiable: WhenUnsatisfiable.DO_NOT_SCHEDULE };
const CONTROL_PLANE = { taints: [{ key: 'node-role.kubernetes.io/control-plane', effect: 'NoSchedule' }] };
const deployment = (props) => objectsOf(HighlyAvailableDeployment, { containers: small, ...props });
const statefulSet = (props) => objectsOf(HighlyAvailableStatefulSet, { containers: small, ...props });
const running = (stage: Stage) => stage.running(stage.workloads[0]).length;
const zonesOf = (nodes) => [...new Set<string>(nodes.map(({ metadata }) => metadata.labels[ZONE]).filter(Boolean))];

describe('a Deployment of six with the defaults', () => {
  const even = zonedNodes({ a: 2, b: 2, c: 2 });
  const busy = even.slice(1).map(({ metadata }) => filler(metadata.name, '13'));

  test.concurrent.each([
    ['even zones', even, [], [2, 2, 2], [1, 1, 1, 1, 1, 1]],
    ['uneven zones', zonedNodes({ a: 4, b: 1, c: 1 }), [], [2, 2, 2], [2, 2, 1, 1]],
    ['two nodes', zonedNodes({ a: 1, b: 1 }), [], [3, 3], [3, 3]],
    ['no zone labels', ['n1', 'n2', 'n3'].map((name) => node(name)), [], [6], [2, 2, 2]],
    [
      'a tainted control plane',
      [node('control', { zone: 'a', ...CONTROL_PLANE }), ...zonedNodes({ a: 1, b: 1, c: 1 })],
      [],
      [2, 2, 2],
      [2, 2, 2],
    ],
    ['a full node', even, [filler('a1', '16')], [2, 2, 2], [2, 1, 1, 1, 1]],
    ['a full zone', even, [filler('c1', '16'), filler('c2', '16')], [3, 3], [2, 2, 1, 1]],
    ['one empty node among busy ones', even, busy, [2, 2, 2], [1, 1, 1, 1, 1, 1]],
  ])(
    'deploys evenly, rolls out, drains and survives the loss of any zone, on %s',
    async (_, nodes, others, byZone, byNode) => {
      const objects = [...others, ...deployment({ replicas: 6 })];
      await fenced(plane(), nodes, objects, async (stage) => {
        expect([counts(stage, ZONE), counts(stage, HOSTNAME)]).toEqual([byZone, byNode]);
        expect([await rollout(stage), counts(stage, ZONE), await drain(stage), running(stage)]).toEqual([
          'completes',
          byZone,
          'completes',
          6,
        ]);
      });
      for (const zone of zonesOf(nodes)) {
        expect(
          await fenced(plane(), nodes, objects, async (stage) => loseZone(stage, zone).then(() => running(stage))),
        ).toBe(6);
      }
    },
  );
});

test.concurrent('12 replicas on 3 zones of 3 nodes are 4/4/4 after each of six rollouts', () =>
  fenced(plane(), zonedNodes({ a: 3, b: 3, c: 3 }), deployment({ replicas: 12 }), async (stage) => {
    for (let round = 0; round < 6; round++) {
      expect([await rollout(stage), counts(stage, ZONE)]).toEqual(['completes', [4, 4, 4]]);
    }
  }),
);

describe('each setting changes the placement', () => {
  const three = zonedNodes({ a: 1, b: 1, c: 1 });
  const inEnvironment = (environment) => ({ labels: { 'node.kubernetes.io/environment': environment } });
  const staged = [
    ...zonedNodes({ a: 1, b: 1 }, inEnvironment('production')),
    ...zonedNodes({ c: 1 }, inEnvironment('test')),
  ];
  const tainted = [
    ...zonedNodes({ a: 1, b: 1 }),
    ...zonedNodes({ c: 1 }, { taints: [{ key: 'dedicated', value: 'web', effect: 'NoSchedule' }] }),
  ];
  const { IGNORE } = NodeInclusionPolicy;

  test.concurrent.each([
    ['no minDomains', three, { replicas: 9, hostnameSpread: { ...HARD, maxSkew: 2 } }, { a: 3, b: 3, c: 3 }],
    [
      'minDomains',
      three,
      { replicas: 10, hostnameSpread: { ...HARD, maxSkew: 2, minDomains: 5 } },
      { a: 2, b: 2, c: 2 },
    ],
    ['no environment', staged, {}, { a: 2, b: 2, c: 2 }],
    ['environment', staged, { environment: 'production', zoneSpread: HARD }, { a: 3, b: 3 }],
    [
      'nodeAffinityPolicy: Ignore',
      staged,
      { environment: 'production', zoneSpread: { ...HARD, nodeAffinityPolicy: IGNORE } },
      { a: 1, b: 1 },
    ],
    ['no toleration', tainted, { zoneSpread: HARD }, { a: 3, b: 3 }],
    ['nodeTaintsPolicy: Ignore', tainted, { zoneSpread: { ...HARD, nodeTaintsPolicy: IGNORE } }, { a: 1, b: 1 }],
    [
      'a toleration',
      tainted,
      { extraTolerations: [{ key: 'dedicated', value: 'web', effect: TaintEffect.NO_SCHEDULE }] },
      { a: 2, b: 2, c: 2 },
    ],
  ])('%s', (_, nodes, props, expected) =>
    fenced(plane(), nodes, deployment({ replicas: 6, ...props }), (stage) =>
      expect(stage.countBy(ZONE)).toEqual(expected),
    ),
  );
});

describe('a StatefulSet', () => {
  const twoByTwo = zonedNodes({ a: 2, b: 2 });

  test.concurrent('keeps 2 members on 2 zones apart, however much larger one zone is', () =>
    fenced(
      plane(),
      [...zonedNodes({ a: 3 }, { cpu: '64' }), ...zonedNodes({ b: 1 }, { cpu: '1' })],
      statefulSet({ replicas: 2 }),
      (stage) => {
        expect(counts(stage, ZONE)).toEqual([1, 1]);
      },
    ),
  );

  test.concurrent('gives 4 members on 2 zones of 2 nodes a node each, after a rollout too, and drains', () =>
    fenced(plane(), twoByTwo, statefulSet({ replicas: 4 }), async (stage) => {
      expect([counts(stage, HOSTNAME), await rollout(stage), counts(stage, HOSTNAME)]).toEqual([
        [1, 1, 1, 1],
        'completes',
        [1, 1, 1, 1],
      ]);
      expect(await drain(stage)).toBe('completes');
    }),
  );

  test.concurrent.each(['a', 'b', 'c'])('with a quorum of 5 keeps a majority when zone %s is lost', (zone) =>
    fenced(plane(), zonedNodes({ a: 4, b: 1, c: 1 }), statefulSet({ replicas: 5, quorum: true }), async (stage) => {
      expect(counts(stage, ZONE)).toEqual([2, 2, 1]);
      expect(await loseZone(stage, zone)).toBeGreaterThanOrEqual(3);
    }),
  );

  test.concurrent('with hard zone spread lets a second member wait rather than join the first', () =>
    fenced(
      plane(),
      twoByTwo,
      [filler('b1', '16'), filler('b2', '16'), ...statefulSet({ replicas: 2, zoneSpread: HARD })],
      (stage) => {
        expect([stage.countBy(ZONE, stage.workloads[0]), stage.pending().length]).toEqual([{ a: 1 }, 1]);
      },
    ),
  );
});

describe('kubectl', () => {
  const yamlOf = (namespace, Class, props) =>
    written(
      (app) => new Class(new Chart(app, 'shop', { namespace }), 'app', { containers: small, replicas: 2, ...props }),
    ).files[0];
  const within = (namespace, body) => Stage.run(plane(), [], [], async (stage) => stage.enter(namespace).then(body));

  test.each([
    [Deployment, HighlyAvailableDeployment],
    [StatefulSet, HighlyAvailableStatefulSet],
  ])('applies our class over %p in place', (Theirs, Ours) => {
    const namespace = Theirs.name.toLowerCase();
    return within(namespace, () => {
      plane().kubectl(['apply', '-f', '-'], yamlOf(namespace, Theirs, {}));
      expect(plane().kubectl(['apply', '-f', '-'], yamlOf(namespace, Ours, { kubernetesVersion: '1.34' }))).toMatch(
        /\.apps\/\S+ configured/,
      );
    });
  });

  test.each([
    ['client', []],
    ['server', ['--server-side']],
  ])('sees no difference after a %s-side apply of claim templates', (side, flags) =>
    within(side, () => {
      const yaml = yamlOf(side, HighlyAvailableStatefulSet, {
        quorum: true,
        volumeClaimTemplates: [{ name: 'data', storage: Size.mebibytes(2048) }],
      });
      plane().kubectl(['apply', ...flags, '-f', '-'], yaml);
      expect(plane().kubectl(['diff', ...flags, '-f', '-'], yaml)).toBe('');
    }),
  );

  test('reads text that looks like a number as text', () =>
    within('text', () => {
      const nodeSelector = Object.fromEntries(
        ['0o10', '0O7', '0X1F', '0B1', '0b-1', '1_e3', '1e3', '0_8', '1.e3', 'yes', 'n', '2001-01-01'].map((text) => [
          text,
          text,
        ]),
      );
      const yaml = yamlOf('text', HighlyAvailableDeployment, { nodeSelector });
      const read = plane().kubectl(
        ['create', '--dry-run=server', '-o', 'jsonpath={.spec.template.spec.nodeSelector}', '-f', '-'],
        yaml,
      );
      expect(JSON.parse(read)).toEqual(nodeSelector);
    }));
});
