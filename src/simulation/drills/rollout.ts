import type { Records } from './record';
import type { Trial } from '../trial';

/** Changes each pod template in turn. A rollout that sticks is undone, so that it does not hold up those after it. */
export function rolloutDrill(trial: Trial, records: Records): void {
  for (const [workload, controller] of [...trial.controllers]) {
    if (workload.set.update === undefined) continue;
    controller.changeTemplate();
    trial.settle();
    const upToDate = controller.upToDate();
    if (upToDate === workload.replicas) continue;
    // Every bound pod becomes ready, so only one without a node can hold a rollout up.
    records.get(workload)!.stuckRollout ??= { upToDate, diagnosis: trial.diagnosis(workload)! };
    trial.restore(workload);
  }
  trial.restoreAll();
}
