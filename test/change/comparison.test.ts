import { compare, regressionsOf } from '../../src/analysis/comparison';

const run = (fields: object, running = 3): any => ({
  findings: [{ rule: 'drain-blocked', severity: 'error', object: 'Deployment/default/web', message: '', ...fields }],
  workloads: [{ kind: 'Deployment', namespace: 'default', name: 'web', replicas: 3, running }],
});

test.each([
  ['odds that rise from 0.05 to 1', { odds: 0.05 }, { odds: 1 }, true],
  ['odds that hardly rise', { odds: 0.5 }, { odds: 0.6 }, false],
  ['a warning that becomes an error', { severity: 'warning' }, {}, true],
  ['an error that becomes a warning', {}, { severity: 'warning' }, false],
  ['more missing pods', { missingPods: 1 }, { missingPods: 2 }, true],
  ['the same on another loss', { loss: 'zone' }, { loss: 'node' }, true],
])('the gate and a fix agree on %s', (_, before, after, isWorse) => {
  const [{ state }] = compare(run(after), run(before)).standings.values();
  expect([state !== 'known', regressionsOf(run(after), run(before), 100).findings.length > 0]).toEqual([
    isWorse,
    isWorse,
  ]);
});

test('a quick try of one order says nothing of the odds', () => {
  expect(regressionsOf(run({ odds: 1 }), run({ odds: 0.5 }), 1).findings).toEqual([]);
});

test('fewer running pods are a regression without any finding', () => {
  expect(regressionsOf(run({}, 2), run({}), 100)).toEqual({
    findings: [],
    outages: new Map(),
    shrunk: ['Deployment/default/web'],
  });
});
