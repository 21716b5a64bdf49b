import { type Records, worseOf } from './record';
import type { Trial } from '../trial';

/** Scales each autoscaled workload to its maximum, while the others stay as start. */
export function maximumDrill(trial: Trial, records: Records): void {
  for (const [workload, result] of records) {
    const controller = trial.controllers.get(workload);
    if (controller === undefined || workload.maxReplicas === undefined) continue;
    controller.scaleUp(workload.maxReplicas);
    trial.settle();
    result.atMaximum = worseOf(result.atMaximum, trial, workload);
    trial.restoreAll();
  }
}
