// How much harm a finding tells of, and the order that follows from it.
import {
  goesDown,
  type Harm,
  harmOfLoss,
  isDownNow,
  isOutage,
  lossInWords,
  podsNeeded,
  RANK_OF_MISS_WITHOUT_OUTAGE,
  rankOf,
  worstLoss,
} from './losses';
import type { Report } from './model';
import type { ReportedFinding } from './report';
import { rowsOf, shareMissing } from './table';
import { groupIdOf, idOfRow } from '../analysis/identity';
import type { Row } from '../analysis/row';
import { ruleWithId } from '../rules/checks';
import { Severity } from '../rules/finding';
import { isError } from '../rules/rule';
import { inOrderOf } from '../support/collections';

interface Impact {
  readonly harm?: Harm;
  readonly impact?: string;

  /** The loss that it tells of takes the workload down. */
  readonly isDown?: boolean;
}

/** Finds the rows that a finding bears on. For a finding on a group, that is the group's. */
export function rowFinder(report: Report): (finding: ReportedFinding) => Row[] {
  const rows = new Map(rowsOf(report).map((row) => [idOfRow(row), row]));
  return (finding) => {
    const group = rows.get(groupIdOf(finding) ?? '');
    return group ? [group] : (finding.workloads ?? [finding.object]).flatMap((id) => rows.get(id) ?? []);
  };
}

/** What no drill found is so already: no pod is ever made, or the dump shows too few. */
function ofMissingPods({ severity, missingPods, odds }: ReportedFinding, row: Row | undefined): Impact {
  if (row !== undefined && isDownNow(row)) return { harm: 'down-now' };
  if (odds !== undefined) return missingPods ? { harm: 'short-of-pods' } : {};
  const isDown =
    row?.running === undefined && missingPods === undefined
      ? severity === Severity.ERROR
      : row !== undefined && row.replicas - (missingPods ?? 0) < podsNeeded(row);
  return { harm: isDown ? 'down-now' : 'short-of-pods' };
}

function ofLoss(row: Row | undefined, name?: string): Impact {
  const loss = row && worstLoss(row, name);
  const harm = loss && harmOfLoss(row, loss);
  return harm === undefined ? {} : { harm, impact: lossInWords(row!, loss!), isDown: isOutage(row!, loss!) };
}

function impactOn(finding: ReportedFinding, row: Row | undefined): Impact {
  switch (ruleWithId(finding.rule)?.impact) {
    case 'outage':
      return { harm: 'down-now' };
    case 'missing-pods':
      return ofMissingPods(finding, row);
    case 'objective':
      return { ...ofLoss(row, finding.loss), harm: 'objective-missed' };
    case 'loss':
      return ofLoss(row, finding.loss);
    default:
      return {};
  }
}

/** Finds the worst that a finding means for any of its rows. A member's group can serve without it. */
export function impactFinder(report: Report): (finding: ReportedFinding) => Impact {
  const rowsOfFinding = rowFinder(report);
  const groups = new Map(report.groups.map((group) => [idOfRow(group), group]));
  return (finding) => {
    const units = rowsOfFinding(finding).map((row) => groups.get(groupIdOf(row) ?? '') ?? row);
    const impacts = (units.length > 0 ? units : [undefined]).map((unit) => impactOn(finding, unit));
    return impacts.sort((a, b) => rankOf(a.harm) - rankOf(b.harm))[0];
  };
}

export function isMissWithoutOutage({ harm, loss }: ReportedFinding, row: Row | undefined): boolean {
  return harm === 'objective-missed' && row?.outcomes !== undefined && !goesDown(row, loss);
}

/** By harm, then dependents, then severity, then those behind a Service, then the share of pods that do not run, then odds. */
export function worstFirst(report: Report, isWanted: (finding: ReportedFinding) => unknown): ReportedFinding[] {
  const rowsOfFinding = rowFinder(report);
  return inOrderOf(report.findings.filter(isWanted), (finding) => {
    const rows = rowsOfFinding(finding);
    return [
      isMissWithoutOutage(finding, rows[0]) ? RANK_OF_MISS_WITHOUT_OUTAGE : rankOf(finding.harm),
      -(finding.dependents?.length ?? 0),
      isError(finding) ? 0 : 1,
      rows.some(({ services }) => services !== undefined) ? 0 : 1,
      rows.length > 0 ? -shareMissing(rows[0]) : 0,
      -(finding.odds ?? 1),
    ];
  });
}
