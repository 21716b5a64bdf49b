import * as fs from 'node:fs';
import * as path from 'node:path';
import { faultyRepository } from './component';
import { reportOf, run } from '../check/command';
import { scenarios } from '../scenarios';

const { folder, nodes, manifests, fixes } = faultyRepository();
afterAll(() => fs.rmSync(folder, { recursive: true }));

function reportOn(name, ...flags) {
  const { appFile, nodesFile } = scenarios.find((each) => each.name === name);
  return reportOf('check', appFile, '--nodes', nodesFile, ...flags);
}
const withFix = ({ findings }) => findings.filter(({ fix }) => fix).map(({ rule }) => rule);

test('a failing run has fixes, unless --no-fixes is given', () => {
  expect(withFix(reportOn('tainted-control-plane'))).toEqual(['pods-pending', 'no-budget']);
  expect(withFix(reportOn('tainted-control-plane', '--no-fixes'))).toEqual([]);
});

test('a run with warnings alone searches only when they fail it', () => {
  const passing = reportOn('dead-zone-still-counts');
  expect([withFix(passing), passing.notes.at(-1)]).toEqual([[], expect.stringContaining('--fail-on warning')]);
  expect(withFix(reportOn('dead-zone-still-counts', '--fail-on', 'warning'))).toContain('zone-loss-unrecovered');
});

test('a rule that is off does not let a fix leave pods Pending', () => {
  const { findings } = reportOn('no-label-selector', '--rule', 'pods-pending=off');
  expect(findings.find(({ rule }) => rule === 'spread-selector-mismatch')).not.toHaveProperty('fix');
});

describe('in an audit', () => {
  const audit = (name) =>
    reportOf('audit', path.join(__dirname, '../clusters', name, 'cluster.yaml'), '--fail-on', 'warning').findings;

  test('pods that have drifted need only a restart', () => {
    expect(audit('crowded-by-history')).toMatchObject([
      { rule: 'single-zone', fix: { patches: [], addNodes: [], restart: ['Deployment/shop/pay'] } },
    ]);
  });

  test('a rollout on one disk gets the strategy Recreate', () => {
    expect(audit('one-writer-rolls')[0].fix.patches[0].patch).toEqual([
      { op: 'replace', path: '/spec/strategy', value: { type: 'Recreate' } },
    ]);
  });
});

test("--write-fixes does not overwrite somebody's kustomization", () => {
  fs.mkdirSync(fixes);
  fs.writeFileSync(path.join(fixes, 'kustomization.yaml'), 'resources: []\n');
  expect(run(['check', manifests, '--nodes', nodes, '--write-fixes', fixes])).toMatchObject({
    code: 2,
    err: expect.stringContaining('a folder of their own'),
  });
  expect(fs.readFileSync(path.join(fixes, 'kustomization.yaml'), 'utf8')).toBe('resources: []\n');
});
