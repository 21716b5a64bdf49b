/** A pool, as the drills see it. All its spare nodes share one. */
export interface Pool {
  readonly name: string;

  /** How many more nodes it may start. */
  readonly room: number;
}
