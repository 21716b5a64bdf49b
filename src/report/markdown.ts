import { capacityLines, capacityTable } from './capacity';
import { type Cause, causesOf, leading, objectsInWords, type Symptom } from './causes';
import { shownInWords } from './event';
import type { Report } from './model';
import { type OpeningList, openingOf } from './opening';
import { sharedBy, shareInWords, sharesOf, shareTable } from './overview';
import type { ReportedFinding } from './report';
import { type Table, workloadTable } from './table';
import {
  activeFindings,
  exceptionLines,
  knownFindings,
  notesOf,
  summary,
  suppressedFindings,
  uncheckedLines,
  verdictOf,
} from './verdict';
import { marksOf, placeOf, printable, remedyLabel } from './words';
import { isError } from '../rules/rule';
import { maxOf, sumOf } from '../support/collections';
import { counted, fileAndLine, listed } from '../support/words';

/** GitHub refuses a comment of more than 65,536 characters. Each part has its share of that, in bytes. */
const BYTES = {
  opening: 2_000,
  unchecked: 3_500,
  open: 19_000,
  symptoms: 6_000,
  foldedFindings: 10_000,
  table: 7_000,
  list: 2_200,
};
const OPEN_CAUSES = 5;
const MAX_TEXT = 1_500;
const ELSEWHERE = 'which the JSON and HTML reports have.';

/** A fix may be long, and must leave room for the findings after it. */
const MAX_CODE = 4_000;

/**
 * As character references, these start no markup or link. GitHub looks for mentions, issues and emoji in the rendered
 * text, where only a space of no width stops it.
 */
function escape(text: string): string {
  const cut = text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}…` : text;
  return printable(cut)
    .replace(/@|#(?=\d)|:(?=[\w+-]+:)/g, '$&\u200b')
    .replace(/[&<>`*_[\]|~\\$!#\u200b]|:(?=\/)|(?<=www)\./g, (char) => `&#${char.charCodeAt(0)};`);
}

