import { ZONE_LOSS } from '../inventory/losses';
import type { LossOutcomes } from '../simulation/outcomes';
import type { DrillResults, Sample } from '../simulation/results';

/** The zones' losses, if the worst leaves at most that many pods in the end. */
export function zoneLossLeaving(result: DrillResults | undefined, atMost: number): LossOutcomes | undefined {
  const results = result?.losses.get(ZONE_LOSS);
  return results !== undefined && results.slowest.recovered <= atMost ? results : undefined;
}

/** The pods that run after the worst zone's loss, under one order. */
export function fewestRecoveredIn({ losses, start }: Sample): number {
  return losses.get(ZONE_LOSS)?.recovered ?? start.pods;
}
