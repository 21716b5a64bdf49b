import { type Records, worseOf } from './drills/record';
import type { Trial } from './trial';

/** Deploys the workloads one after the other. */
export function makeStartingState(trial: Trial, records: Records): void {
  for (const workload of records.keys()) trial.deploy(workload);
  for (const [workload, result] of records) {
    const worse = worseOf(result.start, trial, workload);
    if (worse === result.start) continue;
    result.start = worse;
    result.deployedUnder = trial.loop.order;
    // Full recoveries were kept only to go with the deploy that this one replaces.
    for (const [zone, { nodes }] of result.afterLoss) {
      if (nodes.length === workload.replicas) result.afterLoss.delete(zone);
    }
  }
  trial.markStart();
}
