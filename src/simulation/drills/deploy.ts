import { type ResultsByWorkload, worseOf } from '../results';
import type { Trial } from '../trial';

/** Deploys the workloads one after the other. */
export function deployDrill(trial: Trial, outcomes: ResultsByWorkload): void {
  for (const workload of outcomes.keys()) trial.deploy(workload);
  for (const [workload, outcome] of outcomes) {
    const worse = worseOf(outcome.deployed, trial, workload);
    if (worse === outcome.deployed) continue;
    outcome.deployed = worse;
    outcome.deployedUnder = trial.loop.order;
    // Full recoveries were kept only to go with the deploy that this one replaces.
    for (const [zone, { nodes }] of outcome.afterLoss) {
      if (nodes.length === workload.replicas) outcome.afterLoss.delete(zone);
    }
  }
  trial.markDeployed();
}
