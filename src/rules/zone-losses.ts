import type { WorkloadResult } from './finding';
import { ZONE_LOSS } from '../inventory/losses';
import type { DrillResults, LossResults, Sample } from '../simulation/results';
import { maxOf } from '../support/collections';

/** The zones' losses, if the worst leaves at most that many pods in the end. */
export function zoneLossLeaving({ losses }: DrillResults, atMost: number): LossResults | undefined {
  const results = losses.get(ZONE_LOSS);
  return results !== undefined && results.slowest.recovered <= atMost ? results : undefined;
}

/** The pods that run after the worst zone's loss. */
export function fewestRecovered(result: DrillResults): number {
  return zoneLossLeaving(result, Infinity)?.slowest.recovered ?? result.start.nodes.length;
}

/** The same, under one order. */
export function fewestRecoveredIn({ losses, start }: Sample): number {
  return losses.get(ZONE_LOSS)?.recovered ?? start.pods;
}

export function missingAfterZoneLoss({ replicas, recovered = {} }: WorkloadResult): number {
  return maxOf(Object.values(recovered), (pods) => replicas - pods);
}
