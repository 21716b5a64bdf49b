// What a reader is told: short remedies that can be followed, and words that agree with the rest of the report.
import { worseningOf } from '../../src/analysis/worsening';
import { planInWords } from '../../src/fixes/describe';
import { causeOf, harmInWords } from '../../src/report/words';
import { reportOf, run } from '../check/command';
import { findingsWithFixes } from '../fixes/apply';
import { file, list, yaml } from '../manifests/fixtures';
import { CASES } from '../rules/cases';
import { budget, check, container, daemonSet, deployment, required, term, ZONE, zonedNodes } from '../rules/fixtures';
import { placed } from '../simulation/dumps';

const three = zonedNodes({ a: 1, b: 1, c: 1 }, { cpu: '4' });
const surviving = (workload, losses) => ({
  ...workload,
  metadata: { ...workload.metadata, annotations: { 'cdk8s-ha/must-survive': JSON.stringify(losses) } },
});

test.each(Object.keys(CASES))('a remedy for %s is at most three sentences, also after the search', (id) => {
  const [[nodes, objects, more]] = CASES[id];
  const findings = [...check(nodes, objects, more).findings, ...findingsWithFixes(nodes, objects, more)];
  expect(findings).not.toEqual([]);
  expect(findings.map(({ remedy }) => remedy).filter((text) => text.split(/[.?] /).length > 3)).toEqual([]);
});

test('a fix with three cautions is at most three sentences, and keeps each', () => {
  const cautions = ['Each rollout is an outage.', 'Old pods keep the term.', 'Take two steps. Only then apply it.'];
  const edits = cautions.map((caution, index) => ({ object: 'web', words: `set field ${index}`, size: 1, caution }));
  const remedyWith = (count) =>
    planInWords({ edits: edits.slice(0, count), addNodes: [] }, { object: 'web' } as any, {} as any, true);
  expect(remedyWith(2)).toBe('Set field 0, and set field 1. Each rollout is an outage. Old pods keep the term.');
  expect(remedyWith(3).split(/[.?] /)).toHaveLength(3);
  expect(remedyWith(3)).toContain('is an outage; old pods keep the term; take two steps; only then apply it.');
});

