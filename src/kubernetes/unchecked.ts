/** Something that a reader could take for checked, and that was not. */
export interface Unchecked {
  /** What it is: an object as `Kind/namespace/name`, a file, or a part of the check such as `drills`. */
  readonly what: string;

  /** Why it was not checked, and how to have it checked. */
  readonly reason: string;
}