/** Nothing is markup inside a code span, but a backtick would end it and a bar its table cell. */
function code(text: string): string {
  return /[`|<>]/.test(text) || text.length > MAX_TEXT ? escape(text) : `\`${printable(text)}\``;
}

function codeBlock(language: string, text: string): string {
  const longestRun = maxOf(text.match(/`+/g) ?? [], (run) => run.length);
  const fence = '`'.repeat(Math.max(3, longestRun + 1));
  const lines = text.trimEnd().split('\n').map(printable);
  const shown = countFitting(lines, MAX_CODE, '\n');
  const rest = shown < lines.length ? `\n\nAnd ${counted(lines.length - shown, 'more line')}, ${ELSEWHERE}` : '';
  return `${fence}${language}\n${lines.slice(0, shown).join('\n')}\n${fence}${rest}`;
}

function countFitting(items: readonly string[], bytes: number, separator: string): number {
  let left = bytes;
  const firstOut = items.findIndex((item) => {
    left -= Buffer.byteLength(item) + separator.length;
    return left < 0;
  });
  return firstOut < 0 ? items.length : firstOut;
}

/** As many of the items as fit, and then how many are left out. */
function fitting(items: readonly string[], bytes: number, separator = '\n'): string {
  const shown = countFitting(items, bytes, separator);
  const rest = shown < items.length ? `\n\nAnd ${items.length - shown} more, ${ELSEWHERE}` : '';
  return items.slice(0, shown).join(separator) + rest;
}

function folded(title: string, body: string): string {
  return body && `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;
}

function bullets(items: readonly string[], bytes = BYTES.list): string {
  const lines = items.map((item) => `- ${item}`);
  return fitting(lines, bytes);
}

function foldedList(title: string, items: readonly string[]): string {
  return folded(`${title} (${items.length})`, bullets(items));
}

function placeAndMarks(finding: ReportedFinding): string {
  const marks = marksOf(finding).map(([label, value]) => `, ${label} ${code(value)}`);
  return `(${code(fileAndLine(placeOf(finding)))}${marks.join('')})`;
}

function symptomBlock({ message, findings }: Symptom): string {
  const objects = findings.map((finding) => `${code(finding.object)} ${placeAndMarks(finding)}`);
  return `${escape(message)}\n\n${bullets(objects)}`;
}

function causeBlock({ findings, symptoms, remedy, props }: Cause): string {
  const [first] = findings;
  const { rule, object, baseline, fix } = first;
  const heading = `${isError(first) ? 'Error' : 'Warning'}${baseline ? `, ${baseline}` : ''}: ${code(rule)} on`;
  const told =
    findings.length === 1
      ? [`**${heading} ${code(object)}** ${placeAndMarks(first)}`, escape(symptoms[0].message)]
      : [
          `**${heading} ${escape(objectsInWords(findings))}**`,
          fitting(symptoms.map(symptomBlock), BYTES.symptoms, '\n\n'),
        ];
  return [
    ...told,
    `**${remedyLabel(first)}:** ${escape(remedy)}`,
    ...(props ? [codeBlock('ts', props)] : []),
    ...(fix?.diff && findings.length > 1 ? ['For the first of them:'] : []),
    ...(fix?.diff ? [codeBlock('diff', fix.diff)] : []),
  ].join('\n\n');
}

function oneLine({ rule, object, reason }: ReportedFinding): string {
  return `${code(rule)} on ${code(object)}${reason ? `: ${escape(reason)}` : ''}`;
}

function table({ headings, rows }: Table, bytes: number): string {
  if (rows.length === 0) return '';
  const line = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
  const body = rows.map(({ cells: [name, ...results] }) =>
    line([
      code(name.text),
      ...results.map(({ text, tone }) => (tone === 'bad' ? `**${escape(text)}**` : escape(text))),
    ]),
  );
  const head = `${line(headings)}\n${line(headings.map(() => '---'))}`;
  return `${head}\n${fitting(body, bytes)}`;
}

function caveats(label: string, lines: readonly string[]): string {
  const items = lines.map((line) => `**${label}:** ${escape(line)}`);
  return bullets(items, BYTES.unchecked);
}

function openingBlock(list: OpeningList | undefined): string[] {
  if (list === undefined) return [];
  const lines = list.items.map(({ objects, why }) => `${listed(objects.map(code))}: ${escape(why)}`);
  return [`**${list.title}:**`, bullets(list.rest > 0 ? [...lines, `and ${list.rest} more`] : lines, BYTES.opening)];
}

function capacityBlock(report: Report): string[] {
  const [answer, ...rest] = capacityLines(report).map(escape);
  if (answer === undefined) return [];
  const lines = [`**Capacity:** ${answer}`, ...rest.map((line) => `- ${line}`)];
  return [fitting(lines, BYTES.list), table(capacityTable(report), BYTES.opening)];
}

function shownBlock({ event }: Report): string[] {
  if (event === undefined) return [];
  const { title, lines } = shownInWords(event);
  return [`**${escape(title)}:**`, bullets(lines.map(escape))];
}

/** The findings that are folded, under a heading for each owner where there are owners. */
function foldedBlocks(report: Report, rest: readonly Cause[]): string[] {
  if (sharedBy(report) !== 'owner') return rest.map(causeBlock);
  const isFolded = new Set(rest.flatMap(({ findings }) => findings));
  return sharesOf(report).flatMap((share) =>
    causesOf(share.findings.filter((finding) => isFolded.has(finding))).map(
      (cause, index) => `${index === 0 ? `#### ${escape(shareInWords(share))}\n\n` : ''}${causeBlock(cause)}`,
    ),
  );
}

/** The report for a pull request's comment or a job's summary: the verdict and the worst findings, and the rest folded. */
export function formatMarkdown(report: Report): string {
  const { fixed = [] } = report;
  const active = activeFindings(report);
  const causes = causesOf(active);
  const open = leading(causes, OPEN_CAUSES, active.some(isError) ? 0 : OPEN_CAUSES);
  const rest = causes.filter((cause) => !open.includes(cause));
  const moreFindings = sumOf(rest, ({ findings }) => findings.length);
  const { failedBy, toMend } = openingOf(report);
  const workloads = workloadTable(report);
  const parts = [
    `### Availability check: ${verdictOf(report)}`,
    escape(summary(report)),
    ...openingBlock(failedBy),
    caveats('Exception', exceptionLines(report)),
    caveats('Not checked', uncheckedLines(report)),
    ...openingBlock(toMend),
    ...shownBlock(report),
    ...capacityBlock(report),
    fitting(open.map(causeBlock), BYTES.open, '\n\n'),
    table(shareTable(report), BYTES.list),
    folded(counted(moreFindings, 'more finding'), fitting(foldedBlocks(report, rest), BYTES.foldedFindings, '\n\n')),
    foldedList('Fixed', fixed.map(oneLine)),
    foldedList('Known from the baseline', knownFindings(report).map(oneLine)),
    foldedList('Suppressed', suppressedFindings(report).map(oneLine)),
    folded(counted(workloads.rows.length, 'workload'), table(workloads, BYTES.table)),
    foldedList('Notes', notesOf(report).map(escape)),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
