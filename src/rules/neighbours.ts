// The cluster's other workloads, of which a check tells only where the manifests harm them or they block a drain.
import { Severity } from './finding';
import { type Advice, type Problem, problemsOf, type RuleContext } from './rule';
import { isJudged, isPlaceholder, type Workload } from '../inventory/workload';
import type { DrillResults } from '../simulation/results';

/** The same for a workload in two analyses of one cluster. */
export function workloadKey({ subject, set }: Workload): string {
  return `${subject.id} ${set.name}`;
}

export function neighboursIn({ results }: Pick<RuleContext, 'results'>): Workload[] {
  return [...results.keys()].filter(({ subject }) => !subject.reported);
}

/** Warnings on the neighbours that `judge` finds worse off with the manifests than without. */
export function harmToNeighbours(
  context: RuleContext,
  judge: (workload: Workload, after: DrillResults, before: DrillResults) => Advice | undefined,
): Problem[] {
  const { results, resultsBefore } = context;
  if (resultsBefore === undefined) return [];
  return problemsOf(
    neighboursIn(context).filter((each) => isJudged(each) && !isPlaceholder(each)),
    (workload) => {
      const before = resultsBefore.get(workloadKey(workload));
      const advice = before && judge(workload, results.get(workload)!, before);
      return (
        advice && {
          ...advice,
          severity: Severity.WARNING,
          message: `Once the manifests are applied: ${advice.message}`,
        }
      );
    },
  );
}
