import { type Outcomes, worseStanding } from '../outcome';
import type { Rehearsal } from '../rehearsal';

/** Scales each autoscaled workload to its maximum, while the others stay as deployed. */
export function maximumDrill(rehearsal: Rehearsal, outcomes: Outcomes): void {
  for (const [workload, outcome] of outcomes) {
    const controller = rehearsal.controllers.get(workload);
    if (controller === undefined || workload.maxReplicas === undefined) continue;
    controller.scaleUp(workload.maxReplicas);
    rehearsal.settle();
    outcome.atMaximum = worseStanding(outcome.atMaximum, rehearsal, workload);
    rehearsal.restoreAll();
  }
}
