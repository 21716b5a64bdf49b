// Grafana's Loki and Mimir charts, with zone awareness on, make a StatefulSet for each zone. These are in their shape.
import { budget, container, HOST, required, soft, spread, ZONE, zonedNodes } from './fixtures';
import { reportOf } from '../check/command';
import { file, yaml } from '../manifests/fixtures';

const ALL = { component: 'ingester' };

interface Chart {
  /** The pod label that tells the sets apart. */
  readonly setLabel: string;
  readonly updateStrategy: string;

  /** Each set has a headless Service of its own, beside the Service over all. */
  readonly ownServices: boolean;
}

const MIMIR: Chart = { setLabel: 'zone', updateStrategy: 'OnDelete', ownServices: false };
const LOKI: Chart = { setLabel: 'name', updateStrategy: 'RollingUpdate', ownServices: true };
const LOKI_WITH_OPERATOR: Chart = { ...LOKI, updateStrategy: 'OnDelete' };

const service = (name: string, selector: object, clusterIP?: string) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name },
  spec: { selector, ports: [{ port: 9095 }], ...(clusterIP && { clusterIP }) },
});

/** Nothing spreads its pods over zones. They only keep off the nodes of the other sets. */
function setOf({ setLabel, updateStrategy, ownServices }: Chart, name: string, replicas: number, zone?: string) {
  const labels = { ...ALL, 'rollout-group': 'ingester', [setLabel]: name };
  const otherSets = [
    { key: 'rollout-group', operator: 'In', values: ['ingester'] },
    { key: setLabel, operator: 'NotIn', values: [name] },
  ];
  const pod = {
    containers: [container(undefined, { readinessProbe: { tcpSocket: { port: 9095 } } })],
    affinity: { podAntiAffinity: required({ topologyKey: HOST, labelSelector: { matchExpressions: otherSets } }) },
    ...spread(soft(HOST, { labelSelector: { matchLabels: ALL } })),
    ...(zone && { nodeSelector: { [ZONE]: zone } }),
  };
  const disk = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  const spec = {
    replicas,
    serviceName: ownServices ? name : 'ingester',
    podManagementPolicy: 'Parallel',
    updateStrategy: { type: updateStrategy },
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: pod },
    volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: disk }],
  };
  const set = { apiVersion: 'apps/v1', kind: 'StatefulSet', metadata: { name, labels }, spec };
  return ownServices ? [set, service(name, labels, 'None')] : [set];
}

function check(chart: Chart, zones: (string | undefined)[], replicas = 1) {
  const objects = [
    ...zones.flatMap((zone, i) => setOf(chart, `ingester-${i + 1}`, replicas, zone)),
    service('ingester', ALL),
    budget({ selector: { matchLabels: ALL }, maxUnavailable: 1 }, 'ingester'),
  ];
  const nodes = file(yaml(...zonedNodes({ a: 5, b: 3, c: 3 })));
  const report = reportOf('check', file(yaml(...objects)), '--nodes', nodes, '--no-fixes');
  return { ...report, rules: report.findings.map(({ rule }) => rule).sort() };
}

describe.each([
  ['Mimir', MIMIR],
  ['Loki with the rollout operator', LOKI_WITH_OPERATOR],
])('%s', (_, chart) => {
  test.each([1, 2])('with %i pods in each of three zones is one group without a finding', (replicas) => {
    const { groups, rules } = check(chart, ['a', 'b', 'c'], replicas);
    expect(rules).toEqual([]);
    expect(groups).toMatchObject([{ name: 'ingester', running: 3 * replicas, drain: 'completes' }]);
    expect(groups[0].losses).toContainEqual(
      expect.objectContaining({ loss: 'zone', survivors: 2 * replicas, outageSeconds: 0 }),
    );
  });

  test.each([1, 2])('is told when two sets of %i share a zone', (replicas) => {
    const { findings, rules } = check(chart, ['a', 'a', 'c'], replicas);
    expect(rules).toEqual(['sets-share-zone']);
    expect(findings[0].message).toContain('ingester-1 and ingester-2 have pods in zone a');
  });

  test('is told that sets without a nodeSelector may all land in one zone', () => {
    expect(check(chart, [undefined, undefined, undefined]).rules).toEqual(['single-zone']);
  });
});

test("Loki's own RollingUpdate restarts every zone's only pod at once", () => {
  expect(check(LOKI, ['a', 'b', 'c']).rules).toEqual(['rollout-outage']);
  expect(check(LOKI, ['a', 'b', 'c'], 2).rules).toEqual([]);
});
