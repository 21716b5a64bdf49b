// Says whether a run is worse than an earlier one: the base, a baseline, or the input without a fix.
import { identityOf, idOfRow } from './identity';
import { outagesAdded } from './outages';
import { type Worsening, worseningOf } from './worsening';
import { parseObjectId } from '../kubernetes/objects';
import { ruleWithId } from '../rules/checks';
import { type Finding, Severity, type WorkloadResult } from '../rules/finding';
import type { Problem, RuleContext } from '../rules/rule';
import { groupBy, maxOf } from '../support/collections';

/** What a comparison reads of an analysis, or of a report. */
export interface Results<T extends Finding = Finding> {
  readonly findings: readonly T[];
  readonly workloads?: readonly WorkloadResult[];
  readonly daemonSets?: readonly WorkloadResult[];
  readonly groups?: readonly WorkloadResult[];
}

export interface Standing<T extends Finding = Finding> {
  readonly state: 'new' | 'worse' | 'known';

  /** The same finding in the earlier run. */
  readonly earlier?: T;

  /** A result that has got worse behind the finding. */
  readonly worsening?: Worsening;

  /** No baseline makes it known. */
  readonly alwaysCounts?: boolean;
}

export interface Comparison<T extends Finding = Finding> {
  readonly standings: ReadonlyMap<Finding, Standing<T>>;

  /** The earlier findings that have no like now. */
  readonly gone: readonly T[];
}

/** Odds are counted from a sample of orders, so only a large rise means anything. */
const WORSE_ODDS = 0.25;

/** A rise in odds of this many standard deviations is no chance. From none, that takes nine orders. */
const DEVIATIONS = 3;

/** Whether a finding shows in so many more orders than an earlier one, or than none, that chance does not explain it. */
export function isMoreFrequent({ odds = 1 }: Finding, earlier: Finding | undefined, orders: number): boolean {
  const [now, then] = [odds, earlier ? (earlier.odds ?? 1) : 0].map((share) => Math.round(share * orders));
  return now > then && now - then >= DEVIATIONS * Math.sqrt(now + then);
}

/** Finds the row that a finding is about. */
function rowsIn({
  workloads = [],
  daemonSets = [],
  groups = [],
}: Results): (finding: Finding) => WorkloadResult | undefined {
  const rows = new Map([...workloads, ...daemonSets].map((row) => [idOfRow(row), row]));
  const byFirstMember = new Map(groups.map((row) => [row.members?.[0], row]));
  return ({ group, object }) => (group === undefined ? rows : byFirstMember).get(object);
}

/** The share of its pods that the row lacks in the drill that the finding is about. At an autoscaler's maximum that is none. */
function missingShare({ rule }: Finding, row: WorkloadResult | undefined): number | undefined {
  const lacksPods = ruleWithId(rule)?.lacksPods;
  if (row?.running === undefined || lacksPods === undefined) return undefined;
  const { replicas, running, recovered = {} } = row;
  const missing =
    lacksPods === 'at-start' ? replicas - running : maxOf(Object.values(recovered), (pods) => replicas - pods);
  return missing / replicas;
}

function isWorse(now: Finding, before: Finding, missesLargerShare: boolean, orders: number | undefined): boolean {
  const { rule, severity, message, cause = '', missingPods = 0, odds = 0 } = now;
  const { missingPods: missingBefore = Infinity, odds: oddsBefore = 1 } = before;
  if (severity !== before.severity) return severity === Severity.ERROR || missesLargerShare;
  const { differsByMessage, causes = [] } = ruleWithId(rule) ?? {};
  if (differsByMessage) return message !== before.message;
  if (causes.indexOf(cause) > causes.indexOf(before.cause ?? cause)) return true;
  if (missingPods > missingBefore || missesLargerShare) return true;
  return odds >= oddsBefore + WORSE_ODDS && (orders === undefined || isMoreFrequent(now, before, orders));
}

/** A group's findings are on its first member, which a change may add or remove. */
function identityInGroup(finding: Finding): string {
  const { object, group } = finding;
  return identityOf(
    group === undefined ? finding : { ...finding, object: `${parseObjectId(object).namespace}/${group}` },
  );
}

