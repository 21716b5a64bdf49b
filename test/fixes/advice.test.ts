// What a finding says where there is no fix, and what a fix says besides its change.
import { findingsWithFixes, fixesIn } from './apply';
import { claim, localStorageClass } from '../cluster/harness/storage';
import { mounting } from '../cluster/whole/objects';
import {
  apart,
  budget,
  container,
  deployment,
  existingPod,
  HOST,
  soft,
  spread,
  statefulSet,
  term,
  ZONE,
  zonedNodes,
} from '../rules/fixtures';
import { checkLive, liveInputOf, placed } from '../simulation/dumps';

function volume(name, key, place) {
  const nodeSelectorTerms = [{ matchExpressions: [{ key, operator: 'In', values: [place] }] }];
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: `pv-${name}` },
    spec: {
      storageClassName: 'disk',
      accessModes: ['ReadWriteOnce'],
      capacity: { storage: '100Gi' },
      nodeAffinity: { required: { nodeSelectorTerms } },
    },
  };
}

function bound(name, key, place) {
  const { spec, ...rest } = claim(name, 'disk');
  return [{ ...rest, spec: { ...spec, volumeName: `pv-${name}` } }, volume(name, key, place)];
}

const members = (pod = {}) => ({
  ...statefulSet(3, pod, { volumeClaimTemplates: [claim('data', 'disk')] }),
  metadata: { name: 'web', annotations: { 'cdk8s-ha/quorum': 'true' } },
});
const adviceOf = ({ remedy }) => remedy.replace(/Nothing that was tried.*/, '');
const six = zonedNodes({ a: 2, b: 2, c: 2 });

describe.each([
  [HOST, ['a1', 'a2', 'b1'], 'on its node'],
  [ZONE, ['a', 'a', 'b'], 'in its zone'],
])('members whose disks are tied by %s', (key, places, held) => {
  const disks = places.flatMap((place, ordinal) => bound(`data-web-${ordinal}`, key, place));
  const dump = [six, disks, placed(members(spread(soft(ZONE))), ['a1', 'a2', 'b1'])];

  test('are not told to harden their spread, with or without a search', () => {
    const searched = fixesIn(liveInputOf(dump)).find(({ rule }) => rule === 'quorum-lost');
    expect(searched).toMatchObject({ fix: undefined, remedy: expect.stringMatching(/tried.*DoNotSchedule/) });
    for (const finding of [searched, checkLive(dump).finding('quorum-lost')]) {
      expect(adviceOf(finding)).toContain(`A disk holds each pod ${held}`);
      expect(adviceOf(finding)).not.toContain('DoNotSchedule');
    }
  });
});

test('a hard spread for members whose disks the input does not show says what could go wrong', () => {
  const preference = { matchExpressions: [{ key: ZONE, operator: 'In', values: ['a'] }] };
  const nodeAffinity = { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 100, preference }] };
  const set = members({ affinity: { nodeAffinity }, ...spread(soft(ZONE)) });
  const [{ remedy }] = findingsWithFixes(six, [set], {}, ({ rule }) => rule === 'quorum-lost');
  expect(remedy).toMatch(/^Set whenUnsatisfiable: DoNotSchedule.*If it runs already.*--cluster/);
});

test('new members that only some nodes have volumes for are told of the volumes', () => {
  const volumes = ['a1', 'a2', 'b1'].map((name) => volume(name, HOST, name));
  const findings = fixesIn(liveInputOf([six, localStorageClass('disk'), volumes], [members(spread(soft(ZONE)))]));
  const advice = adviceOf(findings.find(({ rule }) => rule === 'quorum-lost'));
  expect(advice).toContain('free PersistentVolume');
  expect(advice).not.toContain('DoNotSchedule');
});

test('a pod whose disk is in the lost zone is not told to add a node there', () => {
  const dump = [six, bound('data', ZONE, 'a'), placed(deployment(1, mounting('data')), ['a1'])];
  const more = { severities: { 'single-replica': 'off' } };
  const searched = fixesIn(liveInputOf(dump, [], more)).find(({ rule }) => rule === 'zone-loss-unrecovered');
  for (const finding of [searched, checkLive(dump, [], more).finding('zone-loss-unrecovered')]) {
    expect(adviceOf(finding)).toMatch(/disk.* holds the pod/);
    expect(adviceOf(finding)).not.toMatch(/add a node/i);
  }
});

test("the advice keeps what the search cannot try, such as a pool's limit", () => {
  const nodePools = [{ name: 'work', zones: ['a', 'b', 'c'], cpu: '8', memory: '32Gi', maxNodes: 3 }];
  const pod = { containers: [container({ cpu: 8 })], ...apart(term(HOST)) };
  const [finding] = findingsWithFixes([], [deployment(4, pod)], { nodePools });
  expect(finding.remedy).toMatch(/^Raise maxNodes of .*work\. Nothing that was tried/);
});

test('a fix that replaces required anti-affinity says how slow its rollout can be, on releases where it is', () => {
  const remedyOn = (kubernetesVersion) =>
    findingsWithFixes(six, [deployment(4, apart(term(ZONE)))], { kubernetesVersion })[0].remedy;
  expect(remedyOn(34)).toMatch(/^Make the required anti-affinity on zone a preferred one.*five minutes/);
  expect(remedyOn(31)).toMatch(/^Make the required anti-affinity on zone a preferred one, of weight 100\.$/);
});

test('no fix touches a budget over the pods of an unknown controller', () => {
  const owner = { apiVersion: 'longhorn.io/v1beta2', kind: 'InstanceManager', name: 'engine', controller: true };
  const engine = existingPod('engine', 'a1', {}, { labels: { app: 'engine' }, ownerReferences: [owner] });
  const held = budget({ selector: { matchLabels: { app: 'engine' } }, minAvailable: 1 }, 'engine');
  const findings = fixesIn(liveInputOf([six, engine, held]));
  expect(findings.map(({ rule }) => rule)).toContain('drain-blocked');
  expect(findings.filter(({ fix }) => fix)).toEqual([]);
});
