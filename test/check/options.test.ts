// Each setting through the command's flag, and through AvailabilityCheck's option.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { findingsIn, reportOf, run } from './command';
import { AvailabilityCheck } from '../../src/check';
import { budget, deployment, file, list, node, scratch, yaml } from '../manifests/fixtures';

const nodesFile = file(list([node('a1'), node('b1')]));
const single = file(deployment('web', { replicas: 1 }));
const blocked = file(yaml(deployment(), budget('web', { minAvailable: 2 })));

/** The report, which must be the same both ways. */
function both(app: string, flags: string[], options: object) {
  const report = reportOf('check', app, '--nodes', nodesFile, ...flags);
  expect(new AvailabilityCheck({ nodesFile, ...options }).run([app])).toEqual(report);
  return report;
}

test.each([
  ['error', false, ['error']],
  ['warning', true, ['warning']],
  ['off', true, []],
])('a rule that is set to %s', (setting, passed, severities) => {
  const report = both(single, ['--rule', `single-replica=${setting}`], { rules: { 'single-replica': setting } });
  expect([report.passed, report.findings.map(({ severity }) => severity)]).toEqual([passed, severities]);
});

test('a rule that is off hides no other that tells of the same cause', () => {
  const report = both(blocked, ['--rule', 'budget-allows-no-eviction=off'], {
    rules: { 'budget-allows-no-eviction': 'off' },
  });
  expect(findingsIn(report)).toContain('drain-blocked Deployment/default/web');
});

test('without annotations, only an ignore entry suppresses', () => {
  const annotated = file(
    deployment('web', { replicas: 1 }, {}, { annotations: { 'ignore.cdk8s-ha/single-replica': 'A cache.' } }),
  );
  const ignoreFile = file([{ rule: 'single-replica', object: '*', reason: 'Agreed.' }]);
  const reasonWith = (flags, options) => both(annotated, flags, options).findings[0].reason;
  expect(reasonWith([], {})).toBe('A cache.');
  expect(reasonWith(['--no-annotations'], { allowAnnotations: false })).toBeUndefined();
  expect(reasonWith(['--no-annotations', '--ignore-file', ignoreFile], { allowAnnotations: false, ignoreFile })).toBe(
    'Agreed.',
  );
});

test.each([
  ['warning', 'warning', true],
  ['warning', 'error', false],
  ['error', 'error', true],
  ['error', 'warning', true],
])('an ignore entry with severity %s accepts a finding of %s: %s', (severity, setting, accepted) => {
  const ignoreFile = file([{ rule: 'single-replica', object: '*', reason: 'r', severity }]);
  const report = both(single, ['--ignore-file', ignoreFile, '--rule', `single-replica=${setting}`], {
    ignoreFile,
    rules: { 'single-replica': setting },
  });
  expect([report.findings[0].suppressed ?? false, report.unusedSuppressions.length]).toEqual([
    accepted,
    accepted ? 0 : 1,
  ]);
});

test('only findings that a baseline lacks count', () => {
  const baselineFile = file(run(['check', blocked, '--nodes', nodesFile, '--format', 'json']).out, 'report.json');
  const against = (app) => both(app, ['--baseline', baselineFile], { baselineFile });
  expect(against(blocked).passed).toBe(true);
  expect(against(single)).toMatchObject({
    findings: [{ rule: 'single-replica', baseline: 'new' }],
    fixed: expect.any(Array),
  });
});

describe('outputs', () => {
  const formats = ['text', 'json', 'sarif', 'html', 'markdown'];
  const args = ['check', blocked, '--nodes', nodesFile];

  test('each file holds what its format prints, also of a check that fails', () => {
    const [byFlag, byOption] = [scratch(), scratch()];
    const outputsIn = (folder) => formats.map((format) => [format, path.join(folder, 'new', format)]);
    const flags = outputsIn(byFlag).flatMap((pair) => ['--output', pair.join('=')]);
    expect(run([...args, ...flags])).toEqual(run(args));
    new AvailabilityCheck({ nodesFile, outputs: Object.fromEntries(outputsIn(byOption)) }).run([blocked]);
    for (const [format, written] of [...outputsIn(byFlag), ...outputsIn(byOption)]) {
      expect(fs.readFileSync(written, 'utf8')).toBe(run([...args, '--format', format]).out);
    }
  });

  test('a report in the checked folder is not read by the next run', () => {
    const folder = scratch({ 'web.yaml': deployment() });
    const check = () => reportOf('check', folder, '--output', `json=${path.join(folder, 'report.json')}`);
    expect(check()).toEqual(check());
  });

  test('bad input leaves an earlier report as it was', () => {
    const earlier = file('earlier');
    expect(run(['check', file('a: ['), '--output', `json=${earlier}`]).code).toBe(2);
    expect(fs.readFileSync(earlier, 'utf8')).toBe('earlier');
  });

  test('two spellings of one new file are refused', () => {
    const folder = scratch();
    expect(run([...args, '--output', `json=${folder}/r`, '--output', `html=${folder}/./r`]).err).toContain(
      'would overwrite',
    );
  });

  test('a baseline is overwritten only by JSON', () => {
    const baseline = file(run([...args, '--format', 'json']).out);
    const codeWith = (format) => run([...args, '--baseline', baseline, '--output', `${format}=${baseline}`]).code;
    expect(['html', 'json', 'json'].map(codeWith)).toEqual([2, 0, 0]);
  });
});

test.each([
  [['--rule', 'single-replica'], '--rule must be RULE=VALUE'],
  [['--rule', 'one-replica=off'], '--rule names "one-replica", which is no rule'],
  [['--rule', 'no-budget=info'], 'must be one of error, warning, off'],
  [['--rule', 'no-budget=off', '--rule', 'no-budget=error'], '--rule has "no-budget" twice'],
  [['--output', 'report.json'], '--output must be FORMAT=VALUE'],
  [['--output', 'xml=report.xml'], 'which is no format'],
  [['--output', 'json=-'], 'Use --format'],
  [['--output', `json=${single}`], 'would overwrite an input'],
  [['--output', `json=${scratch()}`], 'cannot be written'],
  [['--baseline', single], 'is not one JSON report'],
  [['--baseline', file({ formatVersion: 2 })], 'cannot read'],
  [['--no-fixes', '--write-fixes', scratch()], '--write-fixes needs the search for fixes'],
  [
    ['--ignore-file', file([{ rule: 'no-budget', object: '*', reason: 'r', severity: 'high' }])],
    'severity must be one of',
  ],
])('bad usage %# is refused', (flags, cause) => {
  expect(run(['check', single, ...flags])).toEqual({ code: 2, out: '', err: expect.stringContaining(cause) });
});
