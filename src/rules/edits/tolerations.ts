// Edits to tolerations.
import { changesUnder, describeFields, type Edit, Size } from './edit';
import { podFieldEdit } from './pod-fields';
import type { Inventory } from '../../inventory';
import type { Workload } from '../../inventory/workload';
import { DEFAULT_TOLERATION_SECONDS } from '../../kubernetes/failure-waits';
import { requiredNodeTerms, selectsNode } from '../../kubernetes/node-selection';
import { formatTaint, NODE_FAILURES, tolerates } from '../../kubernetes/tolerations';
import type { Taint, Toleration } from '../../kubernetes/types';
import { listed } from '../../support/words';

const MOST_OFFERS = 3;

/** Kubernetes and autoscalers set these on a node that is not fit for new pods. */
function isTroubleTaint({ key }: Taint): boolean {
  const isEnvironment = key === 'node.kubernetes.io/environment';
  return !isEnvironment && /^(node\.(cloudprovider\.)?kubernetes\.io\/|karpenter\.sh\/|ToBeDeleted)/.test(key);
}

function tolerationOf({ key, value, effect }: Taint): Toleration {
  return value ? { key, operator: 'Equal', value, effect } : { key, operator: 'Exists', effect };
}

/** A taint keeps others' pods away, so it is tolerated only on nodes that the pods ask for by a label of their own. */
export function tolerateSelectedNodes(workload: Workload, inventory: Inventory): Edit[] {
  const { spec } = workload;
  const selectedBy = [
    ...Object.keys(spec.nodeSelector ?? {}),
    ...(requiredNodeTerms(spec) ?? []).flatMap(({ matchExpressions = [] }) =>
      matchExpressions.filter(({ operator }) => operator === 'In' || operator === 'Exists').map(({ key }) => key),
    ),
  ];
  if (selectedBy.every((key) => /kubernetes\.io\/(os|arch|zone|region)$/.test(key))) return [];

  const offers = new Map<string, Taint[]>();
  for (const node of inventory.nodes.filter((each) => selectsNode(spec, each))) {
    const taints = node.taints.filter((taint) => taint.effect !== 'PreferNoSchedule' && !tolerates(spec, taint));
    if (taints.length > 0 && !taints.some(isTroubleTaint)) offers.set(listed(taints.map(formatTaint)), taints);
  }
  return [...offers].slice(0, MOST_OFFERS).flatMap(([names, taints]) => {
    const added = taints.map(tolerationOf);
    return podFieldEdit(workload, inventory, 'tolerations', {
      words: `add a toleration for ${names}`,
      size: Size.PREFERENCE,
      changes: added.map((value) => ({ path: ['-'], value })),
      settings: { tolerations: [...(workload.set.template.spec?.tolerations ?? []), ...added] },
    });
  });
}

/** Puts a time on the tolerations that name a node's failure. What one without a key is for, only the owner knows. */
export function leaveFailedNodes(workload: Workload, inventory: Inventory): Edit[] {
  const fields = { effect: 'NoExecute', tolerationSeconds: DEFAULT_TOLERATION_SECONDS };
  const written = workload.set.template.spec?.tolerations ?? [];
  const isEndless = ({ key, effect = '', tolerationSeconds }: Toleration): boolean =>
    NODE_FAILURES.some((taint) => taint.key === key) &&
    ['', 'NoExecute'].includes(effect) &&
    tolerationSeconds === undefined;
  const keys = written.filter(isEndless).map(({ key }) => key!);
  if (keys.length === 0) return [];
  return podFieldEdit(workload, inventory, 'tolerations', {
    words: describeFields(fields, `on the toleration for ${listed(keys)}`),
    size: Size.SETTING,
    changes: written.flatMap((each, index) => (isEndless(each) ? changesUnder([index], fields) : [])),
    settings: { tolerations: written.map((each) => (isEndless(each) ? { ...each, ...fields } : each)) },
  });
}

/** Only the first toleration that covers a taint counts, so the new ones go before any that does. */
export function failOverAfter(workload: Workload, inventory: Inventory, tolerationSeconds: number): Edit[] {
  const written = workload.set.template.spec?.tolerations ?? [];
  const added = NODE_FAILURES.map(({ key, effect }): Toleration => ({
    key,
    operator: 'Exists',
    effect,
    tolerationSeconds,
  }));
  const isReplaced = ({ key, effect }: Toleration): boolean =>
    added.some((each) => each.key === key && each.effect === effect);
  const tolerations = [...added, ...written.filter((each) => !isReplaced(each))];
  const isCovered = NODE_FAILURES.some((taint) => tolerates({ tolerations: written }, taint));
  return podFieldEdit(workload, inventory, 'tolerations', {
    words: `tolerate ${listed(added.map(({ key }) => key!))} for only ${tolerationSeconds} s, with tolerationSeconds`,
    size: Size.SETTING,
    changes: isCovered ? [{ path: [], value: tolerations }] : added.map((value) => ({ path: ['-'], value })),
    settings: { tolerations },
  });
}
