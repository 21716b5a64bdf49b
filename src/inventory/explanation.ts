/** Why pods do not run, and what to do about it. */
export interface Explanation {
  /** A clause, without its full stop. */
  readonly cause: string;
  readonly remedy: string;
}
