// Edits to disruption budgets. None of them removes one.
import { changesUnder, describeFields, type Edit, editOf, MOST_EDITS, Size } from './edit';
import { raiseReplicas } from './replicas';
import type { Inventory } from '../../inventory';
import type { Budget } from '../../inventory/disruption';
import { podsNeeded } from '../../inventory/objectives';
import { isDaemon, type Workload } from '../../inventory/workload';
import { formatSelector, labelValue, requiredValues } from '../../kubernetes/selectors';
import type { Requirement } from '../../kubernetes/types';
import { SINCE } from '../../kubernetes/version';
import { JOB_NAME_LABEL } from '../../kubernetes/well-known';

/** A budget that an operator writes, or holds over its own pods to guard their data, is that operator's to lift. */
function budgetEdit({ byOperator, heldBy, subject }: Budget, edit: Omit<Edit, 'object'>): Edit[] {
  return byOperator || heldBy !== undefined ? [] : editOf(subject, edit);
}

export function allowOneEviction(budget: Budget): Edit[] {
  const { spec, name } = budget;
  if (spec.maxUnavailable === 1) return [];
  const fields = { ...(spec.minAvailable !== undefined && { minAvailable: undefined }), maxUnavailable: 1 };
  return budgetEdit(budget, {
    words: `set maxUnavailable: 1 on budget ${name}${spec.minAvailable === undefined ? '' : ', in place of minAvailable'}`,
    size: Size.CONDITION,
    changes: changesUnder(['spec'], fields),
    settings: { budget: { maxUnavailable: 1 } },
  });
}

function narrow(budget: Budget, requirement: Requirement, leftOut: string): Edit[] {
  return budgetEdit(budget, {
    words:
      `add ${formatSelector({ matchExpressions: [requirement] })} to the selector of budget ${budget.name}, ` +
      `to leave out ${leftOut}`,
    size: Size.SETTING,
    changes: [{ path: ['spec', 'selector', 'matchExpressions', '-'], value: requirement }],
  });
}

/** Narrows a budget so that it keeps its other pods, and no longer selects those of one workload. */
function leaveOut(budget: Budget, workload: Workload): Edit[] {
  const others = budget.covers.map((each) => each.workload).filter((each) => each !== workload);
  const [key, values] =
    requiredValues(workload.set.selector).find(([each, taken]) =>
      others.every(({ labels }) => !taken.includes(labelValue(labels, each) ?? '')),
    ) ?? [];
  if (key === undefined || others.length === 0) return [];
  return narrow(budget, { key, operator: 'NotIn', values }, workload.subject.id);
}

/** All but one of the budgets that select a workload's pods have to leave them out. */
export function untangleBudgets(budgets: readonly Budget[], workload: Workload): Edit[] {
  return budgets.length - 1 > MOST_EDITS ? [] : budgets.flatMap((budget) => leaveOut(budget, workload));
}

function leaveOutUnscalable(budget: Budget, { workloads }: Inventory): Edit[] {
  const { unscalable, subject } = budget;
  if (unscalable === undefined) return [];
  if (unscalable.kind !== 'DaemonSet') {
    return narrow(budget, { key: JOB_NAME_LABEL, operator: 'DoesNotExist' }, 'the pods of Jobs');
  }
  return workloads
    .filter(isDaemon)
    .filter(({ set, namespace }) => set.name === unscalable.name && namespace === subject.namespace)
    .flatMap((daemonSet) => leaveOut(budget, daemonSet));
}

function needsEveryPod(workload: Workload, { groupOf }: Inventory): boolean {
  const unit = groupOf.get(workload) ?? workload;
  return unit.replicas <= podsNeeded(unit);
}

/** Ways to make a budget that allows no eviction allow one, none of which makes each drain an outage. */
export function unblockBudget(budget: Budget, inventory: Inventory): Edit[] {
  if (budget.heldBy !== undefined) return [];
  return [
    ...leaveOutUnscalable(budget, inventory),
    ...(budget.covers.some(({ workload }) => needsEveryPod(workload, inventory)) ? [] : allowOneEviction(budget)),
    ...budget.covers.slice(0, 1).flatMap(({ workload }) => raiseReplicas(workload, workload.replicas + 1)),
  ];
}

export function releaseUnreadyPods(budget: Budget, { version = Infinity }: Inventory): Edit[] {
  const fields = { unhealthyPodEvictionPolicy: 'AlwaysAllow' };
  if (version < SINCE.unhealthyPodEvictionPolicy || budget.spec.unhealthyPodEvictionPolicy === 'AlwaysAllow') return [];
  return budgetEdit(budget, {
    words: describeFields(fields, `on budget ${budget.name}`),
    size: Size.SETTING,
    changes: changesUnder(['spec'], fields),
  });
}

export function addBudget({ subject, set, inferred }: Workload, { version = Infinity, catalog }: Inventory): Edit[] {
  if (inferred) return [];
  const isTaken = catalog.find('PodDisruptionBudget', subject.namespace, set.name) !== undefined;
  const name = isTaken ? `${set.name}-${subject.object.kind.toLowerCase()}` : set.name;
  const { namespace } = subject.object.metadata ?? {};
  const budget = {
    apiVersion: version >= SINCE.policyV1Budget ? 'policy/v1' : 'policy/v1beta1',
    kind: 'PodDisruptionBudget',
    metadata: { name, ...(namespace && { namespace }) },
    spec: { maxUnavailable: 1, selector: set.selector },
  };
  const words = `add the PodDisruptionBudget ${name}, with maxUnavailable: 1, that selects ${formatSelector(set.selector)}`;
  const settings = { budget: { maxUnavailable: 1 } };
  return [{ object: subject.id, words, size: Size.CONDITION, create: [budget], settings }];
}
