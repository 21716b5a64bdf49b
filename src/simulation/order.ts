import { Random } from './random';

/** How likely each sort of step is to come next, beside a controller's at 1. */
export interface Pace {
  readonly schedule: number;
  readonly retry: number;
  readonly start: number;
  readonly stop: number;
}

/** One way to settle all that a real cluster leaves to chance: ties between nodes, and which of its parts acts first. */
export interface Order {
  readonly seed: number;
  readonly random: Random;
  readonly pace: Pace;

  /** Ties go to the node, or else the zone, of the workload's previous pod. That is the worst case for spread, and rare by chance. */
  readonly crowds: boolean;

  /**
   * Each search for a sample of nodes starts anywhere, and not where the last one ended.
   * Other people's pods move the start, and so do the scheduler's own workers, which race each other through the nodes.
   */
  readonly busy: boolean;
}

// Pods take far longer to start and to stop than controllers take to react, and either may be the quicker of the two.
const SLOW = 1e-4;
const FIRST_PACES: readonly Pace[] = [
  { schedule: 1, retry: 0.1, start: SLOW, stop: SLOW },
  { schedule: 1, retry: 0.1, start: SLOW, stop: SLOW ** 2 },
  { schedule: 1, retry: 0.1, start: SLOW ** 2, stop: SLOW },
];

export function orderOf(seed: number): Order {
  const random = new Random(seed);
  const speed = (): number => random.pick([SLOW, 0.03, 1]);
  const pace = FIRST_PACES[seed] ?? {
    schedule: random.pick([0.2, 1, 5]),
    retry: speed(),
    start: speed(),
    stop: speed(),
  };
  return { seed, random, pace, crowds: seed % 4 === 0, busy: seed % 2 === 1 };
}
