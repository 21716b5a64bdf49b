import { Testing } from 'cdk8s';
import { loseZone, node, Stage, useControlPlane, zonedNodes } from '.';
import { createApp } from '../../examples/postgres/main';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../src/kubernetes/well-known';
import { custom, place } from '../constructs/placement/support';

const plane = useControlPlane();

// The operator does not run here. These build its pods as its source does, without the help of src/targets.
const selectorOf = (cluster) => ({
  matchLabels: { 'cnpg.io/cluster': cluster.metadata.name, 'cnpg.io/podRole': 'instance' },
});

function podSpecOf(cluster) {
  const {
    affinity: { nodeSelector, tolerations, additionalPodAntiAffinity },
    topologySpreadConstraints,
    resources,
  } = cluster.spec;
  const generated = {
    weight: 100,
    podAffinityTerm: { topologyKey: HOSTNAME_LABEL, labelSelector: selectorOf(cluster) },
  };
  const terms = [generated, ...additionalPodAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution];
  const affinity = { podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: terms } };
  return {
    nodeSelector,
    tolerations,
    topologySpreadConstraints,
    affinity,
    containers: [{ name: 'postgres', image: 'postgres', resources }],
  };
}

function instancesOf(cluster) {
  const selector = selectorOf(cluster);
  const template = { metadata: { labels: selector.matchLabels }, spec: podSpecOf(cluster) };
  return custom('apps/v1', 'StatefulSet', 'instances', {
    replicas: cluster.spec.instances,
    serviceName: 'none',
    selector,
    template,
  });
}

const soft = (instances: number) =>
  place([custom('postgresql.cnpg.io/v1', 'Cluster', 'orders', { instances })], {}, Testing.chart())[0];
const hard = (instances: number) => createApp(undefined, instances).charts[0].toJson()[0];
const PRODUCTION = {
  labels: { 'node.kubernetes.io/environment': 'production' },
  taints: [{ key: 'example.org/dedicated', value: 'databases', effect: 'NoSchedule' }],
};
const countsOf = (stage: Stage, label: string) => Object.values(stage.countBy(label, stage.workloads.at(-1))).sort();

describe.each([
  ['the soft defaults', soft, {}],
  ['the example', hard, PRODUCTION],
])('instances under %s', (_, cluster, nodeOptions) => {
  test('two are apart, even where pooler pods crowd the smaller zone', () => {
    const labels = { 'cnpg.io/cluster': 'orders', 'cnpg.io/podRole': 'pooler' };
    const template = {
      metadata: { labels },
      spec: { nodeName: 'b1', containers: [{ name: 'pgbouncer', image: 'pgbouncer' }] },
    };
    const poolers = custom('apps/v1', 'Deployment', 'poolers', {
      replicas: 3,
      selector: { matchLabels: labels },
      template,
    });
    return Stage.run(plane(), zonedNodes({ a: 3, b: 1 }, nodeOptions), [poolers, instancesOf(cluster(2))], (stage) => {
      expect(countsOf(stage, ZONE_LABEL)).toEqual([1, 1]);
    });
  });

  test('four on two zones of two nodes get a node each', () =>
    Stage.run(plane(), zonedNodes({ a: 2, b: 2 }, nodeOptions), [instancesOf(cluster(4))], (stage) => {
      expect(countsOf(stage, HOSTNAME_LABEL)).toEqual([1, 1, 1, 1]);
    }));

  test('five on three zones keep a majority when the fullest is lost', () =>
    Stage.run(plane(), zonedNodes({ a: 3, b: 2, c: 2 }, nodeOptions), [instancesOf(cluster(5))], async (stage) => {
      expect(countsOf(stage, ZONE_LABEL)).toEqual([1, 2, 2]);
      const [fullest] = Object.entries(stage.countBy(ZONE_LABEL)).find(([, count]) => count === 2);
      expect(await loseZone(stage, fullest)).toBe(3);
    }));
});

test('under the soft defaults no node gets a second instance while another has none, on uneven zones too', () =>
  Stage.run(plane(), zonedNodes({ a: 3, b: 1 }), [instancesOf(soft(4))], (stage) => {
    expect(countsOf(stage, HOSTNAME_LABEL)).toEqual([1, 1, 1, 1]);
  }));

test('with hard zone spread and the other zone full, the second instance waits', () => {
  const nodes = [...zonedNodes({ a: 2 }, PRODUCTION), node('b1', { ...PRODUCTION, zone: 'b', cpu: '1' })];
  return Stage.run(plane(), nodes, [instancesOf(hard(2))], (stage) => {
    expect([stage.countBy(ZONE_LABEL), stage.pending().length]).toEqual([{ a: 1 }, 1]);
  });
});

test("with hard zone spread, the Job that makes the second instance's volume goes to the other zone", () => {
  const cluster = hard(1);
  const first = instancesOf(cluster);
  first.spec.template.spec.nodeName = 'a1';
  // By resources alone, the Job would pick one of the larger nodes of zone a.
  const nodes = [
    ...zonedNodes({ a: 3 }, PRODUCTION),
    node('b1', { ...PRODUCTION, zone: 'b', cpu: '4', memory: '8Gi' }),
  ];
  const join = {
    ...custom('v1', 'Pod', 'join', podSpecOf(cluster)),
    metadata: { name: 'join', labels: { 'cnpg.io/cluster': 'orders' } },
  };
  return Stage.run(plane(), nodes, [first], async (stage) => {
    await stage.deploy([join]);
    expect(stage.countBy(ZONE_LABEL)).toEqual({ a: 1, b: 1 });
  });
});
