import type { AvailabilityReport, ReportedFinding, UnusedSuppression } from './report';
import type { Analysis } from '../analysis/result';
import { Severity, type WorkloadResult } from '../rules/finding';
import { counted } from '../support/words';

export interface RuleDescription {
  readonly id: string;
  readonly severity: Severity;
  readonly summary: string;
}

/** All that a format may show. */
export interface CheckResult {
  readonly report: AvailabilityReport;
  readonly analysis: Analysis;
  readonly rules: readonly RuleDescription[];

  /** The findings that an annotation on their object suppresses, rather than an ignore entry. */
  readonly annotated: ReadonlySet<ReportedFinding>;
  readonly toolVersion: string;
}

/** The findings that count, errors first. */
export function activeFindings({ findings }: AvailabilityReport): ReportedFinding[] {
  return [Severity.ERROR, Severity.WARNING].flatMap((severity) =>
    findings.filter((finding) => !finding.suppressed && finding.severity === severity),
  );
}

export function summary({ report, analysis }: CheckResult): string {
  const active = activeFindings(report);
  const errors = active.filter(({ severity }) => severity === Severity.ERROR).length;
  const suppressed = report.findings.length - active.length;
  const counts = [
    counted(errors, 'error'),
    counted(active.length - errors, 'warning'),
    ...(suppressed > 0 ? [`${suppressed} suppressed`] : []),
  ];
  const cluster = report.drilled ? ` on ${counted(analysis.nodes.length, 'node')}` : '';
  const version = report.kubernetesVersion === undefined ? '' : ` (Kubernetes ${report.kubernetesVersion})`;
  return `${counts.join(', ')} in ${counted(report.workloads.length, 'workload')}${cluster}${version}.`;
}

function describeUnused({ rule, object, file, line }: UnusedSuppression): string {
  return `${file === undefined ? '' : `${file}:${line}: `}unused suppression: ${rule} on ${object} matches no finding.`;
}

/** What every format prints after the findings. */
export function notesOf({ unusedSuppressions, notes }: AvailabilityReport): string[] {
  return [...unusedSuppressions.map(describeUnused), ...notes];
}

/** One verdict on a workload, and how it should look. */
export interface Cell {
  readonly text: string;
  readonly tone?: 'good' | 'weak' | 'bad';
}

const MAX_ZONES_SHOWN = 8;
const NOT_RUN: Cell = { text: '-' };

function podsByZone({ placement = {} }: WorkloadResult, zoneOf: ReadonlyMap<string, string | undefined>): Cell {
  const counts = new Map<string, number>();
  for (const [node, pods] of Object.entries(placement)) {
    const zone = zoneOf.get(node) ?? '(no zone)';
    counts.set(zone, (counts.get(zone) ?? 0) + pods);
  }
  const zones = [...counts.keys()].sort();
  const shown = zones.slice(0, MAX_ZONES_SHOWN).map((zone) => `${zone}=${counts.get(zone)}`);
  return zones.length === 0
    ? NOT_RUN
    : {
        text: [...shown, ...(zones.length > shown.length ? [`and ${zones.length - shown.length} more`] : [])].join(' '),
      };
}

function drill(verdict: string | undefined): Cell {
  return verdict === undefined ? NOT_RUN : { text: verdict, tone: verdict === 'completes' ? 'good' : 'bad' };
}

/** Of equally bad zones, one that holds a pod of the row's placement. */
function worstZoneLoss(
  { recovered = {}, placement = {}, replicas }: WorkloadResult,
  zoneOf: ReadonlyMap<string, string | undefined>,
): Cell {
  const used = new Set(Object.keys(placement).map((node) => zoneOf.get(node)));
  const [worst] = Object.entries(recovered).sort(
    ([x, a], [y, b]) => a - b || Number(used.has(y)) - Number(used.has(x)),
  );
  if (worst === undefined) return NOT_RUN;
  const [zone, pods] = worst;
  return pods >= replicas
    ? { text: `${pods}/${replicas}`, tone: 'good' }
    : { text: `${pods}/${replicas} without ${zone}`, tone: pods > 0 ? 'weak' : 'bad' };
}

/** A row for each workload, as the text and the page both show it. */
export function workloadTable({ report, analysis }: CheckResult): {
  readonly headings: string[];
  readonly rows: Cell[][];
} {
  const name = (workload: WorkloadResult): Cell => ({
    text: `${workload.kind}/${workload.namespace}/${workload.name}`,
  });
  if (!report.drilled) {
    return {
      headings: ['Workload', 'Replicas'],
      rows: report.workloads.map((workload) => [name(workload), { text: `${workload.replicas}` }]),
    };
  }
  const zoneOf = new Map(analysis.nodes.map((node) => [node.name, node.zone]));
  return {
    headings: ['Workload', 'Running', 'Pods by zone', 'Rollout', 'Drain', 'After zone loss'],
    rows: report.workloads.map((workload) => [
      name(workload),
      {
        text: `${workload.running ?? 0}/${workload.replicas}`,
        tone: workload.running === workload.replicas ? 'good' : 'bad',
      },
      podsByZone(workload, zoneOf),
      drill(workload.rollout),
      drill(workload.drain),
      worstZoneLoss(workload, zoneOf),
    ]),
  };
}
