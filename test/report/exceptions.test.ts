import { withMetadata } from './estate';
import { reportOf, single, workload } from './reports';
import { formatHtml } from '../../src/report/html';
import { publicReport } from '../../src/report/json';
import { formatMarkdown } from '../../src/report/markdown';
import { remarksOn } from '../../src/report/overview';
import { formatSarif } from '../../src/report/sarif';
import { formatText } from '../../src/report/text';
import { verdictOf } from '../../src/report/verdict';
import { file } from '../manifests/fixtures';

const pending = workload('web', 3, { cpu: '64' });
const annotated = [withMetadata(pending[0], { annotations: { 'ignore.cdk8s-ha/pods-pending': 'Later.' } }), pending[1]];

test.each([
  ['suppressed', 'is suppressed', () => reportOf(annotated)],
  [
    'known',
    'is known',
    () => reportOf(pending, { baselineFile: file(JSON.stringify(publicReport(reportOf(pending))), 'b.json') }),
  ],
  ['lowered', 'is lowered', () => reportOf(pending, { rules: { 'pods-pending': 'warning' } })],
  ['off', 'is switched off', () => reportOf(pending, { rules: { 'pods-pending': 'off' } })],
])('an error that is %s stands beside the verdict in every format', (excuse, words, run) => {
  const report = run();
  expect(report).toMatchObject({
    passed: true,
    exceptions: [{ rule: 'pods-pending', object: 'Deployment/default/web', excuse }],
  });
  const outputs = [formatText, formatMarkdown, formatSarif, formatHtml].map((format) => format(report));
  const beside = `Passed with exceptions[^]{0,300}pods-pending on Deployment/default/web ${words}.*: 3 of 3 pods stay`;
  for (const output of [...outputs, remarksOn(report).join('\n')]) expect(output).toMatch(new RegExp(beside));
});

test('a warning that is suppressed, and a rule that is off and would give no error, are no exceptions', () => {
  const objects = [single('a', { 'ignore.cdk8s-ha/single-replica': 'Meant.' }), workload('b')[0]];
  const report = reportOf(objects, { rules: { 'no-budget': 'off', 'pods-pending': 'off', 'single-node': 'warning' } });
  expect([verdictOf(report), report.exceptions]).toEqual(['Passed', []]);
});

test('a pass with exceptions still says what was not checked', () => {
  const ignore = [{ rule: 'single-replica', object: '*', reason: 'Meant.' }];
  const report = reportOf([single('a')], { clusterFile: undefined, ignore, rules: { 'single-replica': 'error' } });
  expect(formatText(report)).toMatch(/^Passed with exceptions: .*\n {2}Exception: .*\n {2}Not checked: drills/m);
});
