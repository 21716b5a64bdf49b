import type { Catalog, Subject } from './catalog';
import type { Budget, Coverage, Role } from './disruption';
import { isJudged, type Workload } from './workload';
import { nameOf } from '../kinds/kind-info';
import { LabelIndex, type Labelled } from '../kubernetes/label-index';
import { selectorOfBudget } from '../kubernetes/selectors';
import type { PodDisruptionBudget } from '../kubernetes/types';
import { groupBy } from '../support/collections';

interface Member extends Labelled {
  readonly workload: Workload;
  readonly role?: Role;
}

function membersOf(workload: Workload): Member[] {
  const {
    namespace,
    labels,
    set: { roles },
  } = workload;
  if (roles === undefined) return [{ namespace, labels, workload }];
  return (['primary', 'replica'] as const).map((role) => ({
    namespace,
    labels: { ...labels, ...roles[role] },
    workload,
    role,
  }));
}

export function budgetsOf(catalog: Catalog, workloads: readonly Workload[], existing: LabelIndex<Labelled>): Budget[] {
  const members = new LabelIndex(workloads.flatMap(membersOf));
  const describe = (subject: Subject, budget: PodDisruptionBudget): Budget => {
    const spec = budget.spec ?? {};
    const selector = selectorOfBudget(budget);
    const selected = groupBy(members.select(subject.namespace, selector), ({ workload }) => workload);
    const otherPods = existing.select(subject.namespace, selector).length;
    return {
      subject,
      name: nameOf(budget),
      spec,
      byOperator: budget !== subject.object,
      covers: [...selected]
        .filter(([workload]) => isJudged(workload))
        .map(([workload, roles]): Coverage => ({ workload, role: roles.length === 1 ? roles[0].role : undefined })),
      otherPods,
      daemonSet: [...selected.keys()].find(({ set }) => set.controller === 'DaemonSet')?.set.name,
      selectsPods: selected.size + otherPods > 0,
    };
  };
  return [
    ...catalog.all('policy', 'PodDisruptionBudget').map((subject) => describe(subject, subject.object)),
    ...workloads.flatMap(({ subject, set }) => (set.operatorBudgets ?? []).map((budget) => describe(subject, budget))),
  ];
}
