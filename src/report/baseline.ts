import type { ReportedFinding } from './report';
import { idOf } from './table';
import { ruleWithId } from '../rules/checks';
import { Severity, type WorkloadResult } from '../rules/finding';
import { groupBy } from '../support/collections';

/** What a comparison reads of a report. */
export interface Baseline {
  readonly findings: readonly ReportedFinding[];
  readonly workloads?: readonly WorkloadResult[];
}

/** What it reads of the present run, besides the findings. */
export interface PresentRun {
  readonly workloads: readonly WorkloadResult[];
  readonly drilled: boolean;

  /** The severities that the options set. */
  readonly rules?: Readonly<Record<string, string>>;
}

/** A finding, with the row of its object if that is a workload. */
interface Judged {
  readonly finding: ReportedFinding;
  readonly row?: WorkloadResult;
}

/** Odds are counted from a sample of orders, so only a large rise means anything. */
const WORSE_ODDS = 0.25;

/** FNV-1a. A fingerprint guards nothing, and loading node:crypto would slow every run. */
function hash(text: string): string {
  let value = 0xcbf29ce484222325n;
  // eslint-disable-next-line no-bitwise
  for (const byte of Buffer.from(text)) value = BigInt.asUintN(64, (value ^ BigInt(byte)) * 0x100000001b3n);
  return value.toString(16).padStart(16, '0');
}

function keyOf({ rule, object }: Pick<ReportedFinding, 'rule' | 'object'>): string {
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

/** How many pods the row lacks in the drill that the finding is about. At an autoscaler's maximum that is none. */
function missingInRow({ finding: { rule }, row }: Judged): number | undefined {
  return row?.running === undefined ? undefined : ruleWithId(rule)?.missingIn?.(row);
}

function missingShare(judged: Judged): number | undefined {
  const missing = missingInRow(judged);
  return missing === undefined ? undefined : missing / judged.row!.replicas;
}

/** The count alone would let 9 missing at a maximum of 12 hide 0 of 3 running, so the share counts too. */
function missesMorePods(now: Judged, before: Judged): boolean {
  const missingBefore = before.finding.missingPods ?? (missingInRow(before) || Infinity);
  return (now.finding.missingPods ?? 0) > missingBefore || (missingShare(now) ?? 0) > (missingShare(before) ?? 1);
}

function isWorse(now: Judged, before: Judged): boolean {
  const { severity, odds = 0, suppressed } = now.finding;
  // What was accepted then, and is no longer, has not been counted before.
  if (before.finding.suppressed && !suppressed) return true;
  if (severity !== before.finding.severity && severity === Severity.ERROR) return true;
  if (severity !== before.finding.severity) return (missingShare(now) ?? 0) > (missingShare(before) ?? 1);
  return missesMorePods(now, before) || odds >= (before.finding.odds ?? 1) + WORSE_ODDS;
}

/** A rule can say several things of one object. Those in the same words are paired first, and then the rest. */
function pairUp(
  findings: readonly ReportedFinding[],
  earlier: readonly ReportedFinding[],
): { pairs: Map<ReportedFinding, ReportedFinding>; gone: ReportedFinding[] } {
  const unpaired = groupBy(earlier, keyOf);
  const pairs = new Map<ReportedFinding, ReportedFinding>();
  for (const needsSameWords of [true, false]) {
    for (const finding of findings.filter((each) => !pairs.has(each))) {
      const candidates = unpaired.get(keyOf(finding)) ?? [];
      const at = candidates.findIndex(({ message }) => !needsSameWords || message === finding.message);
      if (at >= 0) pairs.set(finding, candidates.splice(at, 1)[0]);
    }
  }
  return { pairs, gone: [...unpaired.values()].flat() };
}

/** A finding also goes when its rule is off, when its drill did not run, or when a graver one speaks for it. */
function wasLookedFor({ finding, row }: Judged, present: PresentRun, presentKeys: ReadonlySet<string>): boolean {
  const { rule, object, odds } = finding;
  const graver = ruleWithId(rule)?.yieldsTo ?? [];
  if (present.rules?.[rule] === 'off') return false;
  if (graver.some(({ id }) => presentKeys.has(keyOf({ rule: id, object })))) return false;
  // The first release wrote no `odds`, by which a drill's finding is otherwise known.
  const needsDrill = odds !== undefined || ruleWithId(rule)?.needsDrills;
  return !needsDrill || (present.drilled && (row === undefined || row.drain !== undefined));
}

function withRows(workloads: readonly WorkloadResult[] = []): (finding: ReportedFinding) => Judged {
  const rows = new Map(workloads.map((row) => [idOf(row), row]));
  return (finding) => ({ finding, row: rows.get(finding.object) });
}

/** Marks each finding as new, worse or known, and lists those of the baseline that are seen to be gone. */
export function compareWithBaseline(
  findings: readonly ReportedFinding[],
  baseline: Baseline,
  present: PresentRun,
): { findings: ReportedFinding[]; fixed: ReportedFinding[] } {
  const { pairs, gone } = pairUp(findings, withFingerprints(baseline.findings));
  const now = withRows(present.workloads);
  const then = withRows(baseline.workloads);
  const marked = findings.map((finding) => {
    const before = pairs.get(finding);
    if (before === undefined) return { ...finding, baseline: 'new' };
    return { ...finding, baseline: isWorse(now(finding), then(before)) ? 'worse' : 'known' };
  });
  const presentKeys = new Set(findings.map(keyOf));
  return { findings: marked, fixed: gone.filter((finding) => wasLookedFor(now(finding), present, presentKeys)) };
}
