import { isIdle } from '../../inventory/workload';
import { nextCountDown } from '../../kubernetes/scale-down';
import { runningNodes, waitingPods } from '../observe';
import { footprintOf, type Recorder } from '../recorder';
import type { Trial } from '../trial';

/** Scales each autoscaled workload to its maximum and back to its minimum, while the others stay as they are. */
export function maximumDrill(trial: Trial, recorder: Recorder): void {
  for (const workload of [...trial.controllers.keys()]) {
    const { autoscaler, subject } = workload;
    const sample = recorder.sampleOf(workload);
    if (autoscaler === undefined || autoscaler.max === autoscaler.min || !subject.reported || !sample.whole) continue;
    if (workload.replicas === 0 && !isIdle(workload)) continue;
    const results = recorder.of(workload);
    const controller = trial.controllerOf(workload);
    controller.scale(autoscaler.max);
    trial.settle();
    results.atMaximum = recorder.worseOf(results.atMaximum, trial, workload);
    sample.shortAtMaximum = waitingPods(trial, workload).length > 0;

    const min = Math.max(1, autoscaler.min);
    let count: number | undefined = autoscaler.max;
    while (count !== undefined && count > min) {
      count = nextCountDown(autoscaler.scaleDown, count, min);
      controller.scale(count ?? autoscaler.max);
      trial.settle();
    }
    if (count !== undefined) {
      results.afterScaleIn = recorder.worseOf(results.afterScaleIn, trial, workload);
      sample.afterScaleIn = footprintOf(runningNodes(trial, workload));
    }
    trial.restoreAll();
  }
}
