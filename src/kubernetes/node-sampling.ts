export const MIN_CANDIDATES = 100;

/** How many fitting nodes the scheduler looks for before it scores them: all up to 100, then from half of them down to a twentieth. */
export function candidatesWanted(nodes: number): number {
  return Math.max(MIN_CANDIDATES, Math.floor((nodes * Math.max(5, 50 - Math.floor(nodes / 125))) / 100));
}
