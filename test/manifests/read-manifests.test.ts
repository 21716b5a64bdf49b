import * as fs from 'node:fs';
import * as path from 'node:path';
import { budget, deployment, file, list, messageOf, scratch, yaml } from './fixtures';
import { KNOWN_WORKLOAD_KINDS } from '../../src/kinds/known';
import { LIMITS } from '../../src/manifests/limits';
import { readManifests } from '../../src/manifests/read-manifests';
import { KNOWN_KINDS } from '../../src/manifests/shapes/kinds';

const read = (...paths) => readManifests(paths, { namespace: 'default', note: () => {} });
const names = (...paths) => read(...paths).objects.map(({ object }) => object.metadata?.name);
const refusal = (content) => messageOf(() => read(file(content)));
const withPod = (pod) => deployment('web', {}, pod);
const spread = (fields) =>
  withPod({
    topologySpreadConstraints: [{ maxSkew: 1, topologyKey: 'zone', whenUnsatisfiable: 'ScheduleAnyway', ...fields }],
  });
const requesting = (resources) => withPod({ containers: [{ name: 'app', resources }] });

test('a folder is read in path order, each file once, without hidden folders and other files', () => {
  const folder = scratch({
    'b.yml': deployment('b'),
    'a/z.json': JSON.stringify(deployment('a')),
    '.git/c.yaml': '[',
    'README.md': '[',
    'values.yaml': 'x: 1',
  });
  fs.symlinkSync(folder, path.join(folder, 'loop'));
  expect(names(folder, path.join(folder, 'b.yml'))).toEqual(['a', 'b']);
  expect(read(folder).skippedDocuments).toBe(1);
});

test('nulls are dropped and other fields kept', () => {
  const [{ object }] = read(
    file(
      deployment(
        'web',
        { strategy: null, extra: { a: null, b: [null, 1] } },
        { tolerations: [null] },
        { labels: { a: null } },
      ),
    ),
  ).objects;
  expect(object).toEqual(deployment('web', { extra: { b: [1] } }, { tolerations: [] }, { labels: {} }));
});

test('every kind of workload has a shape', () => {
  expect(KNOWN_KINDS).toEqual(
    expect.arrayContaining(KNOWN_WORKLOAD_KINDS.map(({ group, kind }) => expect.objectContaining({ group, kind }))),
  );
});

