import type { AnalyzedWorkload, ZoneLoss } from './result';
import type { Inventory } from '../inventory';
import type { NodeInfo } from '../inventory/nodes/node-info';
import type { CheckedWorkload } from '../inventory/workloads';
import { zonesAmong } from '../kubernetes/zones';
import type { WorkloadResult } from '../rules/finding';
import { simulate, type SimulationOptions } from '../simulation';
import type { DrillResults, RunningPods } from '../simulation/results';
import { countBy } from '../support/collections';

/** A workload's outcome, completed for every zone. */
export interface Verdict extends DrillResults {
  readonly deployed: RunningPods;

  /** Every replica runs, under every order. */
  readonly whole: boolean;
}

/** Runs the drills. */
export function verdictsOf(inventory: Inventory, options: SimulationOptions): Map<CheckedWorkload, Verdict> {
  const outcomes = simulate(inventory, options);
  const zones = zonesAmong(inventory.nodes);
  return new Map(
    inventory.workloads.map((workload) => {
      const outcome = outcomes.get(workload)!;
      const deployed = outcome.deployed!;
      const untouched = { ...deployed, before: deployed.nodes };
      const afterLoss = new Map(zones.map((zone) => [zone, outcome.afterLoss.get(zone) ?? untouched]));
      return [workload, { ...outcome, deployed, afterLoss, whole: deployed.nodes.length === workload.replicas }];
    }),
  );
}

/** The zones whose loss leaves at most that many pods, the worst first, and among those one whose cause is known. */
export function lossesLeaving({ afterLoss }: Verdict, atMost: number): [zone: string, standing: RunningPods][] {
  return [...afterLoss]
    .filter(([, { nodes }]) => nodes.length <= atMost)
    .sort(([, a], [, b]) => a.nodes.length - b.nodes.length || Number(!a.diagnosis) - Number(!b.diagnosis));
}

function podsByNode(nodes: readonly NodeInfo[]): Map<string, number> {
  return countBy(
    [...nodes].sort((a, b) => a.position - b.position),
    ({ name }) => name,
  );
}

/** A workload's row in the report. */
export function analyzedWorkload(workload: CheckedWorkload, verdict: Verdict | undefined): AnalyzedWorkload {
  const { subject, namespace, set, replicas } = workload;
  const losses = verdict?.whole ? [...verdict.afterLoss] : [];
  const result: WorkloadResult = {
    kind: subject.object.kind,
    namespace,
    name: set.name,
    replicas,
    ...(verdict && {
      running: verdict.deployed.nodes.length,
      placement: Object.fromEntries(podsByNode(verdict.deployed.nodes)),
    }),
    ...(verdict?.whole && {
      ...(set.update && { rollout: verdict.stuckRollout ? 'stuck' : 'completes' }),
      drain: verdict.blockedDrain ? 'blocked' : 'completes',
      recovered: Object.fromEntries(losses.map(([zone, { nodes }]) => [zone, nodes.length])),
    }),
  };
  const lossOf = (zone: string): ZoneLoss | undefined => {
    const recovery = verdict?.whole ? verdict.afterLoss.get(zone) : undefined;
    return recovery && { before: podsByNode(recovery.before), after: podsByNode(recovery.nodes) };
  };
  return { result, lossOf };
}
