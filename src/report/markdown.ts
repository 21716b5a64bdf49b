import { Severity } from '../rules/finding';
import { sumOf } from '../support/collections';
import { counted } from '../support/words';
import type { AvailabilityReport, ReportedFinding } from './report';
import { workloadTable, worstRowsFirst } from './table';
import { activeFindings, notesOf, summary, uncheckedLines, verdictOf, worstFirst } from './verdict';
import { causeOf, placeOf, printable, remedyLabel } from './words';

/** GitHub refuses a comment of more than 65,536 characters. Each part has its share of that, in bytes. */
const BYTES = { unchecked: 6_000, open: 24_000, foldedFindings: 14_000, table: 9_000, list: 2_500 };
const OPEN_FINDINGS = 5;
const MAX_TEXT = 1_500;

/** As character references, these start no markup, link, mention or emoji. */
function escape(text: string): string {
  const cut = text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}…` : text;
  return printable(cut)
    .replace(/[&<>`*_[\]|~\\$!#]|:(?=[\w/+])|(?<=www)\./g, (char) => `&#${char.charCodeAt(0)};`)
    .replaceAll('@', '@&#8203;');
}

/** Nothing is markup inside a code span, but a backtick would end it and a bar its table cell. */
function code(text: string): string {
  return /[`|<>]/.test(text) || text.length > MAX_TEXT ? escape(text) : `\`${printable(text)}\``;
}

function codeBlock(language: string, text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}${language}\n${text.split('\n').map(printable).join('\n')}\n${fence}`;
}

/** As many of the items as fit, and then how many are left out. */
function fitting(items: readonly string[], bytes: number, separator = '\n'): string {
  let left = bytes;
  const shown = items.findIndex((item) => {
    left -= Buffer.byteLength(item) + separator.length;
    return left < 0;
  });
  if (shown < 0) return items.join(separator);
  return `${items.slice(0, shown).join(separator)}\n\nAnd ${items.length - shown} more, which the JSON and HTML reports have.`;
}

function folded(title: string, count: number, body: string): string[] {
  return count === 0 ? [] : [`<details><summary>${title}</summary>\n\n${body}\n\n</details>`];
}

function foldedList(title: string, items: readonly string[]): string[] {
  const bullets = items.map((item) => `- ${item}`);
  return folded(`${title} (${items.length})`, items.length, fitting(bullets, BYTES.list));
}

function findingBlock(finding: ReportedFinding): string {
  const { rule, severity, object, remedy, baseline, source, fix } = finding;
  const { file, line } = placeOf(finding);
  const heading = `${severity === Severity.ERROR ? 'Error' : 'Warning'}${baseline ? `, ${baseline}` : ''}`;
  const construct = source ? `, construct ${code(source.path)}` : '';
  return [
    `**${heading}: ${code(rule)} on ${code(object)}** (${code(`${file}:${line}`)}${construct})`,
    escape(causeOf(finding)),
    `**${remedyLabel(finding)}:** ${escape(remedy)}`,
    ...(fix?.props ? [codeBlock('ts', fix.props)] : []),
    ...(fix?.diff ? [codeBlock('diff', fix.diff)] : []),
  ].join('\n\n');
}

function oneLine({ rule, object, reason }: ReportedFinding): string {
  return `${code(rule)} on ${code(object)}${reason ? `: ${escape(reason)}` : ''}`;
}

function table(report: AvailabilityReport): string[] {
  const { headings, rows } = worstRowsFirst(workloadTable(report));
  const line = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
  const body = rows.map(({ cells: [name, ...results] }) =>
    line([
      code(name.text),
      ...results.map(({ text, tone }) => (tone === 'bad' ? `**${escape(text)}**` : escape(text))),
    ]),
  );
  const head = `${line(headings)}\n${line(headings.map(() => '---'))}`;
  return folded(counted(rows.length, 'workload'), rows.length, `${head}\n${fitting(body, BYTES.table)}`);
}

/** The report for a pull request's comment or a job's summary: the verdict and the worst findings, and the rest folded. */
export function formatMarkdown(report: AvailabilityReport): string {
  const { findings, fixed = [] } = report;
  const active = activeFindings(report);
  const errors = sumOf(active, ({ severity }) => Number(severity === Severity.ERROR));
  const open = active.slice(0, Math.min(OPEN_FINDINGS, errors || active.length));
  const rest = active.slice(open.length);
  const known = worstFirst(findings.filter(({ baseline, suppressed }) => baseline === 'known' && !suppressed));
  const parts = [
    `### Availability check: ${verdictOf(report)}`,
    escape(summary(report)),
    fitting(
      uncheckedLines(report).map((line) => `- **Not checked:** ${escape(line)}`),
      BYTES.unchecked,
    ),
    fitting(open.map(findingBlock), BYTES.open, '\n\n'),
    ...folded(
      counted(rest.length, 'more finding'),
      rest.length,
      fitting(rest.map(findingBlock), BYTES.foldedFindings, '\n\n'),
    ),
    ...foldedList('Fixed', fixed.map(oneLine)),
    ...foldedList('Known from the baseline', known.map(oneLine)),
    ...foldedList('Suppressed', findings.filter(({ suppressed }) => suppressed).map(oneLine)),
    ...table(report),
    ...foldedList('Notes', notesOf(report).map(escape)),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
