import { type ResultsByWorkload, worseOf } from '../results';
import type { Trial } from '../trial';

/** Scales each autoscaled workload to its maximum, while the others stay as deployed. */
export function maximumDrill(trial: Trial, outcomes: ResultsByWorkload): void {
  for (const [workload, outcome] of outcomes) {
    const controller = trial.controllers.get(workload);
    if (controller === undefined || workload.maxReplicas === undefined) continue;
    controller.scaleUp(workload.maxReplicas);
    trial.settle();
    outcome.atMaximum = worseOf(outcome.atMaximum, trial, workload);
    trial.restoreAll();
  }
}
