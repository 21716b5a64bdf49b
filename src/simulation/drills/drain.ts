import { allowsEviction, type Budget, type BudgetStatus, budgetStatusOf } from '../../inventory/disruption';
import type { NodeInfo } from '../../inventory/node-info';
import type { Controller } from '../controllers/controller';
import type { BlockedDrain } from '../results';
import type { Records } from './record';
import { NodeState } from '../state/node-state';
import { Phase, type Pod } from '../state/pods';
import type { Trial } from '../trial';

/** The most steps that the cluster takes between two evictions of one pass. */
const STEPS_BETWEEN_EVICTIONS = 6;

/** Cordons each node in turn, evicts the pods found there, and uncordons it. */
export function drainDrill(trial: Trial, records: Records): void {
  const { cluster } = trial.loop;
  const drain = new Drain(trial);
  for (const node of cluster.presentNodes()) {
    const found = cluster.podsOn[node.index].filter((pod) => pod.phase === Phase.READY && trial.takesPart(pod));
    if (found.length === 0) continue;
    cluster.setNodeState(node.index, NodeState.CORDONED);
    for (const pod of drain.evict(found)) records.get(pod.owner!.workload)!.blockedDrain ??= drain.blockage(pod, node);
    cluster.setNodeState(node.index, NodeState.UP);
    trial.settle();
  }
  trial.restoreAll();
}

/** The eviction API, and `kubectl drain` as its client. */
class Drain {
  constructor(private readonly trial: Trial) {}

  /** Asks for each pod's eviction, pass after pass, until a pass evicts none. Gives the pods that stay. */
  public evict(pods: readonly Pod[]): Pod[] {
    const { loop } = this.trial;
    const { random } = loop.order;
    let left = random.shuffled(pods);
    for (let before = Infinity; left.length > 0 && left.length < before;) {
      before = left.length;
      for (const pod of left) this.switchOver(pod);
      left = left.filter((pod) => {
        if (!this.mayEvict(pod)) return true;
        loop.delete(pod);
        loop.run(random.below(STEPS_BETWEEN_EVICTIONS));
        return false;
      });
      this.trial.settle();
    }
    return left;
  }

  public blockage(pod: Pod, node: NodeInfo): BlockedDrain {
    const budgets = this.budgetsOf(pod);
    const waiting = budgets[0].covers.find(({ workload }) => this.trial.readyPods(workload) < workload.replicas);
    return {
      node,
      budgets,
      status: this.budgetStatusOf(budgets[0]),
      diagnosis: waiting && this.trial.diagnosis(waiting.workload),
    };
  }

  private mayEvict(pod: Pod): boolean {
    const budgets = this.budgetsOf(pod);
    return budgets.length === 0 || (budgets.length === 1 && allowsEviction(this.budgetStatusOf(budgets[0])));
  }

  private budgetStatusOf(budget: Budget): BudgetStatus {
    return budgetStatusOf(budget, (workload) => this.trial.readyPods(workload));
  }

  private budgetsOf(pod: Pod): readonly Budget[] {
    const role = pod.ordinal === this.controllerOf(pod).primary ? 'primary' : 'replica';
    return this.trial.model.budgets.get(pod.owner!.workload)?.[role] ?? [];
  }

  /** An operator makes a ready pod on another node the primary. */
  private switchOver(pod: Pod): void {
    const controller = this.controllerOf(pod);
    if (pod.owner!.workload.set.roles === undefined || pod.ordinal !== controller.primary) return;
    controller.primary = controller.runningPods().find(({ node }) => node !== pod.node)?.ordinal ?? controller.primary;
  }

  private controllerOf(pod: Pod): Controller {
    return this.trial.controllers.get(pod.owner!.workload)!;
  }
}
