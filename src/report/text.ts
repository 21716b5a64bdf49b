import { createColors } from 'picocolors';
import { capacityLines, capacityTable } from './capacity';
import { type Cause, causesOf, objectsInWords } from './causes';
import { shownInWords } from './event';
import type { Report } from './model';
import { itemInWords, type OpeningList, openingOf } from './opening';
import { sharedBy, shareInWords, sharesOf, shareTable } from './overview';
import type { ReportedFinding } from './report';
import { type Cell, plainRow, type Table, type Tone, workloadTable } from './table';
import { activeFindings, exceptionLines, notesOf, summary, toneOf, uncheckedLines, verdictOf } from './verdict';
import { placeOf, printable, remedyLabel } from './words';
import { isError } from '../rules/rule';
import { maxOf } from '../support/collections';
import { fileAndLine } from '../support/words';

type Colors = ReturnType<typeof createColors>;

/** A longer name gets a line of its own, and so does not push every row's results out of view. */
const MAX_NAME_WIDTH = 64;
const LINE_WIDTH = 118;
const MOST_PLACES = 4;

function painter(tone: Tone, colors: Colors): (text: string) => string {
  return { good: colors.green, weak: colors.yellow, bad: colors.red }[tone];
}

function table({ headings, rows }: Table, colors: Colors): string[] {
  if (rows.length === 0) return [];
  const titles = plainRow(headings.map((heading) => heading.toUpperCase()));
  const lines = [titles, ...rows].map(({ cells }) => cells);
  const widthOf = ({ text }: Cell, column: number): number => {
    const { length } = printable(text);
    return column === 0 && length > MAX_NAME_WIDTH ? 0 : length;
  };
  const widths = headings.map((_, column) => maxOf(lines, (cells) => widthOf(cells[column], column)));
  const paint = ({ text, tone }: Cell, column: number): string => {
    const padded = printable(text).padEnd(column === headings.length - 1 ? 0 : widths[column]);
    if (column === 0 && padded.length > widths[0]) return `${padded}\n${' '.repeat(widths[0])}`;
    return tone === undefined ? padded : painter(tone, colors)(padded);
  };
  const [head, ...body] = lines.map((cells) => cells.map(paint).join('  '));
  return [colors.bold(head), ...body];
}

function openingBlock({ title, items, rest }: OpeningList, colors: Colors): string[] {
  return [
    colors.bold(`${title}:`),
    ...items.map((item) => `  - ${printable(itemInWords(item))}`),
    ...(rest > 0 ? [`  - and ${rest} more`] : []),
  ];
}

/** The object, with what else tells it apart. */
function subjectOf({ object, source, group, baseline }: ReportedFinding): string {
  const marks = [group && `group ${group}`, source && `construct ${source.path}`, baseline].filter(Boolean).join(', ');
  return printable(marks ? `${object} (${marks})` : object);
}

function placeInWords(finding: ReportedFinding): string {
  return `${printable(fileAndLine(placeOf(finding)))}: `;
}

/** A few objects get a line each, with their places. Of many, the names fill the lines. */
function objectLines(findings: readonly ReportedFinding[], withPlaces: boolean): string[] {
  if (withPlaces) return findings.map((finding) => `    ${placeInWords(finding)}${subjectOf(finding)}`);
  const lines: string[] = [];
  for (const name of findings.map(({ object }) => printable(object))) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + name.length < LINE_WIDTH) lines[lines.length - 1] = `${last}, ${name}`;
    else lines.push(`    ${name}`);
  }
  return lines;
}

function causeLines({ findings, symptoms, remedy, props }: Cause, colors: Colors): string[] {
  const [first] = findings;
  const what = `${(isError(first) ? colors.red : colors.yellow)(first.severity)} ${colors.bold(first.rule)}`;
  const told =
    findings.length === 1
      ? [`${placeInWords(first)}${what} ${subjectOf(first)}`, `  ${printable(symptoms[0].message)}`]
      : [
          `${what} on ${printable(objectsInWords(findings))}${first.baseline ? ` (${first.baseline})` : ''}`,
          ...symptoms.flatMap((symptom) => [
            `  ${printable(symptom.message)}`,
            ...objectLines(symptom.findings, findings.length <= MOST_PLACES),
          ]),
        ];
  return [
    ...told,
    `  ${colors.cyan(`${remedyLabel(first)}:`)} ${printable(remedy)}`,
    ...(props ? [`  ${colors.cyan('As props:')}`, ...props.split('\n').map((line) => `    ${printable(line)}`)] : []),
  ];
}

/** Each owner reads only a part, so each gets a heading. Otherwise all are in one order. */
function findingBlocks(report: Report, colors: Colors): string[][] {
  const blocksOf = (findings: readonly ReportedFinding[]): string[][] =>
    causesOf(findings).map((cause) => causeLines(cause, colors));
  if (sharedBy(report) !== 'owner') return blocksOf(activeFindings(report));
  return sharesOf(report)
    .filter(({ findings }) => findings.length > 0)
    .flatMap((share) => [[colors.bold(`== ${printable(shareInWords(share))}`)], ...blocksOf(share.findings)]);
}

function capacityBlock(report: Report, colors: Colors): string[] {
  const [answer, ...rest] = capacityLines(report).map(printable);
  if (answer === undefined) return [];
  return [`${colors.bold('Capacity:')} ${answer}`, ...rest.map((line) => `  ${line}`)];
}

function shownBlock({ event }: Report, colors: Colors): string[] {
  if (event === undefined) return [];
  const { title, lines } = shownInWords(event);
  return [colors.bold(`${printable(title)}:`), ...lines.map((line) => `  ${printable(line)}`)];
}

/** The report for a terminal or a log. It ends with the verdict too, since a terminal shows the end. */
export function formatText(report: Report, colour = false): string {
  const colors = createColors(colour);
  const verdict = `${colors.bold(painter(toneOf(report), colors)(`${verdictOf(report)}:`))} ${summary(report)}`;
  const { failedBy, toMend } = openingOf(report);
  const blocks = [
    [
      verdict,
      ...(failedBy ? openingBlock(failedBy, colors) : []),
      ...exceptionLines(report).map((line) => `  ${colors.yellow('Exception:')} ${printable(line)}`),
      ...uncheckedLines(report).map((line) => `  ${colors.yellow('Not checked:')} ${printable(line)}`),
      ...(toMend ? openingBlock(toMend, colors) : []),
    ],
    shownBlock(report, colors),
    capacityBlock(report, colors),
    table(capacityTable(report), colors),
    ...findingBlocks(report, colors),
    (report.fixed ?? []).map(({ rule, object }) => `${colors.green('Fixed:')} ${printable(`${rule} ${object}`)}`),
    table(shareTable(report), colors),
    table(workloadTable(report), colors),
    notesOf(report).map((note) => `${colors.dim('Note:')} ${printable(note)}`),
    [verdict],
  ];
  return `${blocks
    .filter((block) => block.length > 0)
    .map((block) => block.join('\n'))
    .join('\n\n')}\n`;
}

/** One finding with its fix, as the report prints it. */
export function formatFinding(finding: ReportedFinding): string {
  return causeLines(causesOf([finding])[0], createColors(false)).join('\n');
}
