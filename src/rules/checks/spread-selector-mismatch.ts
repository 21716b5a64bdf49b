import { isJudged } from '../../inventory/workload';
import { topologyName } from '../../kubernetes/phrases';
import { formatSelector, isEmptySelector, matchesSelector, withLabelKeys } from '../../kubernetes/selectors';
import { countOwnPods } from '../edits/spread';
import { Severity } from '../finding';
import { eachWorkload, type Rule } from '../rule';

export const spreadSelectorMismatch: Rule = {
  id: 'spread-selector-mismatch',
  severity: Severity.ERROR,
  summary: "A spread constraint does not count the workload's own pods.",
  check: eachWorkload(isJudged, (workload, context) => {
    const { spec, labels, set } = workload;
    for (const { topologyKey, labelSelector, matchLabelKeys } of spec.topologySpreadConstraints ?? []) {
      const selector = withLabelKeys(labelSelector, matchLabelKeys, labels);
      const missing = selector === undefined || isEmptySelector(selector);
      if (!missing && matchesSelector(selector, labels)) continue;
      const fault = missing
        ? `has ${selector ? 'an empty' : 'no'} labelSelector, so it counts no pod`
        : `selects ${formatSelector(labelSelector!)}, which its own pods do not match`;
      return {
        message: `The ${topologyName(topologyKey)} constraint ${fault}, and spreads nothing.`,
        remedy: `Set the constraint's labelSelector to ${formatSelector(set.selector)}.`,
        offer: () => ({ edits: countOwnPods(workload, context) }),
      };
    }
    return undefined;
  }),
};
