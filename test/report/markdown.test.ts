import { HtmlRenderer, Parser } from 'commonmark';
import { MARKUP, reportOf, shop, single, withText } from './reports';
import { publicReport } from '../../src/report/json';
import { formatMarkdown } from '../../src/report/markdown';
import { file } from '../manifests/fixtures';

const rendered = (markdown: string): string => new HtmlRenderer().render(new Parser().parse(markdown));
const unfolded = (markdown: string): string => markdown.split('<details>')[0];
const tagsOf = (html: string): string[] => html.match(/<\/?\w+/g)!.filter((tag) => !tag.endsWith('code'));

test('the verdict and the errors are open, the worst first, and the rest is folded', () => {
  const markdown = formatMarkdown(shop());
  expect(markdown).toMatch(/^### Availability check: Failed\n\n3 errors, /);
  expect(unfolded(markdown).match(/^\*\*(Error|Warning).*?\*\*/gm)).toEqual([
    '**Error: `pods-pending` on 2 objects**',
    '**Error: `drain-blocked` on `StatefulSet/default/queue`**',
  ]);
  expect(unfolded(markdown)).toMatch(
    /2 objects.*\n- `StatefulSet\/default\/database`.*\n- `Deployment\/default\/batch`/s,
  );
  expect(markdown).toContain('`StatefulSet/default/cache`: It warms up in seconds.');
  expect(markdown).toContain('| `StatefulSet/default/database` | **0/1** | - | not drilled |');
});

test('against a baseline only what is new is open', () => {
  const baselineFile = file(JSON.stringify(publicReport(reportOf([single('old'), single('gone')]))), 'baseline.json');
  const markdown = formatMarkdown(reportOf([single('old'), single('fresh')], { baselineFile }));
  expect(unfolded(markdown)).toContain('**Warning, new: `single-replica` on `Deployment/default/fresh`**');
  expect(unfolded(markdown)).not.toContain('default/old');
  expect(markdown).toMatch(/Fixed \(1\)<\/summary>\s+- `single-replica` on `Deployment\/default\/gone`/);
});

test('a pass in part has its reasons beside it, and a fix is a diff, with its odds', () => {
  const html = rendered(unfolded(formatMarkdown(withText('x'))));
  expect(html).toMatch(/Passed in part<\/h3>.*<strong>Not checked:<\/strong> x: x/s);
  expect(html).toContain('about 1 time in 8');
  expect(html).toContain('<code class="language-diff">-a: 1\n+a: x\n```\n</code>');
});

test.each([MARKUP, 'a\n# b\n\n- c', '``` <b>', '![a](b) <https://example.org> &lt;'])('%j stays text', (text) => {
  expect(tagsOf(rendered(formatMarkdown(withText(text))))).toEqual(tagsOf(rendered(formatMarkdown(withText('x')))));
});

test('a name is no mention, issue, emoji or table cell on GitHub', () => {
  const markdown = formatMarkdown(withText(MARKUP));
  const prose = rendered(markdown).replace(/<code.*?<\/code>/gs, '');
  expect(prose).toContain('onerror');
  expect(prose).not.toMatch(/@d|#1|:e:/);
  expect(markdown.match(/^\|.*/gm)!.map((row) => row.split('|').length)).toEqual([9, 9, 9]);
});

test("any report fits a comment's 65,536 characters, and keeps its worst finding", () => {
  const report = withText('é'.repeat(250));
  const [finding, suppressed] = report.findings;
  const many = <T>(item: T): T[] => Array(3000).fill(item);
  const worst = {
    ...finding,
    rule: 'pods-pending',
    harm: 'down-now',
    fix: { ...finding.fix!, diff: '+a: b\n'.repeat(9000) },
  };
  const markdown = formatMarkdown({
    ...report,
    findings: [...many(finding), ...many(suppressed), ...many({ ...finding, baseline: 'known' }), worst],
    fixed: many(finding),
    workloads: many(report.workloads[0]),
    notes: many(report.notes[0]),
    unchecked: many(0).map((_, index) => ({ what: 'x', reason: `${index}` })),
  });
  expect(Buffer.byteLength(markdown)).toBeLessThan(65_536);
  expect(unfolded(markdown)).toMatch(/`pods-pending`.*And \d+ more lines, which the JSON and HTML reports have/s);
});
