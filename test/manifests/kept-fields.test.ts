// What a snapshot keeps of fields that can hold free text.
import { load } from 'js-yaml';
import { deployment, file, list, node, SECRET } from './fixtures';
import { run } from '../check/command';

function inSnapshot(object) {
  const { out } = run(['snapshot', file(list([node('a1'), object]))]);
  expect(out).not.toContain(SECRET);
  return (load(out) as any).items.find(({ kind }) => kind === object.kind);
}

const pod = (spec: object, status: object) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'p' },
  spec,
  status,
});
const refusal = (reason: string, message: string) => ({ type: 'PodScheduled', status: 'False', reason, message });

test.each([
  [refusal('Unschedulable', `0/1 nodes are available. preemption: ${SECRET}`), { message: '0/1 nodes are available.' }],
  [refusal('SchedulerError', `https://user:${SECRET}@extender.example.org`), { reason: 'SchedulerError' }],
])("of a Pending pod's condition, only the scheduler's count of nodes", (condition, kept) => {
  expect(inSnapshot(pod({}, { phase: 'Pending', conditions: [condition] })).status.conditions).toMatchObject([kept]);
});

test("of a running pod's conditions, only that it is not ready", () => {
  const conditions = [{ type: 'Ready', status: 'False', reason: SECRET, message: SECRET }];
  expect(inSnapshot(pod({ nodeName: 'a1' }, { phase: 'Running', conditions })).status.conditions).toEqual([
    { type: 'Ready', status: 'False' },
  ]);
});

test('of a security context, only what Pod Security judges', () => {
  const securityContext = { runAsNonRoot: true, windowsOptions: { gmsaCredentialSpec: SECRET } };
  const { spec } = inSnapshot(pod({ securityContext, containers: [{ name: 'app', securityContext }] }, {}));
  expect([spec.securityContext, spec.containers[0].securityContext]).toMatchObject(
    Array(2).fill({ runAsNonRoot: true }),
  );
});

test("of a StorageClass's parameters, only one that spans zones", () => {
  const parameters = { skuName: 'Premium_ZRS', type: SECRET, restuserkey: SECRET };
  const storageClass = {
    apiVersion: 'storage.k8s.io/v1',
    kind: 'StorageClass',
    metadata: { name: 'disks' },
    parameters,
  };
  expect(inSnapshot(storageClass).parameters).toEqual({ skuName: 'Premium_ZRS' });
});

test("of a Deployment's status, only that its rollout has missed its deadline", () => {
  const statusOf = (status: string) =>
    inSnapshot({ ...deployment(), status: { conditions: [{ type: 'Progressing', status, message: SECRET }] } }).status;
  expect([statusOf('True'), statusOf('False')]).toEqual([
    undefined,
    { conditions: [{ type: 'Progressing', status: 'False' }] },
  ]);
});
