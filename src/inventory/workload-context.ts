import type { Admission } from './admission';
import type { Catalog } from './catalog';
import type { Claims } from './disks/claims';
import type { CheckInput } from './input';
import type { NodeFacts } from './node-info';
import type { Release } from './release';

/** What it takes to turn an object, or a group of pods, into a workload. */
export interface WorkloadContext extends Release {
  readonly input: CheckInput;
  readonly catalog: Catalog;

  /** The cluster's own, by name. */
  readonly nodes: ReadonlyMap<string, NodeFacts>;
  readonly admission: Admission;
  readonly claims: Claims;
}
