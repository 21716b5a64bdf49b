import { reportOf, run } from './command';
import { deployment, file, list, node } from '../manifests/fixtures';

const times = <T>(count: number, make: (name: string) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(`w${index}`));
const json = (value) => file(JSON.stringify(value));

const autoscaler = (name, spec, kind = 'Deployment') => ({
  apiVersion: 'autoscaling/v2',
  kind: 'HorizontalPodAutoscaler',
  metadata: { name },
  spec: { scaleTargetRef: { kind, name }, ...spec },
});
const scaledObject = (name, spec, annotations = {}) => ({
  apiVersion: 'keda.sh/v1alpha1',
  kind: 'ScaledObject',
  metadata: { name, annotations },
  spec: { scaleTargetRef: { name }, ...spec },
});
const prometheus = {
  apiVersion: 'monitoring.coreos.com/v1',
  kind: 'Prometheus',
  metadata: { name: 'p' },
  spec: { replicas: 1000 },
};
const shards = autoscaler('p', { maxReplicas: 1000 }, 'Prometheus');

test.each([
  ['minimums', times(200, (name) => autoscaler(name, { minReplicas: 50_000, maxReplicas: 50_000 }))],
  ['maximums', times(7, (name) => autoscaler(name, { maxReplicas: 50_000 }))],
  ["KEDA's maximums", times(7, (name) => scaledObject(name, { maxReplicaCount: 50_000 }))],
  ["KEDA's paused count", [scaledObject('web', {}, { 'autoscaling.keda.sh/paused-replicas': '5000000' })]],
  ['shards', [prometheus, shards]],
  ['shards, with the autoscaler first', [shards, prometheus]],
])('%s count towards the limit on replicas, in manifests and in a dump', (_name, objects) => {
  const refusal = { code: 2, out: '', err: expect.stringContaining('more than the limit of 300,000') };
  expect(run(['check', json(list([deployment(), ...objects]))])).toEqual(refusal);
  expect(run(['audit', json(list([node('a1'), ...objects]))])).toEqual(refusal);
});

// Each is just past its limit. Reading stops there, however many more follow.
test.each([
  ['empty items of a List', () => `kind: List\nitems:\n${'-\n'.repeat(1_000_001)}`, 'more items than the limit'],
  ['empty items of a JSON List', () => `{"items": [${'{},'.repeat(1_000_001)}{}]}`, 'more items than the limit'],
  ['empty items elsewhere', () => `a:\n${'-\n'.repeat(4_000_001)}`, 'more lines and values than the limit'],
  ['empty items on one line', () => `a: [${'{},'.repeat(4_000_001)}]`, 'more lines and values than the limit'],
  ['lines that end in CR', () => `a:\r${'-\r'.repeat(4_000_001)}`, 'more lines and values than the limit'],
  ['YAML documents', () => '---\n'.repeat(1_000_001), 'more documents than the limit'],
  ['JSON documents', () => '{}'.repeat(1_000_001), 'more documents than the limit'],
])('too many %s are refused', (_name, content, cause) => {
  expect(run(['check', file(content())])).toEqual({ code: 2, out: '', err: expect.stringContaining(cause) });
});

test('each object of a List inside a List has its own line', () => {
  const text = JSON.stringify(list([list(times(50, (name) => deployment(name, { replicas: 1 })))]), undefined, 1);
  const lines = text.split('\n').flatMap((line, index) => (line.includes('apps/v1') ? [index] : []));
  expect(reportOf('check', file(text)).findings.map(({ line }) => line)).toEqual(lines);
});
