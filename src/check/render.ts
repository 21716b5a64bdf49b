import { ReportFormat } from './options';
import { formatHtml } from '../report/html';
import type { Outcome } from '../report/outcome';
import { formatSarif } from '../report/sarif';
import { formatText } from '../report/text';

/** The report as it should be written to `stream`: in colour only on a terminal that has it, and not under NO_COLOR. */
export function render(outcome: Outcome, format: ReportFormat | undefined, stream: { readonly isTTY?: boolean }): string {
  switch (format) {
    case ReportFormat.JSON: return `${JSON.stringify(outcome.report, undefined, 2)}\n`;
    case ReportFormat.SARIF: return formatSarif(outcome);
    case ReportFormat.HTML: return formatHtml(outcome);
    default: return formatText(outcome, stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb');
  }
}