test('long edits that were tried in vain are counted, and not all spelled out', () => {
  const lone = surviving(deployment(1), [{ loss: 'zone' }]);
  const [{ remedy }] = findingsWithFixes(three, [lone], {}, ({ rule }) => rule === 'objective-missed');
  expect(remedy).toMatch(/set replicas: 2\. Nothing that was tried .*\(add topology spread .*; \d more edits?/);
  expect(remedy.length).toBeLessThan(450);
});

test('a message that counts the pods which are left does not add that they are too few', () => {
  const finding: any = {
    message: '2 of 3 pods run.',
    harm: 'short-of-pods',
    impact: 'short of pods if a zone is lost',
  };
  expect(causeOf({ ...finding, missingPods: 1 })).toBe(finding.message);
  expect(causeOf(finding)).toContain('At worst it is short of pods');
});

test('what only an apply would break is not called down now', () => {
  const harms = ['change-refused', 'apply-outage', 'down-now'].map((rule) =>
    harmInWords({ rule, harm: 'down-now' } as any),
  );
  expect(harms).toEqual([undefined, undefined, 'down now']);
});

describe('more replicas', () => {
  const large = { containers: [container({ cpu: 3 })] };
  const lone = surviving(deployment(1, large), [{ loss: 'zone' }]);
  const besides = (pods) => [lone, deployment(pods, large, { name: 'other' })];

  test.each(['single-replica', 'objective-missed'])('are advised by %s only where they fit', (rule) => {
    expect(check(three, besides(1)).finding(rule).remedy).toMatch(/^Run 2 or more replicas/);
    expect(check(three, besides(2)).finding(rule).remedy).toMatch(/^Add nodes first/);
  });

  test('are left as advice by the search only where they fit', () => {
    const remedyBeside = (pods) =>
      findingsWithFixes(three, besides(pods), {}, ({ rule }) => rule === 'objective-missed')[0].remedy;
    expect(remedyBeside(1)).toMatch(/replicas/);
    expect(remedyBeside(2)).toMatch(/add nodes first/i);
  });

  test('are advised against a blocked drain only where they fit', () => {
    const remedyBeside = (pods) =>
      check(three, [...besides(pods), budget({ minAvailable: 1 })]).finding('drain-blocked').remedy;
    expect(remedyBeside(1)).toMatch(/^Run a second replica/);
    expect(remedyBeside(2)).toMatch(/^Add nodes first/);
  });
});

describe('the zone that a message names', () => {
  const messageWith = (pod) =>
    check(three, [surviving(deployment(1, pod), [{ loss: 'zone' }])]).finding('objective-missed').message;

  test('is none in which the row has no pod', () => {
    for (const name of ['web', 'cart', 'till', 'mail']) {
      const { results, finding } = check(three, [surviving(deployment(1, {}, { name }), [{ loss: 'zone' }])]);
      const [[zone]] = Object.keys(results[name].placement);
      expect(finding('objective-missed').message).toMatch(new RegExp(`loss of (a zone|zone ${zone}) leaves`));
    }
  });

  test('is the one that the pod is pinned to', () => {
    expect(messageWith({ nodeSelector: { [ZONE]: 'c' } })).toContain('the loss of zone c leaves');
  });
});

test.each([
  [0, 'The loss of zone a now takes it down for 80 s. Before, it stayed up.'],
  [50, 'The loss of zone a now takes it down for 80 s. Before, it was down for 50 s.'],
])('an outage that took %i s before is told with both times', (before, sentence) => {
  const row = (outageSeconds): any => ({
    replicas: 1,
    losses: [{ loss: 'zone', worst: 'a', survivors: 0, recovered: 1, outageSeconds }],
  });
  expect(worseningOf({ rule: 'single-replica' } as any, row(80), row(before))?.sentence).toBe(sentence);
});

test.each([
  ['down-for-good', 'down until someone acts if zone a is lost', 'It stays down until that zone returns.'],
  ['down-for-a-while', 'down for about 6 min if a zone is lost', 'No pod is left, so it is down for about 6 min.'],
])('the harm %s is not told again after a message that tells it', (harm, impact, message) => {
  expect(causeOf({ harm, impact, message } as any)).toBe(message);
  expect(causeOf({ harm, impact, message: 'It has one replica.' } as any)).toContain('At worst it is down');
});

test('pods that wait for the pods of an affinity are told how to give those', () => {
  const pod = { affinity: { podAffinity: required(term(ZONE, 'cache')) } };
  expect(check(three, [deployment(2, pod)]).finding('pods-pending').remedy).toMatch(/deployed separately.*--cluster/);
});

describe('an objective for a namespace that has workloads', () => {
  const inSystem = (object) => ({ ...object, metadata: { ...object.metadata, namespace: 'kube-system' } });
  const objectives = file(yaml({ objectives: [{ loss: 'zone', namespace: 'kube-system' }] }));
  const notesWith = (manifests, live) => {
    const cluster = file(list([...three, ...live]));
    const args = ['--cluster', cluster, '--objectives', objectives, '--no-fixes'];
    return reportOf('check', file(yaml(...manifests)), ...args).notes.join('\n');
  };

  test("says that they are the cluster's", () => {
    const dns = placed(deployment(2, {}, { name: 'dns' }), ['a1', 'b1'])
      .flat()
      .map(inSystem);
    expect(notesWith([deployment(2)], dns)).toContain('The cluster has 1 workload in namespace kube-system');
  });

  test('says that they can have none', () => {
    expect(notesWith([deployment(2), inSystem(daemonSet())], [])).toContain('only DaemonSet/kube-system/agent');
  });
});

test("the opening does not repeat a rule's id in words", () => {
  const [web, ...pods] = placed(deployment(2), ['a1', 'b1']).flat();
  const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'False' }] };
  const unready = pods.map((each) => (each.kind === 'Pod' ? { ...each, status } : each));
  const { out } = run(['audit', file(list([...three, web, ...unready])), '--no-fixes']);
  expect(out).toMatch(/^ {2}- Deployment\/default\/web: down now$/m);
});
