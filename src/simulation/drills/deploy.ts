import { type Outcomes, worseStanding } from '../outcome';
import type { Rehearsal } from '../rehearsal';

/** Deploys the workloads one after the other. */
export function deployDrill(rehearsal: Rehearsal, outcomes: Outcomes): void {
  for (const workload of outcomes.keys()) rehearsal.deploy(workload);
  for (const [workload, outcome] of outcomes) outcome.deployed = worseStanding(outcome.deployed, rehearsal, workload);
  rehearsal.markDeployed();
}
