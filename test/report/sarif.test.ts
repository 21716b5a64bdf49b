import * as fs from 'node:fs';
import * as path from 'node:path';
import { reportOf, shop, single, withText } from './reports';
import { publicReport } from '../../src/report/json';
import type { Report } from '../../src/report/model';
import { formatSarif } from '../../src/report/sarif';
import { file } from '../manifests/fixtures';

const runOf = (report: Report) => JSON.parse(formatSarif(report)).runs[0];

afterEach(() => jest.restoreAllMocks());

test('a result names its rule, and the real file relative to the working directory', () => {
  const report = reportOf([single('a')]);
  const folder = fs.realpathSync(path.dirname(report.findings[0].file));
  const link = path.join(folder, 'link.yaml');
  fs.symlinkSync('my app.yaml', link);
  jest.spyOn(process, 'cwd').mockReturnValue(folder);
  const { results, tool } = runOf({ ...report, findings: [{ ...report.findings[0], file: link }] });
  expect(tool.driver.rules[results[0].ruleIndex].id).toBe('single-replica');
  expect(results).toMatchObject([
    {
      level: 'warning',
      locations: [{ physicalLocation: { artifactLocation: { uri: 'my%20app.yaml' }, region: { startLine: 3 } } }],
    },
  ]);
});

test('it has every property that code scanning requires', () => {
  const { results, tool } = runOf(shop());
  const text = { text: expect.stringMatching(/^.{1,1024}$/) };
  const number = expect.any(Number);
  for (const rule of tool.driver.rules) {
    expect(rule).toMatchObject({ id: expect.any(String), shortDescription: text, fullDescription: text, help: text });
  }
  expect(results.length).toBeGreaterThan(3);
  for (const result of results) {
    expect(result).toMatchObject({
      message: { text: expect.stringContaining('Fix') },
      locations: [
        {
          physicalLocation: { region: { startLine: number, startColumn: number, endLine: number, endColumn: number } },
        },
      ],
      partialFingerprints: { primaryLocationLineHash: expect.stringMatching(/^[0-9a-f]{16}:1$/) },
    });
  }
});

test('a suppressed finding is no result, since code scanning would open an alert for it', () => {
  const ignore = [{ rule: 'single-replica', object: '*/b', reason: 'theirs' }];
  const objects = [single('a', { 'ignore.cdk8s-ha/single-replica': 'ours' }), single('b'), single('c')];
  const { results, properties } = runOf(reportOf(objects, { ignore }));
  expect(results).toMatchObject([{ message: { text: expect.stringMatching(/^Deployment\/default\/c: /) } }]);
  expect(properties.suppressedResults).toMatchObject([
    { suppressions: [{ kind: 'inSource', justification: 'ours' }] },
    { suppressions: [{ kind: 'external', justification: 'theirs' }] },
  ]);
});

test('a known finding stays a result, so that its alert stays open', () => {
  const baselineFile = file(JSON.stringify(publicReport(reportOf([single('a')]))), 'baseline.json');
  const { results } = runOf(reportOf([single('a'), single('b')], { baselineFile }));
  expect(results).toMatchObject([{ baselineState: 'unchanged' }, { baselineState: 'new' }]);
});

test('fingerprints survive a move in the file', () => {
  const prints = (...names: string[]) =>
    runOf(reportOf(names.map((name) => single(name)))).results.map((result: any) => result.partialFingerprints);
  const [a, b] = prints('a', 'b');
  expect(a.primaryLocationLineHash).not.toEqual(b.primaryLocationLineHash);
  expect(prints('b', 'a')).toEqual([b, a]);
});

test("a finding made at synth points at its construct's line, and a name makes no link", () => {
  const report = withText('[a](b)');
  const source = { path: 'shop/web', file: 'src/main.ts', line: 14 };
  const { results, invocations } = runOf({ ...report, findings: [{ ...report.findings[0], source }] });
  expect(results[0].locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: 'src/main.ts' },
    region: { startLine: 14 },
  });
  expect(results[0].message.text).not.toContain('[a](b)');
  expect(invocations[0].toolExecutionNotifications[0].message.text).toMatch(/^Passed in part\. Not checked: /);
});

test('past the most results that code scanning takes, the mildest are left out and it says so', () => {
  const report = shop();
  const warning = report.findings.find(({ rule }) => rule === 'single-replica')!;
  const error = report.findings.find(({ severity }) => severity === 'error')!;
  const findings = [...Array.from({ length: 25_000 }, () => ({ ...warning })), error];
  const { results, invocations } = runOf({ ...report, findings });
  expect([results.length, results.filter(({ level }) => level === 'error').length]).toEqual([25_000, 1]);
  expect(invocations[0].toolExecutionNotifications[0].message.text).toContain('the 1 mildest');
});
