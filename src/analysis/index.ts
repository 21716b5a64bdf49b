import { Change } from './change';
import type { Analysis, AnalysisInput } from './result';
import { RULES } from '../rules/checks';

export { RULES };

/** Runs the drills, and then every rule. */
export function analyze(input: AnalysisInput): Analysis {
  const change = new Change(input);
  const { onNeighbours, ...after } = change.after;
  const caused = new Set(change.harmToNeighbours());
  const problems = new Map([...after.problems].filter(([each]) => !onNeighbours.has(each) || caused.has(each)));
  return {
    ...after,
    findings: [...problems.keys()],
    problems,
    removed: change.removed,
    againstBase: input.base && (() => change.againstBase()),
  };
}
