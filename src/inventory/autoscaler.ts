import type { ScaleDownRules } from '../kubernetes/scale-down';
import type { Subject } from './catalog';

export interface Autoscaler {
  readonly subject: Subject;

  /** `Kind name`, as written. */
  readonly reference: string;
  readonly target?: Subject;
  readonly min: number;
  readonly max: number;
  readonly scaleDown?: ScaleDownRules;
}
