import type { Outcomes } from '../outcome';
import type { Rehearsal } from '../rehearsal';

/** Changes each pod template in turn. A rollout that sticks is undone, so that it does not hold up those after it. */
export function rolloutDrill(rehearsal: Rehearsal, outcomes: Outcomes): void {
  for (const [workload, controller] of [...rehearsal.controllers]) {
    if (workload.set.update === undefined) continue;
    controller.changeTemplate();
    rehearsal.settle();
    const upToDate = controller.upToDate();
    if (upToDate === workload.replicas) continue;
    // Every bound pod becomes ready, so only one without a node can hold a rollout up.
    outcomes.get(workload)!.stuckRollout ??= { upToDate, refusal: rehearsal.refusal(workload)! };
    rehearsal.restore(workload);
  }
  rehearsal.restoreAll();
}
