import type { WorkloadResult } from './finding';
import type { DrillResults, ZoneLoss } from '../simulation/results';
import { maxOf } from '../support/collections';

/** The zones whose loss leaves at most that many pods: the worst first, and among those one whose cause is known. */
export function lossesLeaving({ afterLoss }: DrillResults, atMost: number): [zone: string, loss: ZoneLoss][] {
  const isExplained = ({ diagnosis }: ZoneLoss): number => Number(diagnosis !== undefined);
  return [...afterLoss]
    .filter(([, { nodes }]) => nodes.length <= atMost)
    .sort(([x, a], [y, b]) => a.nodes.length - b.nodes.length || isExplained(b) - isExplained(a) || (x < y ? -1 : 1));
}

/** The pods that run after the worst zone's loss. */
export function fewestRecovered(result: DrillResults): number {
  return lossesLeaving(result, Infinity)[0]?.[1].nodes.length ?? result.start.nodes.length;
}

export function missingAfterZoneLoss({ replicas, recovered = {} }: WorkloadResult): number {
  return maxOf(Object.values(recovered), (pods) => replicas - pods);
}
