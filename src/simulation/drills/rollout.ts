import { upToDatePods, whyRolloutSticks } from '../observe';
import type { Recorder } from '../recorder';
import type { Trial } from '../trial';

/** Changes each pod template in turn. */
export function rolloutDrill(trial: Trial, recorder: Recorder): void {
  const isLive = trial.model.inventory.start === 'live';
  for (const workload of [...trial.controllers.keys()]) {
    const sample = recorder.sampleOf(workload);
    if (!workload.subject.reported || workload.set.update === undefined || !sample.whole || sample.rolloutStuck) {
      continue;
    }
    trial.controllerOf(workload).changeTemplate();
    trial.settle();
    const upToDate = upToDatePods(trial, workload);
    const isStuck = upToDate < workload.replicas;
    if (isStuck) {
      sample.rolloutStuck = true;
      recorder.of(workload).stuckRollout ??= {
        upToDate,
        diagnosis: whyRolloutSticks(trial, workload),
        atStart: false,
      };
    }
    // After a fresh install, any placement that rollouts lead to is as likely as the first, so the next goes on from it.
    if (isLive) trial.restoreAll();
    else if (isStuck) trial.restore(workload);
  }
  trial.restoreAll();
}
