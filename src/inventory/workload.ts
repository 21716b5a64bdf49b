import type { PodSet } from '../kinds';
import type { Labelled } from '../kubernetes/label-index';
import type { PodSpec } from '../kubernetes/types';
import type { Diagnosis } from '../simulation/scheduler/diagnosis';

/** A set of pods to run. Its `labels` are those of the pods at first, with their revision. */
export interface Workload extends Labelled {
  readonly set: PodSet;

  /** As the API server admits it. */
  readonly spec: PodSpec;
  readonly replicas: number;

  /** Set when an autoscaler may go above `replicas`. */
  readonly maxReplicas?: number;

  /** Why the API server would refuse every one of its pods. */
  readonly rejection?: Diagnosis;

  /** Claims on zonal volumes that all its pods mount, by name. */
  readonly sharedClaims: readonly string[];
}
