import { type Allowance, allowanceOf, allowsEviction, type Budget } from '../budget';
import type { Controller } from '../controllers/controller';
import { Condition, type SimNode } from '../nodes';
import type { BlockedDrain, Outcomes } from '../outcome';
import { Phase, type Pod } from '../pods';
import type { Rehearsal } from '../rehearsal';

/** The most steps that the cluster takes between two evictions of one pass. */
const STEPS_BETWEEN_EVICTIONS = 6;

/** Cordons each node in turn, evicts the pods found there, and uncordons it. */
export function drainDrill(rehearsal: Rehearsal, outcomes: Outcomes): void {
  const { cluster } = rehearsal.world;
  const drain = new Drain(rehearsal);
  for (const node of cluster.presentNodes()) {
    const found = cluster.podsOn[node.index].filter((pod) => pod.phase === Phase.READY && rehearsal.takesPart(pod));
    if (found.length === 0) continue;
    cluster.setCondition(node.index, Condition.CORDONED);
    for (const pod of drain.evict(found)) outcomes.get(pod.owner!.workload)!.blockedDrain ??= drain.blockage(pod, node);
    cluster.setCondition(node.index, Condition.UP);
    rehearsal.settle();
  }
  rehearsal.restoreAll();
}

/** The eviction API, and `kubectl drain` as its client. */
class Drain {
  constructor(private readonly rehearsal: Rehearsal) {}

  /** Asks for each pod's eviction, pass after pass, until a pass evicts none. Gives the pods that stay. */
  public evict(pods: readonly Pod[]): Pod[] {
    const { world } = this.rehearsal;
    const { random } = world.order;
    let left = random.shuffled(pods);
    for (let before = Infinity; left.length > 0 && left.length < before;) {
      before = left.length;
      for (const pod of left) this.switchOver(pod);
      left = left.filter((pod) => {
        if (!this.mayEvict(pod)) return true;
        world.delete(pod);
        world.run(random.below(STEPS_BETWEEN_EVICTIONS));
        return false;
      });
      this.rehearsal.settle();
    }
    return left;
  }

  public blockage(pod: Pod, node: SimNode): BlockedDrain {
    const budgets = this.budgetsOf(pod);
    const waiting = budgets[0].covers.find(({ workload }) => this.rehearsal.readyPods(workload) < workload.replicas);
    return { node, budgets, allowance: this.allowanceOf(budgets[0]), refusal: waiting && this.rehearsal.refusal(waiting.workload) };
  }

  private mayEvict(pod: Pod): boolean {
    const budgets = this.budgetsOf(pod);
    return budgets.length === 0 || (budgets.length === 1 && allowsEviction(this.allowanceOf(budgets[0])));
  }

  private allowanceOf(budget: Budget): Allowance {
    return allowanceOf(budget, (workload) => this.rehearsal.readyPods(workload));
  }

  private budgetsOf(pod: Pod): readonly Budget[] {
    const role = pod.ordinal === this.controllerOf(pod).primary ? 'primary' : 'replica';
    return this.rehearsal.model.budgets.get(pod.owner!.workload)?.[role] ?? [];
  }

  /** An operator makes a ready pod on another node the primary. */
  private switchOver(pod: Pod): void {
    const controller = this.controllerOf(pod);
    if (pod.owner!.workload.set.roles === undefined || pod.ordinal !== controller.primary) return;
    controller.primary = controller.runningPods().find(({ node }) => node !== pod.node)?.ordinal ?? controller.primary;
  }

  private controllerOf(pod: Pod): Controller {
    return this.rehearsal.controllers.get(pod.owner!.workload)!;
  }
}
