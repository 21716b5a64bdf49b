import { checkLive, placed, rolling, small } from './dumps';
import { claim, localStorageClass, localVolume, storageClass } from '../cluster/harness/storage';
import { mounting } from '../cluster/whole/objects';
import { apart, budget, deployment, HOST, statefulSet, term, ZONE } from '../rules/fixtures';

const members = (replicas: number, pod = {}) =>
  statefulSet(replicas, pod, { volumeClaimTemplates: [claim('data', 'disk')] });

/** A claim, and its volume in a zone. */
function bound(name: string, zone: string, accessMode?: string) {
  const { spec, ...rest } = claim(name, 'disk', accessMode);
  const nodeSelectorTerms = [{ matchExpressions: [{ key: ZONE, operator: 'In', values: [zone] }] }];
  const volume = {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: `pv-${name}` },
    spec: {
      accessModes: spec.accessModes,
      csi: { driver: 'ebs.csi.aws.com' },
      nodeAffinity: { required: { nodeSelectorTerms } },
    },
  };
  return [{ ...rest, spec: { ...spec, volumeName: volume.metadata.name } }, volume];
}

describe('a Deployment on one disk', () => {
  const audit = (mode: string, spec = {}, pod = {}) =>
    checkLive([
      small({ a: 2, b: 1 }),
      bound('data', 'a', mode),
      placed(deployment(1, { ...mounting('data'), ...pod }, spec), ['a1']),
    ]);

  test.each([
    ['ReadWriteOnce', {}, 'stuck'],
    ['ReadWriteOnce', rolling(0, 1), 'completes'],
    ['ReadWriteOnce', { strategy: { type: 'Recreate' } }, 'completes'],
    ['ReadWriteOncePod', {}, 'stuck'],
    ['ReadWriteMany', {}, 'completes'],
  ])('that is %s, with %j: the rollout %s', (mode, spec, expected) =>
    expect(audit(mode, spec).web.rollout).toBe(expected),
  );

  test('names the disk as the cause', () => {
    expect(audit('ReadWriteOnce').finding('rollout-stuck').message).toContain('claim data is ReadWriteOnce');
  });

  test('rolls on one node, unless the disk is for one pod', () => {
    const rollout = (mode: string) => audit(mode, {}, { nodeSelector: { [HOST]: 'a1' } }).web.rollout;
    expect([rollout('ReadWriteOnce'), rollout('ReadWriteOncePod')]).toEqual(['completes', 'stuck']);
  });

  test("does not outlive its disk's zone", () => {
    expect(audit('ReadWriteOnce').web.recovered).toEqual({ a: 0, b: 1 });
  });
});

describe('a new StatefulSet', () => {
  const deploy = (objects, web) => checkLive([small({ a: 1, b: 1 }), ...objects], [web]).web;

  test.each(['WaitForFirstConsumer', 'Immediate'])('stays within allowedTopologies under %s binding', (mode) => {
    expect(deploy([storageClass('disk', mode, ['b'])], members(2)).placement).toEqual({ b1: 2 });
  });

  test.each([
    ['WaitForFirstConsumer', 1],
    ['Immediate', 0],
  ])('that is tied to one zone, under %s binding, is sure of %i pods', (mode, running) => {
    const web = members(1, { nodeSelector: { [ZONE]: 'a' } });
    expect(deploy([storageClass('disk', mode, ['a', 'b'])], web).running).toBe(running);
  });

  test('has as many pods as there are local volumes', () => {
    expect(deploy([localStorageClass('disk'), localVolume('disk', 'b1')], members(2)).placement).toEqual({ b1: 1 });
  });

  test('has no pod if the cluster lacks its StorageClass', () => {
    expect(deploy([storageClass('other')], members(1)).running).toBe(0);
  });

  test('finds the disks that an earlier install left', () => {
    const left = [storageClass('disk'), bound('data-web-0', 'b'), bound('data-web-1', 'b')];
    expect(deploy(left, members(2)).placement).toEqual({ b1: 2 });
    expect(deploy(left, members(2, apart(term(HOST)))).running).toBe(1);
  });
});

test('a local disk comes back with its node, and is lost with one that is replaced', () => {
  const dump = [small({ a: 1, b: 1 }), localStorageClass('disk'), localVolume('disk', 'a1'), localVolume('disk', 'b1')];
  const drain = (surge: number) => checkLive(dump, [members(2), budget()], { drain: { surge } }).web.drain;
  expect([drain(0), drain(1)]).toEqual(['completes', 'blocked']);
});
