// Input that leaves something unchecked is refused with its cause, or passes only in part.
import * as path from 'node:path';
import { findingsIn, reportOf, run } from './command';
import { AvailabilityCheck } from '../../src/check';
import { budget, deployment, dumpedPod, file, list, node, scratch, yaml } from '../manifests/fixtures';

const cluster = list([node('a1'), node('b1'), dumpedPod('p', 'a1')]);
const nodes = file(list([node('a1'), node('b1')]));
const app = file(deployment());
const zoneless = (name) => ({ ...node(name), metadata: { name, labels: { 'kubernetes.io/hostname': name } } });
const custom = (apiVersion, kind, spec = {}) => ({ apiVersion, kind, metadata: { name: 'shop' }, spec });
const kustomization = (fields) => ({
  apiVersion: 'kustomize.config.k8s.io/v1beta1',
  kind: 'Kustomization',
  resources: ['web.yaml'],
  ...fields,
});
const beside = (files) => [scratch({ 'web.yaml': deployment(), ...files }), '--nodes', nodes];
const helmRelease = custom('helm.toolkit.fluxcd.io/v2', 'HelmRelease');

describe.each<[string, string[], string]>([
  ['no nodes', [app], 'No nodes or node pools were given'],
  ['a cluster without nodes', [app, '--cluster', file(list([dumpedPod('p', 'a1')]))], 'no drill ran'],
  ['nodes without zones', [app, '--nodes', file(list([zoneless('a'), zoneless('b')]))], 'No node has the label'],
  [
    'a node without a zone',
    [
      file(deployment('web', { replicas: 1 }, { nodeSelector: { 'kubernetes.io/hostname': 'b' } })),
      '--nodes',
      file(list([node('a1'), zoneless('b')])),
    ],
    'Pods run on b',
  ],
  ['a --pods file without pods', [app, '--nodes', nodes, '--pods', file(list([]))], 'holds no pods'],
  ['a cluster without pods', [app, '--cluster', nodes], 'holds no pods'],
  ['a drain of no node', [app, '--nodes', nodes, '--drain-selector', 'a=b'], 'No node matches a=b'],
  [
    'a kustomization that sets replicas',
    beside({ 'kustomization.yaml': kustomization({ replicas: [{ name: 'web', count: 400 }] }) }),
    'changes its resources with replicas',
  ],
  [
    'a kustomization without a kind',
    beside({ 'kustomization.yml': { resources: ['web.yaml'], namespace: 'a' } }),
    'changes its resources with namespace',
  ],
  [
    'a file named Kustomization',
    beside({ Kustomization: { resources: ['web.yaml'], namespace: 'a' } }),
    'changes its resources with namespace',
  ],
  [
    'a kustomization with a base elsewhere',
    beside({ 'kustomization.yaml': kustomization({ resources: ['web.yaml', '../base'] }) }),
    'takes in ../base',
  ],
  ['a HelmRelease', beside({ 'shop.yaml': helmRelease }), 'Helm chart is rendered in the cluster'],
  ['HelmReleases alone', [file(helmRelease), '--nodes', nodes], 'Helm chart is rendered in the cluster'],
  ['an Application', beside({ 'shop.yaml': custom('argoproj.io/v1alpha1', 'Application') }), 'Argo CD renders'],
  [
    "Flux's own patches",
    beside({ 'shop.yaml': custom('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', { patches: [{}] }) }),
    'Flux applies its patches',
  ],
  [
    'a Helm chart in the folder',
    beside({ 'charts/x/Chart.yaml': { name: 'x' }, 'charts/x/templates/a.yaml': '{{ include "a" . }}: {{' }),
    'It is a Helm chart',
  ],
  ['a variable for a number', beside({ 'b.yaml': deployment('b', { replicas: '${COUNT}' }) }), 'variable ${COUNT}'],
  ['an object without a kind', beside({ 'b.yaml': { apiVersion: 'apps/v1', metadata: { name: 'b' } } }), 'has no kind'],
])('%s', (_name, args, reason) => {
  test.each(['text', 'markdown', 'html', 'sarif'])('passes in part, and %s says why', (format) => {
    const { code, out, err } = run(['check', ...args, '--format', format]);
    expect({ code, err }).toEqual({ code: 0, err: '' });
    expect(out.includes('Passed in part')).toBe(true);
    if (format === 'text') expect(out).toContain(reason);
  });

  test('fails with --require-complete', () => {
    expect(run(['check', ...args, '--require-complete']).code).toBe(1);
  });
});

test('a kustomization that only lists files is a plain pass, also with --require-complete', () => {
  const { code, out } = run(['check', ...beside({ 'kustomization.yaml': kustomization({}) }), '--require-complete']);
  expect({ code, out }).toEqual({ code: 0, out: expect.stringMatching(/^Passed: /m) });
});

