import * as path from 'node:path';
import { outcomeOf, withMarkup } from './outcomes';
import { formatHtml } from '../../src/report/html';
import { formatSarif } from '../../src/report/sarif';
import { deployment } from '../manifests/fixtures';

const single = (name, annotations = {}) => deployment(name, { replicas: 1 }, {}, { annotations });
const runOf = (outcome) => JSON.parse(formatSarif(outcome)).runs[0];

test('a SARIF result names its rule, and its file relative to the working directory', () => {
  const outcome = outcomeOf([single('a')]);
  const cwd = jest.spyOn(process, 'cwd').mockReturnValue(path.dirname(outcome.findings[0].file));
  const {
    results: [result],
    tool,
  } = runOf(outcome);
  cwd.mockRestore();
  expect(tool.driver.rules[result.ruleIndex].id).toBe('single-replica');
  expect(result).toMatchObject({
    level: 'warning',
    locations: [{ physicalLocation: { artifactLocation: { uri: 'my%20app.yaml' }, region: { startLine: 3 } } }],
  });
});

test('SARIF tells annotations from ignore entries', () => {
  const ignore = [{ rule: 'single-replica', object: '*/b', reason: 'theirs' }];
  const { results } = runOf(
    outcomeOf([single('a', { 'ignore.cdk8s-ha/single-replica': 'ours' }), single('b'), single('c')], undefined, {
      ignore,
    }),
  );
  expect(results.map(({ suppressions }) => suppressions)).toMatchObject([
    [{ kind: 'inSource', justification: 'ours' }],
    [{ kind: 'external', justification: 'theirs' }],
    undefined,
  ]);
});

test('a fingerprint survives a move in the file', () => {
  const prints = (...names) =>
    runOf(outcomeOf(names.map((name) => single(name)))).results.map(({ partialFingerprints }) => partialFingerprints);
  const [a, b] = prints('a', 'b');
  expect(a).not.toEqual(b);
  expect(prints('b', 'a')).toEqual([b, a]);
});

test('the page holds names as text and refers to nothing outside', () => {
  const page = formatHtml(withMarkup());
  expect(page).toContain('&#60;img');
  expect(page).not.toMatch(/<img|https?:/);
});
