/** One operation of a JSON Patch (RFC 6902). */
export interface PatchOperation {
  /** `add`, `replace` or `remove`. */
  readonly op: string;

  /** A JSON Pointer into the object. */
  readonly path: string;

  /**
   * The new value.
   * @default - absent for `remove`
   */
  readonly value?: any;
}

/** Changes to one object. */
export interface ObjectPatch {
  /** The object, as `Kind/namespace/name`. */
  readonly object: string;

  /** The operations, in order. */
  readonly patch: PatchOperation[];
}

/** Nodes to add to the cluster. */
export interface NodesToAdd {
  /** The name of a node whose size, zone, labels and taints they have. */
  readonly like: string;

  /** How many. */
  readonly count: number;
}

/** A change with which the check was run again: the finding went, and nothing as bad came in its place. */
export interface Fix {
  /** Changes to objects that are there. */
  readonly patches: ObjectPatch[];

  /** Whole objects to add. */
  readonly create: any[];

  /** The fewest nodes that help, where no edit does. */
  readonly addNodes: NodesToAdd[];

  /**
   * Workloads whose pods have only drifted, so that `kubectl rollout restart` is enough.
   * @default - absent when no restart is needed
   */
  readonly restart?: string[];

  /**
   * The same change as props of the construct that made the object, in TypeScript.
   * @default - absent unless the check ran at synth, and one of this library's constructs has such props
   */
  readonly props?: string;

  /**
   * `patches` and `create` as a diff of YAML, for reading.
   * @default - absent when both are empty
   */
  readonly diff?: string;
}

/** The construct that made an object. */
export interface ConstructSource {
  /** Its path in the construct tree. */
  readonly path: string;

  /**
   * The source file that creates it.
   * @default - absent when that was not recorded
   */
  readonly file?: string;

  /**
   * The line in that file.
   * @default - absent when that was not recorded
   */
  readonly line?: number;
}
