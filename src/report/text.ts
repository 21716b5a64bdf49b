import { createColors } from 'picocolors';
import { activeFindings, type Cell, notesOf, type CheckResult, summary, workloadTable } from './summary';
import { Severity } from '../rules/finding';

type Colors = ReturnType<typeof createColors>;

/** Names come from files, and must not steer the terminal or start a line of their own. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function table(outcome: CheckResult, colors: Colors): string[] {
  const { headings, rows } = workloadTable(outcome);
  if (rows.length === 0) return [];
  const paints = { good: colors.green, weak: colors.yellow, bad: colors.red };
  const widths = headings.map((heading, column) =>
    rows.reduce((width, row) => Math.max(width, printable(row[column].text).length), heading.length),
  );
  const line = (cells: readonly Cell[]): string =>
    cells
      .map(({ text, tone }, column) => {
        const padded = printable(text).padEnd(column === cells.length - 1 ? 0 : widths[column]);
        return tone === undefined ? padded : paints[tone](padded);
      })
      .join('  ');
  return [colors.bold(line(headings.map((heading) => ({ text: heading.toUpperCase() })))), ...rows.map(line)];
}

/** The report for a terminal or a log. */
export function formatText(outcome: CheckResult, colour = false): string {
  const { report } = outcome;
  const colors = createColors(colour);
  const findings = activeFindings(report).map(({ rule, severity, object, file, line, message, remedy }) => [
    `${printable(file)}:${line}: ${(severity === Severity.ERROR ? colors.red : colors.yellow)(severity)} ${colors.bold(rule)} ${printable(object)}`,
    `  ${printable(message)}`,
    `  ${colors.cyan('Fix:')} ${printable(remedy)}`,
  ]);
  const notes = notesOf(report).map((note) => `${colors.dim('Note:')} ${printable(note)}`);
  const verdict = colors.bold(report.passed ? colors.green('Passed:') : colors.red('Failed:'));
  const blocks = [table(outcome, colors), ...findings, notes, [`${verdict} ${summary(outcome)}`]];
  return `${blocks
    .filter((block) => block.length > 0)
    .map((block) => block.join('\n'))
    .join('\n\n')}\n`;
}
