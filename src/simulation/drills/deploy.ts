import { type Outcomes, worseStanding } from '../outcome';
import type { Rehearsal } from '../rehearsal';

/** Deploys the workloads one after the other. */
export function deployDrill(rehearsal: Rehearsal, outcomes: Outcomes): void {
  for (const workload of outcomes.keys()) rehearsal.deploy(workload);
  for (const [workload, outcome] of outcomes) {
    const worse = worseStanding(outcome.deployed, rehearsal, workload);
    if (worse === outcome.deployed) continue;
    outcome.deployed = worse;
    outcome.deployedUnder = rehearsal.world.order;
    // Full recoveries were kept only to go with the deploy that this one replaces.
    for (const [zone, { nodes }] of outcome.afterLoss) {
      if (nodes.length === workload.replicas) outcome.afterLoss.delete(zone);
    }
  }
  rehearsal.markDeployed();
}
