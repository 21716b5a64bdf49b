import type { Subject } from './catalog';
import type { ScaleDownRules } from '../kubernetes/scale-down';
import type { ReplicaRange } from '../kubernetes/scaling';

export interface Autoscaler extends ReplicaRange {
  readonly subject: Subject;

  /** `Kind name`, as written. */
  readonly reference: string;
  readonly target?: Subject;
  readonly scaleDown?: ScaleDownRules;
}
