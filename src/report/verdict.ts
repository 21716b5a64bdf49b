// What every format says first: whether the check passed, and what counts.
import type { AvailabilityReport, ReportedFinding, UnusedSuppression } from './report';
import { idOf, shareMissing, type Tone } from './table';
import { Severity } from '../rules/finding';
import { groupBy } from '../support/collections';
import { counted } from '../support/words';

/** Whether a finding can fail the check: nothing suppresses it, and no baseline knows it. */
export function counts({ suppressed, baseline }: ReportedFinding): boolean {
  return !suppressed && baseline !== 'known';
}

/** Within a severity, an outage that is certain comes before one that needs a drain, a rollout or a lost zone. */
const WORST_RULES = [
  'pods-refused',
  'pods-pending',
  'api-removed',
  'quorum-lost',
  'single-node',
  'drain-blocked',
  'rollout-stuck',
];

function rankOf({ severity, rule }: ReportedFinding): number {
  const place = WORST_RULES.includes(rule) ? WORST_RULES.indexOf(rule) : WORST_RULES.length;
  return (severity === Severity.ERROR ? 0 : 100) + place;
}

/** By severity, then rule, then the share of its workload that does not run, then odds. */
function worstFirst(report: AvailabilityReport, wanted: (finding: ReportedFinding) => boolean): ReportedFinding[] {
  const shares = new Map(report.workloads.map((row) => [idOf(row), shareMissing(row)]));
  const shareOf = ({ object }: ReportedFinding): number => shares.get(object) ?? 0;
  return report.findings
    .filter(wanted)
    .sort((a, b) => rankOf(a) - rankOf(b) || shareOf(b) - shareOf(a) || (b.odds ?? 1) - (a.odds ?? 1));
}

/** The findings that count, the worst first. */
export function activeFindings(report: AvailabilityReport): ReportedFinding[] {
  return worstFirst(report, counts);
}

/** The findings that the baseline has too, the worst first. */
export function knownFindings(report: AvailabilityReport): ReportedFinding[] {
  return worstFirst(report, ({ baseline, suppressed }) => baseline === 'known' && !suppressed);
}

export function suppressedFindings(report: AvailabilityReport): ReportedFinding[] {
  return worstFirst(report, ({ suppressed }) => suppressed === true);
}

export type Verdict = 'Passed' | 'Passed in part' | 'Failed';

export function verdictOf({ passed, unchecked = [] }: AvailabilityReport): Verdict {
  if (!passed) return 'Failed';
  return unchecked.length > 0 ? 'Passed in part' : 'Passed';
}

/** A pass looks good only when all was checked, and no error was let through. */
export function toneOf(report: AvailabilityReport): Tone {
  if (!report.passed) return 'bad';
  const hasError = report.findings.some((finding) => counts(finding) && finding.severity === Severity.ERROR);
  return hasError || verdictOf(report) !== 'Passed' ? 'weak' : 'good';
}

export function thresholdOf({ failOn = 'error' }: AvailabilityReport): string {
  const fails = { never: 'no finding', warning: 'a warning' }[failOn] ?? 'only an error';
  return `With --fail-on ${failOn}, ${fails} fails the check.`;
}

/** `1 error, 2 warnings in 3 workloads on 6 nodes (Kubernetes 1.34).`, and what makes that pass or fail. */
export function summary(report: AvailabilityReport): string {
  const { findings, workloads, daemonSets = [], nodes = [], unchecked = [], fixed } = report;
  const active = findings.filter(counts);
  const errors = active.filter(({ severity }) => severity === Severity.ERROR).length;
  const suppressed = findings.filter((finding) => finding.suppressed).length;
  const parts = [counted(errors, 'error'), counted(active.length - errors, 'warning')];
  if (suppressed > 0) parts.push(`${suppressed} suppressed`);
  if (fixed !== undefined) parts.push(`${findings.length - active.length - suppressed} known`, `${fixed.length} fixed`);
  const cluster = report.drilled ? ` on ${counted(nodes.length, 'node')}` : '';
  const version = report.kubernetesVersion === undefined ? '' : ` (Kubernetes ${report.kubernetesVersion})`;
  const sentences = [
    `${parts.join(', ')} in ${counted(workloads.length + daemonSets.length, 'workload')}${cluster}${version}.`,
  ];
  const findingFails = report.failOn !== 'never' && (report.failOn === 'warning' ? active.length : errors) > 0;
  if (report.failOn === 'never' || (findingFails && errors === 0)) sentences.push(thresholdOf(report));
  if (!report.passed && !findingFails && unchecked.length > 0) {
    sentences.push('With --require-complete, all must be checked.');
  }
  return sentences.join(' ');
}

const NAMES_PER_REASON = 5;

/** What was not checked: a line for each reason, with what it applies to. */
export function uncheckedLines({ unchecked = [] }: AvailabilityReport, mostNames = NAMES_PER_REASON): string[] {
  return [...groupBy(unchecked, ({ reason }) => reason)].map(([reason, entries]) => {
    const names = entries.slice(0, mostNames).map(({ what }) => what);
    const more = entries.length > names.length ? ` and ${entries.length - names.length} more` : '';
    return `${names.join(', ')}${more}: ${reason}`;
  });
}

function describeUnused({ rule, object, file, line }: UnusedSuppression): string {
  return `${file === undefined ? '' : `${file}:${line}: `}unused suppression: ${rule} on ${object} matches no finding.`;
}

const DRILL_NAMES: Readonly<Record<string, string>> = {
  deploy: 'to deploy',
  rollout: 'in a rollout',
  drain: 'in the drain',
  zoneLoss: "after a zone's loss",
  maximum: "at an autoscaler's maximum",
};

/** What every format prints after the findings. */
export function notesOf({ unusedSuppressions, notes, nodesAdded = {} }: AvailabilityReport): string[] {
  const added = Object.entries(nodesAdded)
    .filter(([, count]) => count > 0)
    .map(([drill, count]) => `${counted(count, 'node')} ${DRILL_NAMES[drill] ?? drill}`);
  const ofPools = added.length > 0 ? [`Pools had to add up to ${added.join(', ')}.`] : [];
  return [...unusedSuppressions.map(describeUnused), ...ofPools, ...notes];
}
