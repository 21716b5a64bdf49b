import { deployment, file, list, node, runningPods } from './fixtures';
import { wholeCluster } from './whole-cluster';
import { wholeCluster as asCluster } from '../../src/check/cluster-input';
import { runCheck } from '../../src/check/run';
import { readDumps } from '../../src/manifests/read-cluster';

const read = (items) => readDumps([file(list(items))], ['Node', 'Pod'], { note: () => {} });
const web = deployment('web', {}, {}, { namespace: 'default' });
const crowded = [node('a1'), node('b1'), web, ...runningPods(web, ['a1', 'a1'])];

test("an owner's pods share what is equal, and keep what is their own", () => {
  const other = deployment('api', {}, { containers: [{ name: 'api' }] });
  const { pods } = read([...runningPods(web, ['a1', 'b1']), ...runningPods(other, ['a1'])]);
  expect(pods[0].spec.containers).toBe(pods[1].spec.containers);
  expect(
    pods.map(({ metadata, spec }) => `${metadata.labels.app} ${spec.containers[0].name} ${spec.nodeName}`),
  ).toEqual(['web app a1', 'web app b1', 'api api a1']);
});

test.each([[wholeCluster], [crowded]])('an audit and its fixes change no pod of dump %#', (items) => {
  const dump = read(items);
  const before = JSON.stringify(dump.pods);
  const { findings } = runCheck(undefined, { failOn: 'warning' } as any, { cluster: asCluster(dump, 'dump') });
  expect(findings.some(({ fix }) => fix !== undefined)).toBe(true);
  expect(JSON.stringify(dump.pods)).toBe(before);
});