test.each([
  [
    deployment('web', { replicas: '3' }),
    ':6: Deployment web: spec.replicas must be a whole number, but is "3". Remove the quotes.',
  ],
  [deployment('web', { replicas: -1 }), 'must be at least 0'],
  [deployment('web', { replicas: 1e9 }), 'over the limit of 50,000'],
  [deployment('web', { replica: 3 }), 'Did you mean replicas?'],
  [deployment('web', { tolerations: [] }), "It belongs in the pod's spec"],
  [deployment('web', { selector: null }), 'spec.selector is required'],
  [
    deployment('web', { selector: { matchLabels: { app: 'api' } } }),
    ':7: Deployment web: spec.selector is app=api, which does not match',
  ],
  [
    deployment('web', { strategy: { rollingUpdate: { maxSurge: '0%', maxUnavailable: 0 } } }),
    'cannot be 0 when maxSurge is 0',
  ],
  [
    { ...deployment('web', { selector: null }), apiVersion: 'extensions/v1beta1' },
    ':1: a Deployment is not served as "extensions/v1beta1". Use apps/v1.',
  ],
  [{ ...deployment(), apiVersion: null }, 'needs an apiVersion'],
  [{ ...deployment(), kind: 'deployment' }, 'must be spelled Deployment'],
  [{ ...deployment(), kind: 'Deploymnet.' }, ':2: kind "Deploymnet." must be spelled Deployment'],
  [{ ...list([deployment()]), kind: 'list' }, 'must be spelled List'],
  [withPod({ containers: [] }), 'needs at least one container'],
  [withPod({ nodeSelector: { 'a/b': true } }), 'nodeSelector["a/b"] must be text, but is a boolean. Put it in quotes.'],
  [withPod({ nodeSelector: { a: 'x'.repeat(64) } }), 'has 64 characters'],
  [withPod({ tolerations: { key: 'a' } }), 'tolerations must be a list, but is a mapping'],
  [withPod({ tolerations: [{ key: 'a', operator: 'exists' }] }), 'must be one of Equal, Exists'],
  [withPod({ tolerations: [{ key: 'a', effect: 'Never' }] }), 'must be one of NoSchedule'],
  [withPod({ tolerations: [{ key: 'a', tolerationSeconds: 5 }] }), 'needs effect: NoExecute'],
  [
    requesting({ requests: { memory: '1GB' } }),
    ':19: Deployment web: spec.template.spec.containers[0].resources.requests.memory must be a quantity',
  ],
  [requesting({ requests: { cpu: 2 }, limits: { cpu: '1' } }), 'must not be over its limit'],
  [spread({ maxSkew: 0 }), 'maxSkew must be at least 1'],
  [spread({ minDomains: 2 }), 'needs whenUnsatisfiable: DoNotSchedule'],
  [spread({ labelSelector: { matchExpressions: [{ key: 'a', operator: 'In' }] } }), 'needs at least one value'],
  [budget('web', { minAvailable: '101%' }), 'must not be over 100%'],
  [budget('web', { minAvailable: '1' }), 'without quotes'],
  [budget('web', { minAvailable: 1, maxUnavailable: 1 }), 'Keep one of them'],
  [budget('web', { selector: { app: 'web' } }), 'The fields here are matchLabels, matchExpressions'],
  [
    { apiVersion: 'postgresql.cnpg.io/v1', kind: 'Cluster', metadata: { name: 'db' }, spec: { instances: 'three' } },
    'spec.instances must be a whole number',
  ],
  [list([deployment('a'), deployment('b', { replicas: 'x' })]), ':25: Deployment b'],
  [JSON.stringify(list([deployment('b', { replicas: 'x' })]), undefined, 2), ':11: Deployment b'],
  [list(['a', 'b', 'c', 'd', 'e', 'f', 'g'].map((name) => deployment(name, { replicas: 50_000 }))), 'limit of 300,000'],
])('refuses what the API server would, case %#', (content, expected) => expect(refusal(content)).toContain(expected));

test("another project's kind of the same name is left alone", () => {
  expect(
    names(
      file({ apiVersion: 'serving.knative.dev/v1', kind: 'Service', metadata: { name: 's' }, spec: { selector: 1 } }),
    ),
  ).toEqual(['s']);
});

test('an object counts once when repeated, and is refused when it differs', () => {
  expect(names(file(yaml(deployment(), deployment())))).toEqual(['web']);
  expect(refusal(yaml(deployment(), deployment('web', {}, {}, { namespace: 'default', labels: { a: 'b' } })))).toMatch(
    /:19: .* defined twice.*f\.yaml:1\./,
  );
});

test('the faults of several objects come together', () => {
  expect(
    refusal(yaml(deployment('a', { replicas: 'x' }), deployment('b', { replicas: 'x' }))).split('\n'),
  ).toHaveLength(2);
});

test('charts, kustomizations, missing and huge files are named as such', () => {
  expect(messageOf(() => read(scratch({ 'web/Chart.yaml': 'name: web' })))).toMatch(
    /web: is a Helm chart.*helm template/,
  );
  expect(
    messageOf(() => read(scratch({ 'kustomization.yaml': 'a: 1', 'patch.yaml': deployment('a', { selector: null }) }))),
  ).toContain('kubectl kustomize');
  expect(messageOf(() => read('nowhere'))).toBe('nowhere: no such file or folder.');
  const huge = file('');
  fs.truncateSync(huge, LIMITS.fileBytes + 1);
  expect(messageOf(() => read(huge))).toContain('limit of 1,536 MiB');
});
