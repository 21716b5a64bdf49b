// Says of each finding whether it is suppressed, and whether the base or a baseline knows it.
import type { Inputs } from './inputs';
import { suppress } from './suppress';
import { compare, fixedAmong, type Standing } from '../analysis/comparison';
import { identityOf } from '../analysis/identity';
import type { Analysis } from '../analysis/result';
import { idOfObject } from '../kinds/kind-info';
import { withFingerprints } from '../report/fingerprints';
import type { ReportedFinding, UnusedSuppression } from '../report/report';
import type { Finding } from '../rules/finding';
import { counted, listed } from '../support/words';

export interface Marked {
  /** In the order of the analysis. */
  readonly findings: ReportedFinding[];
  readonly unused: UnusedSuppression[];
  readonly fixed?: ReportedFinding[];
  readonly notes: string[];
}

/** What an earlier run says of the present one. */
interface EarlierRun {
  readonly standings: ReadonlyMap<Finding, Standing>;
  readonly fixed: readonly ReportedFinding[];
  readonly wasSuppressed: (earlier: ReportedFinding) => boolean | undefined;
  readonly notes: readonly string[];
}

function baseOf({ againstBase }: Analysis, { isSuppressedInBase }: Inputs): EarlierRun | undefined {
  if (againstBase === undefined) return undefined;
  const { standings, fixed, byChance } = againstBase();
  const names = listed(byChance.map(({ rule, object }) => `${rule} on ${object}`));
  const note =
    `${counted(byChance.length, 'finding')} came out worse with the change than with the base, and not in further ` +
    `orders. That is chance, and counts as known: ${names}.`;
  const notes = byChance.length > 0 ? [note] : [];
  return { standings, fixed: withFingerprints(fixed), wasSuppressed: isSuppressedInBase, notes };
}

function baselineOf(analysis: Analysis, { baseline, input }: Inputs): EarlierRun | undefined {
  if (baseline === undefined) return undefined;
  const { standings, gone } = compare(analysis, { ...baseline, findings: withFingerprints(baseline.findings) });
  const removed = new Set(analysis.removed.map(({ object }) => idOfObject(object, input.namespace)));
  const fixed = fixedAmong(gone, analysis, input.severities).filter(({ object }) => !removed.has(object));
  return { standings, fixed, wasSuppressed: ({ suppressed }) => suppressed, notes: [] };
}

/** It is known if the base or the baseline knows it. */
function withStanding(finding: ReportedFinding, found: Finding, earlierRuns: readonly EarlierRun[]): ReportedFinding {
  const standings = earlierRuns.map(({ standings: all, wasSuppressed }): Standing => {
    const standing = all.get(found)!;
    // What was accepted then, and is no longer, has not been counted before.
    const lostSuppression = standing.earlier !== undefined && wasSuppressed(standing.earlier) && !finding.suppressed;
    return lostSuppression ? { ...standing, state: 'worse' } : standing;
  });
  const [mildest] = ['known', 'worse', 'new'].flatMap((state) => standings.filter((each) => each.state === state));
  const { state, worsening } = standings.find(({ alwaysCounts }) => alwaysCounts) ?? mildest;
  const message =
    worsening === undefined ? finding.message : `${finding.message} It has got worse. ${worsening.sentence}`;
  return { ...finding, message, baseline: state };
}

export function mark(analysis: Analysis, inputs: Inputs): Marked {
  const { annotations, neighboursAnnotations, entries } = inputs;
  const marked = suppress(withFingerprints(analysis.findings), [...annotations, ...neighboursAnnotations], entries);
  const { findings } = marked;
  const ofNeighbours = new Set<unknown>(neighboursAnnotations);
  const unused = marked.unused.filter((each) => !ofNeighbours.has(each));
  const earlierRuns = [baseOf(analysis, inputs), baselineOf(analysis, inputs)].filter((each) => each !== undefined);
  if (earlierRuns.length === 0) return { findings, unused, notes: [] };

  const [first, second] = earlierRuns;
  const told = new Set(first.fixed.map(identityOf));
  return {
    findings: findings.map((finding, index) => withStanding(finding, analysis.findings[index], earlierRuns)),
    unused,
    fixed: [...first.fixed, ...(second?.fixed.filter((finding) => !told.has(identityOf(finding))) ?? [])],
    notes: earlierRuns.flatMap(({ notes }) => notes),
  };
}
