// The last projection of a report: the plain data of the JSON format.
import { objectivesIn } from './losses';
import type { Report, ShownEvent } from './model';
import type { AvailabilityReport, ShownLoss } from './report';
import { idOfRow } from '../analysis/identity';
import { lossResultOf, type Row } from '../analysis/row';
import type { WorkloadResult } from '../rules/finding';

function shownResults({ touched }: ShownEvent): ShownLoss[] {
  return touched.map(({ row, outcome }) => {
    const objectives = objectivesIn(row, outcome);
    return { id: idOfRow(row), ...lossResultOf(outcome), ...(objectives.length > 0 && { objectives }) };
  });
}

function resultOf({ outcomes, isPlaceholder, ...result }: Row): WorkloadResult {
  return result;
}

/** The report as the JSON format has it, and as programs get it. */
export function publicReport({ analysis, event, ...report }: Report): AvailabilityReport {
  return {
    ...report,
    workloads: report.workloads.map(resultOf),
    groups: report.groups.map(resultOf),
    ...(event && { shown: shownResults(event) }),
  };
}
