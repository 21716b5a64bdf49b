import { type Budget, budgetsByWorkload, type Role } from '../inventory/disruption';
import type { Revisions } from './controllers/controller';
import { daemonClassOf, startDaemons } from './controllers/daemon-set';
import { preFilter } from './scheduler/pre-filter';
import { Scheduler } from './scheduler/scheduler';
import { Cluster } from './state/cluster';
import { withLabelKeys } from '../kubernetes/selectors';
import { Phase, Pod, PodClass } from './state/pods';
import type { Inventory } from '../inventory';
import type { Workload } from '../inventory/workload';
import type { Labels } from '../kubernetes/types';
import type { MinorVersion } from '../kubernetes/version';

/** A cluster with its existing pods and DaemonSets in place. All orders and drills share it, and leave it as they found it. */
export class Model {
  public readonly cluster: Cluster;
  public readonly scheduler: Scheduler;
  public readonly revisions: ReadonlyMap<Workload, Revisions>;
  public readonly budgets: ReadonlyMap<Workload, Record<Role, Budget[]>>;
  public readonly daemons: readonly PodClass[];

  constructor({ nodes, existingPods, daemonSets, workloads, budgets, namespaceLabels, version }: Inventory) {
    const cluster = (this.cluster = new Cluster(nodes));
    this.revisions = new Map(workloads.map((workload) => [workload, revisionsOf(workload, version)]));
    this.budgets = budgetsByWorkload(budgets);
    this.daemons = daemonSets.map((daemonSet) => daemonClassOf(daemonSet, version));

    const existing = existingPods.map((pod) => new PodClass(pod, version));
    const scheduled = [...this.revisions.values()].flatMap(({ first, next }) => [first, next]).concat(this.daemons);
    this.scheduler = new Scheduler(cluster, preFilter(scheduled, { cluster, existing, namespaceLabels, version }));

    const present = cluster.presentNodes();
    const numbers = new Map(present.map(({ name, index }) => [name, index]));
    existing.forEach((podClass, i) => {
      const node = numbers.get(podClass.spec.nodeName!);
      if (node !== undefined) this.placeExisting(podClass, node, existingPods[i].terminating);
    });
    for (const { index } of present) startDaemons(this.daemons, index, cluster, this.scheduler);
  }

  private placeExisting(podClass: PodClass, node: number, terminating: boolean): void {
    // Most existing pods only take up room, and drills are quicker for not meeting them.
    if (podClass.counters.length + podClass.hostPorts.length === 0) {
      this.cluster.nodeResources.book(podClass.requests, node, 1);
      return;
    }
    const pod = new Pod(podClass);
    this.cluster.bind(pod, node);
    if (terminating) this.cluster.retire(pod);
    pod.phase = terminating ? Phase.TERMINATING : Phase.READY;
  }
}

function revisionsOf(
  { namespace, labels, spec, set: { controller, selector, revisionLabel } }: Workload,
  version?: MinorVersion,
): Revisions {
  const revision = (podLabels: Labels): PodClass => {
    // A Deployment's ReplicaSets select by revision, and a StatefulSet does not.
    const keys = controller === 'Deployment' && revisionLabel !== undefined ? [revisionLabel] : [];
    return new PodClass({ namespace, labels: podLabels, spec }, version, withLabelKeys(selector, keys, podLabels));
  };
  return {
    first: revision(labels),
    next: revision(revisionLabel === undefined ? labels : { ...labels, [revisionLabel]: `${labels[revisionLabel]}'` }),
  };
}