/** A rule can say several things of one object, so those in the same words are paired first. */
const PAIRED_BY = [
  (finding: Finding): string => `${identityOf(finding)}\n${finding.message}`,
  identityOf,
  identityInGroup,
];

function pairUp<T extends Finding>(
  findings: readonly Finding[],
  earlier: readonly T[],
): { pairs: Map<Finding, T>; gone: T[] } {
  const gone = new Set(earlier);
  const pairs = new Map<Finding, T>();
  for (const keyOf of PAIRED_BY) {
    const unpaired = groupBy([...gone], keyOf);
    for (const finding of findings.filter((each) => !pairs.has(each))) {
      const like = unpaired.get(keyOf(finding))?.shift();
      if (like === undefined) continue;
      pairs.set(finding, like);
      gone.delete(like);
    }
  }
  return { pairs, gone: [...gone] };
}

/** Says of each finding whether it is new, worse or known. With `orders`, odds must rise beyond what chance does in so many. */
export function compare<T extends Finding>(present: Results, past: Results<T>, orders?: number): Comparison<T> {
  const { pairs, gone } = pairUp(present.findings, past.findings);
  const [rowNow, rowThen] = [rowsIn(present), rowsIn(past)];
  const standingOf = (finding: Finding): Standing<T> => {
    const earlier = pairs.get(finding);
    if (earlier === undefined) return { state: 'new' };
    const [now, then] = [rowNow(finding), rowThen(earlier)];
    // The count alone would let 9 missing at a maximum of 12 hide 0 of 3 running.
    const missesLargerShare = (missingShare(finding, now) ?? 0) > (missingShare(earlier, then) ?? 1);
    if (isWorse(finding, earlier, missesLargerShare, orders)) return { state: 'worse', earlier };
    const worsening = now && then && worseningOf(finding, now, then);
    return { state: worsening === undefined ? 'known' : 'worse', earlier, worsening };
  };
  return { standings: new Map(present.findings.map((finding) => [finding, standingOf(finding)])), gone };
}

export interface Regressions {
  /** Those that are new or worse. */
  readonly findings: readonly Finding[];

  /** Those of them that only the comparison finds, so that the run itself does not have them. */
  readonly outages: ReadonlyMap<Finding, Problem>;

  /** The ids of the workloads that run fewer pods. No finding says so where its rule is switched off. */
  readonly shrunk: readonly string[];
}

/** What is worse in a run with some edits, or other nodes, than without. `orders` is how many the present run had. */
export function regressionsOf(
  present: Results & { readonly context?: RuleContext },
  past: Results,
  orders: number,
): Regressions {
  const { standings } = compare(present, past, orders);
  const outages = present.context ? outagesAdded(present.context, () => past) : new Map<Finding, Problem>();
  const ran = new Map(past.workloads?.map((row) => [idOfRow(row), row.running ?? 0]));
  const isShort = (row: WorkloadResult): boolean =>
    (row.running ?? 0) < Math.min(row.replicas, ran.get(idOfRow(row)) ?? 0);
  return {
    findings: [...present.findings.filter((finding) => standings.get(finding)!.state !== 'known'), ...outages.keys()],
    outages,
    shrunk: present.workloads?.filter(isShort).map(idOfRow) ?? [],
  };
}

/** Of findings that are gone, those that the present run looked for. A graver finding may speak for one instead. */
export function fixedAmong<T extends Finding>(
  gone: readonly T[],
  present: Results & { readonly drilled: boolean },
  severities: Readonly<Record<string, string>> = {},
): T[] {
  const byObject = groupBy(present.findings, ({ object }) => object);
  const rowOf = rowsIn(present);
  return gone.filter((finding) => {
    const { rule, object, odds } = finding;
    const { yieldsTo = [], needsDrills } = ruleWithId(rule) ?? {};
    const hasYielded = byObject.get(object)?.some((graver) => yieldsTo.some(({ id }) => id === graver.rule));
    if (severities[rule] === 'off' || hasYielded) return false;
    if (odds === undefined && !needsDrills) return true;
    const row = rowOf(finding);
    const isDrilled = row?.kind === 'DaemonSet' ? row.running === row.replicas : row?.drain !== undefined;
    return present.drilled && (row === undefined || isDrilled);
  });
}
