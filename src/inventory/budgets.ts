import { isUnknownKind } from '../kinds';
import type { Catalog, Subject } from './catalog';
import type { Budget, Coverage, Unscalable } from './disruption';
import { CheckInput } from './input';
import { nameOf } from '../kinds/kind-info';
import { LabelIndex, type Labelled } from '../kubernetes/label-index';
import { objectId } from '../kubernetes/objects';
import { selectorOfBudget } from '../kubernetes/selectors';
import type { LabelSelector, PodDisruptionBudget } from '../kubernetes/types';
import { cached, groupBy, sumOf } from '../support/collections';
import { hasFinished } from './live/dumped-pods';
import { isActive } from './live/live-pod';
import { controllerOf } from './live/owners';
import { hasReplicas, isBarePod, isDaemon, podLabelsOf, type Workload } from './workload';

/** What a selector finds in a namespace. */
interface Selection extends Pick<Budget, 'covers' | 'otherPods' | 'unscalable' | 'selectsPods'> {
  readonly workloads: readonly Workload[];
}

const JOB_KINDS = ['Job', 'CronJob', 'ScaledJob'];

function unscalableOf(workload: Workload): Unscalable[] {
  const { subject, set, live } = workload;
  const { kind } = subject.object;
  if (isDaemon(workload)) {
    return workload.replicas > 0 || !subject.fromCluster ? [{ kind, name: set.name, idle: false }] : [];
  }
  if (!JOB_KINDS.includes(kind)) return [];
  const idle = subject.fromCluster && live.length === 0;
  // A Job of the cluster that has no pod left makes no more.
  return idle && kind === 'Job' ? [] : [{ kind, name: set.name, idle }];
}

/** The disruption controller looks for the owners of finished pods too. */
function finishedJobPods({ pods, namespace: defaultNamespace }: CheckInput): (Labelled & Unscalable)[] {
  return pods.filter(hasFinished).flatMap((pod) => {
    const owner = controllerOf(pod);
    if (owner?.kind !== 'Job') return [];
    const { namespace = defaultNamespace, labels = {} } = pod.metadata ?? {};
    return [{ namespace, labels, kind: owner.kind, name: owner.name, idle: false }];
  });
}

/** The controller that makes a workload's pods, or its object, if the check does not know that kind. */
function unknownControllerOf(workload: Workload, budget: Subject): string | undefined {
  const { subject, inferred } = workload;
  // Some operators, such as OpenShift's, make pods without naming themselves as the owner.
  if (isBarePod(workload)) return subject.fromCluster ? `Pod ${subject.name}` : undefined;
  if (inferred) return isUnknownKind(subject.object) ? `${subject.object.kind} ${subject.name}` : undefined;
  // An operator that names itself on a Deployment does so on its budget too. Another budget is somebody else's.
  const owner = controllerOf(budget.object) && controllerOf(subject.live ?? subject.object);
  return owner && isUnknownKind({ apiVersion: 'v1', ...owner }) ? `${owner.kind} ${owner.name}` : undefined;
}

function holderOf(budget: Subject, workloads: readonly Workload[]): string | undefined {
  const isHeld = budget.fromCluster && workloads.every((each) => unknownControllerOf(each, budget) !== undefined);
  return isHeld && workloads.length > 0 ? unknownControllerOf(workloads[0], budget) : undefined;
}

/** The budgets of the manifests and the cluster, and those that operators make. */
export function budgetsOf(catalog: Catalog, workloads: readonly Workload[], input: CheckInput): Budget[] {
  // Where there are roles, every pod is in one.
  const index = new LabelIndex(
    workloads.flatMap(podLabelsOf).filter(({ workload, role }) => role || !workload.set.roles),
  );
  const finished = new LabelIndex(finishedJobPods(input));
  const select = (namespace: string, selector: LabelSelector | undefined): Selection => {
    const selected = groupBy(index.select(namespace, selector), ({ workload }) => workload);
    const others = [...selected.keys()].filter((workload) => !hasReplicas(workload));
    const unscalable = [...others.flatMap(unscalableOf), ...finished.select(namespace, selector)];
    return {
      workloads: [...selected.keys()],
      covers: [...selected]
        .filter(([workload]) => hasReplicas(workload))
        .map(([workload, found]): Coverage => ({ workload, role: found.length === 1 ? found[0].role : undefined })),
      otherPods: sumOf(others, (each) => (isDaemon(each) ? each.replicas : each.live.filter(isActive).length)),
      unscalable: unscalable.find(({ idle }) => !idle) ?? unscalable[0],
      selectsPods: selected.size + unscalable.length > 0,
    };
  };
  const selections = new Map<string, Selection>();
  const describe = (subject: Subject, budget: PodDisruptionBudget): Budget => {
    const selector = selectorOfBudget(budget);
    const key = JSON.stringify([subject.namespace, selector]);
    const { workloads: selected, ...selection } = cached(selections, key, () => select(subject.namespace, selector));
    return {
      subject,
      name: nameOf(budget),
      spec: budget.spec ?? {},
      selector,
      byOperator: budget !== subject.object,
      heldBy: holderOf(subject, selected),
      ...selection,
    };
  };

  // An operator's budget in the dump is the real thing, unless the manifests change what the operator makes it from.
  const ofOperators = workloads.flatMap(({ subject, set }) =>
    (set.operatorBudgets ?? []).map((budget) => ({
      subject,
      budget,
      id: objectId(budget.kind, subject.namespace, nameOf(budget)),
    })),
  );
  const modelled = ofOperators.filter(
    ({ subject }) => !subject.fromCluster || !catalog.clusterLists('PodDisruptionBudget'),
  );
  const replaced = new Set(modelled.map(({ id }) => id));
  const written = catalog
    .everything('policy', 'PodDisruptionBudget')
    .filter(({ id, fromCluster }) => !fromCluster || !replaced.has(id));
  return [
    ...written.map((subject) => describe(subject, subject.object)),
    ...modelled.map(({ subject, budget }) => describe(subject, budget)),
  ];
}
