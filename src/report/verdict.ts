// What every format says first: whether the check passed, and what counts.
import { worstFirst } from './harm';
import { START_COMES_ON_TOP } from './losses';
import type { Report } from './model';
import type { ExceptedError, ReportedFinding, UnusedSuppression } from './report';
import { rowsOf, type Tone } from './table';
import { drillOfLoss } from '../inventory/losses';
import { isError } from '../rules/rule';
import { groupBy, inOrderOf } from '../support/collections';
import { counted, fileAndLine } from '../support/words';

/** Whether a finding can fail the check: nothing suppresses it, and no baseline knows it. */
export function counts({ suppressed, baseline }: ReportedFinding): boolean {
  return !suppressed && baseline !== 'known';
}

/** Whether a finding's severity is at or above `--fail-on`. */
export function failsCheck({ failOn = 'error' }: Partial<Pick<Report, 'failOn'>>, finding: ReportedFinding): boolean {
  return failOn === 'warning' || (failOn === 'error' && isError(finding));
}

/** The findings that count: those that fail the check, and then the others, each the worst first. */
export function activeFindings(report: Report): ReportedFinding[] {
  return inOrderOf(worstFirst(report, counts), (finding) => [failsCheck(report, finding) ? 0 : 1]);
}

/** The findings that the baseline has too, the worst first. */
export function knownFindings(report: Report): ReportedFinding[] {
  return worstFirst(report, ({ baseline, suppressed }) => baseline === 'known' && !suppressed);
}

export function suppressedFindings(report: Report): ReportedFinding[] {
  return worstFirst(report, ({ suppressed }) => suppressed);
}

type Verdict = 'Passed' | 'Passed in part' | 'Passed with exceptions' | 'Failed';

export function verdictOf({ passed, unchecked, exceptions }: Report): Verdict {
  if (!passed) return 'Failed';
  if (exceptions.length > 0) return 'Passed with exceptions';
  return unchecked.length > 0 ? 'Passed in part' : 'Passed';
}

/** A pass looks good only when all was checked, and no error was let through. */
export function toneOf(report: Report): Tone {
  if (!report.passed) return 'bad';
  const hasError = report.findings.some((finding) => counts(finding) && isError(finding));
  return hasError || verdictOf(report) !== 'Passed' ? 'weak' : 'good';
}

export function thresholdOf({ failOn }: Report): string {
  const fails = { never: 'no finding', warning: 'a warning' }[failOn] ?? 'only an error';
  return `With --fail-on ${failOn}, ${fails} fails the check.`;
}

/** `1 error, 2 warnings in 3 workloads on 6 nodes (Kubernetes 1.34).`, and what makes that pass or fail. */
export function summary(report: Report): string {
  const { findings, workloads, daemonSets, nodes, unchecked, fixed } = report;
  const active = findings.filter(counts);
  const errors = active.filter(isError).length;
  const suppressed = findings.filter((finding) => finding.suppressed).length;
  const parts = [counted(errors, 'error'), counted(active.length - errors, 'warning')];
  if (suppressed > 0) parts.push(`${suppressed} suppressed`);
  if (fixed !== undefined) parts.push(`${findings.length - active.length - suppressed} known`, `${fixed.length} fixed`);
  const cluster = report.drilled ? ` on ${counted(nodes.length, 'node')}` : '';
  const version = report.kubernetesVersion === undefined ? '' : ` (Kubernetes ${report.kubernetesVersion})`;
  const sentences = [
    `${parts.join(', ')} in ${counted(workloads.length + daemonSets.length, 'workload')}${cluster}${version}.`,
  ];
  const findingFails = active.some((finding) => failsCheck(report, finding));
  if (report.failOn === 'never' || (findingFails && errors === 0)) sentences.push(thresholdOf(report));
  if (!report.passed && !findingFails && unchecked.length > 0) {
    sentences.push('With --require-complete, all must be checked.');
  }
  return sentences.join(' ');
}

const NAMES_PER_REASON = 5;

/** What was not checked: a line for each reason, with what it applies to. */
export function uncheckedLines({ unchecked }: Report, mostNames = NAMES_PER_REASON): string[] {
  return [...groupBy(unchecked, ({ reason }) => reason)].map(([reason, entries]) => {
    const names = entries.slice(0, mostNames).map(({ what }) => what);
    const more = entries.length > names.length ? ` and ${entries.length - names.length} more` : '';
    return `${names.join(', ')}${more}: ${reason}`;
  });
}

const EXCUSES: Readonly<Record<string, string>> = {
  suppressed: 'is suppressed',
  exempt: 'is excused by an exemption',
  known: 'is known from before',
  lowered: 'is lowered to a warning',
  off: 'is switched off',
};
const MOST_EXCEPTIONS = 10;

function describeException({ rule, object, message, excuse, reason }: ExceptedError): string {
  return `${rule} on ${object} ${EXCUSES[excuse]}${reason === undefined ? '' : ` (${reason})`}: ${message}`;
}

/** The errors that a pass lets through. Beside a failure, only those that the summary does not count. */
export function exceptionLines({ passed, exceptions }: Report, most = MOST_EXCEPTIONS): string[] {
  const told = exceptions.filter(({ excuse }) => passed || excuse === 'off');
  const lines = told.slice(0, most).map(describeException);
  return told.length > most ? [...lines, `${told.length - most} more, which the JSON and HTML reports have.`] : lines;
}

function describeUnused({ rule, object, file, line }: UnusedSuppression): string {
  return `${file === undefined ? '' : `${fileAndLine({ file, line })}: `}unused suppression: ${rule} on ${object} matches no finding.`;
}

const DRILL_NAMES: Readonly<Record<string, string>> = {
  deploy: 'to deploy',
  rollout: 'in a rollout',
  drain: 'in the drain',
  zoneLoss: "after a zone's loss",
  nodeLoss: "after a node's loss",
  spotLoss: 'after the loss of the spot nodes',
  maximum: "at an autoscaler's maximum",
};

/** What every format prints after the findings. */
export function notesOf(report: Report): string[] {
  const { unusedSuppressions, notes, analysis, nodesAdded = {} } = report;
  const afterLosses = new Map(
    analysis.context.losses.map(({ name }) => [drillOfLoss(name), `after the loss of ${name}`]),
  );
  const added = Object.entries(nodesAdded)
    .filter(([, count]) => count > 0)
    .map(([drill, count]) => `${counted(count, 'node')} ${DRILL_NAMES[drill] ?? afterLosses.get(drill)}`);
  const ofPools = added.length > 0 ? [`Pools added at most ${added.join(', ')}.`] : [];
  const hasTimes = rowsOf(report).some(
    ({ outcomes, objectives = [] }) =>
      outcomes?.worst.some(({ outageSeconds }) => outageSeconds > 0 && outageSeconds < Infinity) ||
      objectives.some((each) => each.recoverWithinSeconds),
  );
  return [...unusedSuppressions.map(describeUnused), ...(hasTimes ? [START_COMES_ON_TOP] : []), ...ofPools, ...notes];
}
