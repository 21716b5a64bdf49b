import type { DrillResults, RunningPods } from '../simulation/results';

/** The zones whose loss leaves at most that many pods, the worst first, and among those one whose cause is known. */
export function lossesLeaving({ afterLoss }: DrillResults, atMost: number): [zone: string, recovery: RunningPods][] {
  return [...afterLoss]
    .filter(([, { nodes }]) => nodes.length <= atMost)
    .sort(([, a], [, b]) => a.nodes.length - b.nodes.length || Number(!a.diagnosis) - Number(!b.diagnosis));
}
