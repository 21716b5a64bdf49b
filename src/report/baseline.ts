import { parseObjectId } from '../kubernetes/objects';
import { Severity, type WorkloadResult } from '../rules/finding';
import { groupBy, maxOf } from '../support/collections';
import type { ReportedFinding } from './report';

/** What a comparison reads of a report. */
export interface Baseline {
  readonly findings: readonly ReportedFinding[];
  readonly workloads?: readonly WorkloadResult[];
}

/** Odds are counted from a sample of orders, so only a large rise means anything. */
const WORSE_ODDS = 0.25;

/** FNV-1a. A fingerprint guards nothing, and loading node:crypto would slow every run. */
function hash(text: string): string {
  let value = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) value = BigInt.asUintN(64, (value ^ BigInt(byte)) * 0x100000001b3n);
  return value.toString(16).padStart(16, '0');
}

function keyOf({ rule, object }: ReportedFinding): string {
  return `${rule}\n${object}`;
}

/** No file, line or number goes into a fingerprint, so it outlives edits around its object. */
export function withFingerprints<T extends ReportedFinding>(findings: readonly T[]): T[] {
  const seen = new Map<string, number>();
  return findings.map((finding) => {
    const occurrence = seen.get(keyOf(finding)) ?? 0;
    seen.set(keyOf(finding), occurrence + 1);
    return { ...finding, fingerprint: hash(`${keyOf(finding)}\n${occurrence}`) };
  });
}

/** The first release wrote no `missingPods`, but its rows of workloads tell the same. */
function missingPodsByRow(
  { rule, object, severity }: ReportedFinding,
  workloads: readonly WorkloadResult[],
): number | undefined {
  const { kind, namespace, name } = parseObjectId(object);
  const row = workloads.find((each) => each.kind === kind && each.namespace === namespace && each.name === name);
  if (row === undefined) return undefined;
  if (rule === 'pods-pending' && severity === Severity.ERROR) return row.replicas - (row.running ?? 0);
  const isZoneLoss = rule === 'zone-loss-unrecovered' || rule === 'quorum-lost';
  return isZoneLoss ? maxOf(Object.values(row.recovered ?? {}), (pods) => row.replicas - pods) : undefined;
}

function isWorse(now: ReportedFinding, before: ReportedFinding, { workloads = [] }: Baseline): boolean {
  if (now.severity !== before.severity) return now.severity === Severity.ERROR;
  const missingBefore = before.missingPods ?? missingPodsByRow(before, workloads) ?? Infinity;
  return (now.missingPods ?? 0) > missingBefore || (now.odds ?? 0) >= (before.odds ?? 1) + WORSE_ODDS;
}

/** Marks each finding as new, worse or known, and lists those of the baseline that are gone. */
export function compareWithBaseline(
  findings: readonly ReportedFinding[],
  baseline: Baseline,
): { findings: ReportedFinding[]; fixed: ReportedFinding[] } {
  const unmatched = groupBy(withFingerprints(baseline.findings), keyOf);
  const marked = findings.map((finding) => {
    const before = unmatched.get(keyOf(finding))?.shift();
    if (before === undefined) return { ...finding, baseline: 'new' };
    // What was accepted then, and is no longer, has not been counted before.
    const wasSuppressed = before.suppressed === true && !finding.suppressed;
    return { ...finding, baseline: wasSuppressed || isWorse(finding, before, baseline) ? 'worse' : 'known' };
  });
  return { findings: marked, fixed: [...unmatched.values()].flat() };
}