test("a kustomization's patch is refused, with the command that builds it", () => {
  const patch = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web' }, spec: { replicas: 400 } };
  const args = beside({
    'kustomization.yaml': kustomization({ patches: [{ path: 'patch.yaml' }] }),
    'patch.yaml': patch,
  });
  expect(run(['check', ...args])).toMatchObject({
    code: 2,
    err: expect.stringContaining('Build it first: kubectl kustomize'),
  });
});

test('AvailabilityCheck takes requireComplete', () => {
  const passes = (options) => new AvailabilityCheck(options).run([app]).passed;
  expect([{}, { requireComplete: true }, { requireComplete: true, nodesFile: nodes }].map(passes)).toEqual([
    true,
    false,
    true,
  ]);
});

test('Kind: Deployment is refused with its file and line', () => {
  const { code, err } = run(['check', ...beside({ 'b.yaml': yaml(deployment('b')).replace('kind:', 'Kind:') })]);
  expect({ code, err }).toEqual({
    code: 2,
    err: expect.stringContaining('b.yaml:2: the key Kind must be spelled kind'),
  });
});

test.each([
  ['YAML', yaml(cluster)],
  ['JSON', JSON.stringify(cluster, undefined, 2)],
  ['a snapshot', run(['snapshot', file(cluster)]).out],
])('%s is refused wherever it is cut short', (_format, text) => {
  const ends = Array.from({ length: Math.floor((text.length - 2) / 7) }, (_, index) => text.length - 2 - 7 * index);
  expect(ends.filter((end) => run(['check', app, '--cluster', file(text.slice(0, end))]).code !== 2)).toEqual([]);
});

test.each([
  'Warning: v1 ComponentStatus is deprecated in v1.19+',
  'Error from server (Forbidden): pods is forbidden: User "a" cannot list resource "pods"',
  'E1225 10:00:00.000000 1 memcache.go:287] could not get resource list',
])("kubectl's line %j is named where it stands", (message) => {
  for (const text of [yaml(cluster), JSON.stringify(cluster, undefined, 2)]) {
    const lines = text.trimEnd().split('\n');
    for (const index of [0, 20, lines.length]) {
      const dump = file([...lines.slice(0, index), message, ...lines.slice(index)].join('\n'));
      expect(run(['audit', dump]).err).toMatch(new RegExp(`f\\.yaml:${index + 1}: .* is a message from kubectl`));
    }
  }
});

describe('a Flux variable raises no false alarm', () => {
  const service = (name) => ({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name },
    spec: { selector: { app: name } },
  });
  const alarms = (...objects) =>
    findingsIn(reportOf('check', file(yaml(...objects)), '--nodes', nodes)).filter(
      (finding) => !/^no-(spread|budget) /.test(finding),
    );

  test('in a name', () => {
    expect(alarms(deployment(), budget('${APP}', { maxUnavailable: 1 }), service('${APP}'))).toEqual([]);
  });

  test('in a node selector', () => {
    expect(alarms(deployment('web', {}, { nodeSelector: { pool: '${POOL:=general}' } }))).toEqual([]);
  });

  test('in an image or the environment, where it is not even remarked on', () => {
    const containers = [{ name: 'a', image: '${IMAGE}', env: [{ name: 'A', value: '${A}' }] }];
    expect(reportOf('check', file(deployment('web', {}, { containers })), '--nodes', nodes).unchecked).toEqual([]);
  });
});

test('where the order of files decides, the verdict is the worse one under any names', () => {
  const requesting = (name, pod = {}) =>
    deployment(
      name,
      { replicas: 1, strategy: { type: 'Recreate' } },
      {
        containers: [{ name: 'a', resources: { requests: { cpu: 3 } } }],
        ...pod,
      },
    );
  const pinned = requesting('pinned', { nodeSelector: { 'kubernetes.io/hostname': 'a1' } });
  const preference = { matchExpressions: [{ key: 'kubernetes.io/hostname', operator: 'In', values: ['a1'] }] };
  const free = requesting('free', {
    affinity: { nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 100, preference }] } },
  });
  for (const [a, b] of [
    [pinned, free],
    [free, pinned],
  ]) {
    const folder = scratch({ 'a.yaml': a, 'b.yaml': b });
    const { findings } = reportOf('check', folder, '--nodes', nodes);
    expect(findings.filter(({ severity }) => severity === 'error')).toMatchObject([
      { rule: 'pods-pending', object: 'Deployment/default/pinned', file: expect.stringContaining(folder + path.sep) },
    ]);
  }
});
