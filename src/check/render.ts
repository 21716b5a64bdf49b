import { ReportFormat } from './options';
import type * as Html from '../report/html';
import type * as Sarif from '../report/sarif';
import type { CheckResult } from '../report/summary';
import { formatText } from '../report/text';

/** The report as it should be written to `stream`: in colour only on a terminal that has it, and not under NO_COLOR. */
export function render(
  outcome: CheckResult,
  format: ReportFormat | undefined,
  stream: { readonly isTTY?: boolean },
): string {
  switch (format) {
    case ReportFormat.JSON:
      return `${JSON.stringify(outcome.report, undefined, 2)}\n`;
    /* eslint-disable @typescript-eslint/no-require-imports -- loading node:crypto would slow every run */
    case ReportFormat.SARIF:
      return (require('../report/sarif') as typeof Sarif).formatSarif(outcome);
    case ReportFormat.HTML:
      return (require('../report/html') as typeof Html).formatHtml(outcome);
    /* eslint-enable @typescript-eslint/no-require-imports */
    default:
      return formatText(outcome, stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb');
  }
}
