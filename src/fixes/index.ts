import type { Checked } from './plan';
import { FixSearch, type SearchResult } from './search';
import { type Search, type SearchOptions, Trials } from './trials';
import type { Finding } from '../rules/finding';

/** Looks for a fix for some of an analysis's findings. One whose search reached the limit on effort has no entry. */
export function searchFixes(
  base: Checked,
  targets: readonly Finding[],
  options: SearchOptions = { warningsMatter: true },
): Map<Finding, SearchResult> {
  const trials = new Trials(base, options);
  const searchFor = (target: Finding): Search<SearchResult> => {
    const offer = base.analysis.problems.get(target)!.offer?.() ?? { edits: [] };
    return new FixSearch(target, offer, base, trials.orders).run();
  };
  return trials.run(new Map(targets.map((target) => [target, searchFor(target)])));
}
