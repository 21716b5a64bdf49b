import type { Autoscaler } from './autoscalers';
import type { Subject } from './catalog';
import type { PodSet } from '../kinds';
import type { Labelled } from '../kubernetes/label-index';
import type { PodSpec } from '../kubernetes/types';
import type { Explanation } from './explanation';

/** A set of pods to run. Its `labels` are those of the pods at first, with their revision. */
export interface Workload extends Labelled {
  /** The object that makes the pods. */
  readonly subject: Subject;
  readonly set: PodSet;
  readonly autoscaler?: Autoscaler;

  /** As the API server admits it. */
  readonly spec: PodSpec;
  readonly replicas: number;

  /** Set when an autoscaler may go above `replicas`. */
  readonly maxReplicas?: number;

  /** Why the API server would refuse every one of its pods. */
  readonly rejection?: Explanation;

  /** Claims on zonal volumes that all its pods mount, by name. */
  readonly sharedClaims: readonly string[];

  /** Claims of which it is not known whether they tie its pods to a zone. */
  readonly unknownClaims: readonly string[];
}

/** Whether the rules judge a workload's availability. Jobs end, DaemonSets are everywhere anyway, and zero replicas are meant. */
export function isJudged({ set, replicas }: Workload): boolean {
  return set.controller !== 'Job' && set.controller !== 'DaemonSet' && replicas > 0;
}
