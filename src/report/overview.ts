// Whose the findings are, and what the formats without a table say of the workloads.
import { shownInWords } from './event';
import { harmOfLoss, lossInWords, worstLoss } from './losses';
import { objectivesInWords } from './misses';
import type { Report } from './model';
import { itemInWords, openingOf } from './opening';
import type { ReportedFinding } from './report';
import { plainRow, type Table, workloadTable } from './table';
import { activeFindings, exceptionLines, notesOf, uncheckedLines, verdictOf } from './verdict';
import { harmInWords } from './words';
import { idOfRow } from '../analysis/identity';
import type { Row } from '../analysis/row';
import { parseObjectId } from '../kubernetes/objects';
import { isError } from '../rules/rule';
import { countBy, groupBy } from '../support/collections';
import { counted } from '../support/words';

/** The findings that count, and the workloads, of one owner or else of one namespace. */
export interface Share {
  readonly name: string;
  readonly workloads: number;
  readonly errors: number;
  readonly warnings: number;

  /** The worst first. */
  readonly findings: readonly ReportedFinding[];
}

export function sharedBy({ ownerLabel }: Report): 'owner' | 'namespace' {
  return ownerLabel === undefined ? 'namespace' : 'owner';
}

export function shareOf(report: Report, item: ReportedFinding | Row): string {
  if (sharedBy(report) === 'owner') return item.owner ?? '(no owner)';
  return ('object' in item ? parseObjectId(item.object) : item).namespace ?? '(no namespace)';
}

/** In the order of their worst findings. */
export function sharesOf(report: Report): Share[] {
  const findings = groupBy(activeFindings(report), (finding) => shareOf(report, finding));
  const rows = countBy([...report.workloads, ...report.daemonSets], (row) => shareOf(report, row));
  return [...new Set([...findings.keys(), ...rows.keys()])].map((name) => {
    const own = findings.get(name) ?? [];
    const errors = own.filter(isError).length;
    return { name, workloads: rows.get(name) ?? 0, errors, warnings: own.length - errors, findings: own };
  });
}

/** It has no rows where all is in one namespace, and no owners were asked for. */
export function shareTable(report: Report): Table {
  const shares = sharesOf(report);
  const byOwner = sharedBy(report) === 'owner';
  const rows = (byOwner || shares.length > 1 ? shares : []).map(({ name, workloads, errors, warnings, findings }) => {
    const worst = findings.length > 0 ? (harmInWords(findings[0]) ?? findings[0].rule) : '-';
    return plainRow([name, workloads, errors, warnings, worst]);
  });
  return { headings: [byOwner ? 'Owner' : 'Namespace', 'Workloads', 'Errors', 'Warnings', 'Worst finding'], rows };
}

/** `payments: 1 error, 2 warnings`. */
export function shareInWords({ name, errors, warnings }: Share): string {
  return `${name}: ${counted(errors, 'error')}, ${counted(warnings, 'warning')}`;
}

/** For the formats that have no table: each workload's worst loss, its objectives and its members. */
function lossLines(report: Report): string[] {
  const lines: string[] = [];
  let unharmed = 0;
  for (const { workload: row } of workloadTable(report).rows) {
    const { members, objectives = [], group } = row;
    const loss = group === undefined ? worstLoss(row) : undefined;
    const parts = [
      members && `a group of ${members.join(', ')}`,
      loss && `at worst ${lossInWords(row, loss)}`,
      objectives.length > 0 && `objectives: ${objectivesInWords(row)}`,
    ].filter(Boolean);
    if (loss && parts.length === 1 && harmOfLoss(row, loss) === undefined) unharmed++;
    else if (parts.length > 0) lines.push(`${idOfRow(row)}: ${parts.join('; ')}.`);
  }
  const others = counted(unharmed, lines.length > 0 ? 'other workload' : 'workload');
  return unharmed > 0 ? [...lines, `${others} ${unharmed === 1 ? 'stays' : 'stay'} up through every loss.`] : lines;
}

/** For the formats that have no headings: what qualifies the verdict, and what is only to be known. */
export function plainLines(report: Report, mostExceptions?: number): { warnings: string[]; notes: string[] } {
  const verdict = verdictOf(report);
  const shown = report.event && shownInWords(report.event);
  const ofEvent = shown?.lines.map((line) => `${shown.title}: ${line}`) ?? [];
  return {
    warnings: [
      ...exceptionLines(report, mostExceptions).map((line) => `${verdict}. Exception: ${line}`),
      ...uncheckedLines(report).map((line) => `${verdict}. Not checked: ${line}`),
    ],
    notes: [...ofEvent, ...lossLines(report), ...notesOf(report)],
  };
}

/** For a log that has the findings from elsewhere: all else that a reader must know. */
export function remarksOn(report: Report): string[] {
  const { failedBy, toMend } = openingOf(report);
  const { warnings, notes } = plainLines(report);
  const shares = shareTable(report).rows.length > 0 ? sharesOf(report) : [];
  return [
    ...[failedBy, toMend].flatMap((list) => list?.items.map((item) => `${list.title}: ${itemInWords(item)}.`) ?? []),
    ...shares.map((share) => `By ${sharedBy(report)}, ${shareInWords(share)}.`),
    ...warnings,
    ...notes,
  ];
}
