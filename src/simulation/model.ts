import type { Inventory } from '../inventory';
import { budgetsByWorkload, bySelection } from '../inventory/disruption';
import type { LivePod, PodTemplate } from '../inventory/live/live-pod';
import type { NodeInfo } from '../inventory/node-info';
import { hasPods, isDaemon, type Role, type Workload } from '../inventory/workload';
import { LabelIndex } from '../kubernetes/label-index';
import { labelValue, withLabelKeys } from '../kubernetes/selectors';
import type { Labels } from '../kubernetes/types';
import { cached } from '../support/collections';
import type { Templates } from './controllers/controller';
import { Dependencies } from './dependencies';
import { preFilter } from './scheduler/pre-filter';
import { Scheduler } from './scheduler/scheduler';
import { BudgetCount } from './state/budgets';
import { Cluster } from './state/cluster';
import { PodClass, type PodClassProps } from './state/pods';

/** The classes of a workload's pods. */
export interface WorkloadClasses {
  readonly templates: Templates;

  /** Those of its live pods. */
  readonly live: ReadonlyMap<PodTemplate, PodClass>;
}

/** All that does not depend on an order. The trials share it, and each leaves its counts at zero. */
export class Model {
  public readonly cluster: Cluster;
  public readonly scheduler: Scheduler;
  public readonly dependencies: Dependencies;

  /** The nodes that are drained for good before the drills, in that order. */
  public readonly decommissioned: readonly NodeInfo[];

  /** Of every workload that has pods in the drills. */
  public readonly classes: ReadonlyMap<Workload, WorkloadClasses>;

  /** The DaemonSets and mirror pods among those. */
  public readonly daemons: readonly Workload[];
  public readonly budgets: readonly BudgetCount[];

  /** For the workloads that have a primary. */
  public readonly budgetsByRole = new Map<Workload, Record<Role, BudgetCount[]>>();
  public readonly nodeNumbers: ReadonlyMap<string, number>;
  public readonly lowestPriority: number;

  /** Among the pods of the workloads that the report is about, and of all that those depend on. */
  public readonly lowestJudgedPriority: number;

  /** The pods that are Pending in the dump although the model has a node for them. Found as the first order starts. */
  public heldPods?: ReadonlySet<LivePod>;

  constructor(public readonly inventory: Inventory) {
    const { nodes, workloads, everyBudget, namespaceLabels, version } = inventory;
    this.cluster = new Cluster(nodes);
    this.decommissioned = this.cluster.presentNodes().filter(({ decommissioned }) => decommissioned);
    this.nodeNumbers = new Map(nodes.map(({ name, index }) => [name, index]));
    this.classes = new Map(workloads.filter(hasPods).map((workload) => [workload, classesOf(workload, inventory)]));
    this.daemons = workloads.filter(isDaemon);

    const all = [...this.classes.values()].flatMap(allClassesIn);
    const scheduled = all.filter((podClass) => podClass.template === podClass);
    const existing = all.filter((podClass) => podClass.template !== podClass);
    const states = preFilter(scheduled, { cluster: this.cluster, existing, namespaceLabels, version });
    this.scheduler = new Scheduler(this.cluster, states);
    this.dependencies = new Dependencies(inventory);
    const judged = [...this.classes].filter(([each]) => this.dependencies.judged.has(each));
    this.lowestPriority = lowestPriorityOf(all);
    this.lowestJudgedPriority = lowestPriorityOf(judged.flatMap(([, classes]) => allClassesIn(classes)));

    this.budgets = bySelection(everyBudget).map((alike) => new BudgetCount(alike));
    this.connectBudgets();
  }

  private connectBudgets(): void {
    const withoutRoles = [...this.classes].filter(([{ set }]) => set.roles === undefined);
    const index = new LabelIndex(withoutRoles.flatMap(([, classes]) => allClassesIn(classes)));
    for (const count of this.budgets) {
      for (const podClass of index.select(count.budget.subject.namespace, count.budget.selector)) {
        podClass.budgets.push(count);
      }
    }
    const counts = new Map(this.budgets.map((count) => [count.budget, count]));
    const byWorkload = budgetsByWorkload([...counts.keys()]);
    for (const workload of this.classes.keys()) {
      if (workload.set.roles === undefined) continue;
      const inRole = (role: Role): BudgetCount[] =>
        (byWorkload.get(workload)?.[role] ?? []).map((each) => counts.get(each)!);
      this.budgetsByRole.set(workload, { primary: inRole('primary'), replica: inRole('replica') });
    }
  }
}

function lowestPriorityOf(classes: readonly PodClass[]): number {
  return classes.reduce((lowest, { priority }) => Math.min(lowest, priority), Infinity);
}

function allClassesIn({ templates, live }: WorkloadClasses): PodClass[] {
  return [...new Set([templates.first, templates.next, ...live.values()])];
}

function classesOf(workload: Workload, { admission, version }: Inventory): WorkloadClasses {
  const { namespace, labels, spec, set, inferred, subject } = workload;
  const classOf = (template: PodTemplate, more: Partial<PodClassProps>): PodClass => {
    // A Deployment's ReplicaSets select by revision, and a StatefulSet does not.
    const keys = set.controller === 'Deployment' && set.revisionLabel !== undefined ? [set.revisionLabel] : [];
    const hasDefaultSpread = set.controller !== 'Job' && !isDaemon(workload);
    return new PodClass({
      namespace,
      version,
      labels: template.labels,
      // A DaemonSet's pod has one node to choose from, which meets any spread constraint.
      spec: isDaemon(workload) ? { ...template.spec, topologySpreadConstraints: undefined } : template.spec,
      ownerSelector: hasDefaultSpread ? withLabelKeys(set.selector, keys, template.labels) : undefined,
      charges: admission.quotas.chargesOf(template.spec, namespace),
      ...more,
    });
  };

  const { rejection } = workload;
  const first = classOf({ labels, spec }, { rejection });
  const rolls = set.update !== undefined && subject.reported;
  const next = rolls ? classOf({ labels: nextRevision(labels, set.revisionLabel), spec }, { rejection }) : first;
  const replacesByLike = (inferred && !isDaemon(workload)) || set.controller === 'Job';
  const live = new Map<PodTemplate, PodClass>();
  for (const { template, upToDate, rejection: ofOlder } of workload.live) {
    if (inferred && template.spec === spec) live.set(template, first);
    cached(live, template, () =>
      classOf(template, {
        template: upToDate && !replacesByLike ? first : undefined,
        rejection: upToDate ? rejection : ofOlder,
      }),
    );
  }
  return { templates: { first, next }, live };
}

function nextRevision(labels: Labels, revisionLabel: string | undefined): Labels {
  return revisionLabel === undefined ? labels : { ...labels, [revisionLabel]: `${labelValue(labels, revisionLabel)}'` };
}
