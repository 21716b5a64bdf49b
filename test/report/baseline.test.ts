import { NODES, reportOf, single, workload, ZONE } from './reports';
import { runCheck } from '../../src/check/run';
import type { AvailabilityReport } from '../../src/report/report';
import { budget, file, list, scratch, yaml } from '../manifests/fixtures';

const saved = ({ analysis, ...report }: any) => ({ baselineFile: file(JSON.stringify(report), 'baseline.json') });
const states = ({ findings }: AvailabilityReport) => findings.map(({ rule, baseline }) => `${rule} ${baseline}`);
const fixedRules = ({ fixed }: AvailabilityReport) => fixed!.map(({ rule }) => rule);

/** Each node takes one of its pods. */
const large = (replicas: number, cpu = '3') => workload('web', replicas, { cpu });
const blocked = (cpu = '50m') => [workload('web', 3, { cpu })[0], budget('web', { minAvailable: 3 })];

const autoscaler = {
  apiVersion: 'autoscaling/v2',
  kind: 'HorizontalPodAutoscaler',
  metadata: { name: 'web' },
  spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }, minReplicas: 3, maxReplicas: 20 },
};

function asFirstRelease({ findings, workloads }: AvailabilityReport): object {
  return {
    formatVersion: 1,
    workloads,
    findings: findings.map(({ odds, missingPods, fingerprint, ...finding }) => finding),
  };
}

test('known findings pass, new ones fail, and those that went are listed', () => {
  const options = { ...saved(reportOf([single('a'), single('b')])), failOn: 'warning' };
  expect(reportOf([single('a'), single('b')], options)).toMatchObject({ passed: true, fixed: [] });
  expect(reportOf([single('b'), single('c')], options)).toMatchObject({
    passed: false,
    findings: [
      { object: 'Deployment/default/b', baseline: 'known' },
      { object: 'Deployment/default/c', baseline: 'new' },
    ],
    fixed: [{ object: 'Deployment/default/a', rule: 'single-replica' }],
  });
});

test('fingerprints survive moved lines, renamed files and another order', () => {
  const printsOf = (files: Record<string, string>) => {
    const { findings } = runCheck([scratch(files)], { nodesFile: file(list(NODES)), fixes: false });
    return Object.fromEntries(findings.map(({ rule, object, fingerprint }) => [`${rule} ${object}`, fingerprint]));
  };
  const before = printsOf({ 'a.yaml': yaml(single('a'), single('b')), 'b.yaml': yaml(...blocked()) });
  const after = printsOf({
    '1.yaml': `# Moved.\n\n${yaml(...blocked().reverse(), single('b'))}`,
    '2.yaml': yaml(single('a')),
  });
  expect(new Set(Object.values(before)).size).toBe(3);
  expect(after).toEqual(before);
});

describe.each([
  ["today's report", (report: AvailabilityReport) => report],
  ["the first release's report", asFirstRelease],
])('against %s', (_, convert) => {
  const compare = (before: object[], after: object[], options = {}) =>
    reportOf(after, { ...options, ...saved(convert(reportOf(before, options))) });
  const pending = (report: AvailabilityReport) => report.findings.find(({ rule }) => rule === 'pods-pending')!.baseline;

  test.each([[{}], [{ rules: { 'pods-pending': 'error' } }], [{ rules: { 'pods-pending': 'warning' } }]])(
    "a shortfall at an autoscaler's maximum does not hide 0 of 3 running, with %j",
    (options) => {
      expect(pending(compare([...large(3), autoscaler], [...large(3), autoscaler], options))).toBe('known');
      expect(pending(compare([...large(3), autoscaler], [...large(3, '64'), autoscaler], options))).toBe('worse');
    },
  );

  test.each([
    ['more pods missing', large(8), large(9), 'worse'],
    ['as many missing, but all of them', large(9), large(3, '64'), 'worse'],
    ['fewer missing', large(9), large(8), 'known'],
  ])('%s', (__, before, after, expected) => {
    expect(pending(compare(before, after))).toBe(expected);
  });

  test('a drain that is no longer drilled is not fixed', () => {
    expect(fixedRules(compare(blocked(), workload('web')))).toEqual(['drain-blocked']);
    expect(fixedRules(compare(blocked(), blocked('64')))).toEqual([]);
  });
});

test('a finding is not fixed by switching its rule off, by leaving out the cluster, or by a graver one', () => {
  expect(
    fixedRules(reportOf([single('a')], { ...saved(reportOf([single('a')])), rules: { 'single-replica': 'off' } })),
  ).toEqual([]);
  expect(fixedRules(reportOf(blocked(), { ...saved(reportOf(blocked())), clusterFile: undefined }))).toEqual([]);

  const before = reportOf(workload('web', 5, { cpu: '3' }));
  const pinned = reportOf(workload('web', 3, { pod: { nodeSelector: { [ZONE]: 'a' } } }), saved(before));
  expect(before.findings.map(({ rule }) => rule)).toContain('zone-loss-unrecovered');
  expect(states(pinned).join()).toMatch(/^single-(node|zone) new$/);
  expect(fixedRules(pinned)).not.toContain('zone-loss-unrecovered');
});

test('a finding whose suppression is removed counts', () => {
  const before = reportOf([single('a', { 'ignore.cdk8s-ha/single-replica': 'For now.' })]);
  expect(states(reportOf([single('a')], saved(before)))).toEqual(['single-replica worse']);
});

test('a rare finding that has become common is worse', () => {
  const now = reportOf(blocked());
  const withOdds = (odds: number) => saved({ ...now, findings: [{ ...now.findings[0], odds }] });
  expect(states(reportOf(blocked(), withOdds(0.1)))).toEqual(['drain-blocked worse']);
  expect(states(reportOf(blocked(), withOdds(0.9)))).toEqual(['drain-blocked known']);
});

test('of two findings of one rule on one object, the one in other words is the one that went', () => {
  const now = reportOf([single('a')]);
  const other = { ...now.findings[0], message: 'Something else.' };
  const { fixed } = reportOf([single('a')], saved({ ...now, findings: [other, ...now.findings] }));
  expect(fixed).toMatchObject([{ message: 'Something else.' }]);
});

test('odds that are no share are refused', () => {
  const now = reportOf(blocked());
  const baseline = saved({ ...now, findings: [{ ...now.findings[0], odds: 'often' }] });
  expect(() => reportOf(blocked(), baseline)).toThrow(/baseline\.json:1: .*odds must be a number from 0 to 1/);
});
