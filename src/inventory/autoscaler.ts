import type { Subject } from './catalog';
import type { ScaleDownRules } from '../kubernetes/scale-down';

export interface Autoscaler {
  readonly subject: Subject;

  /** `Kind name`, as written. */
  readonly reference: string;
  readonly target?: Subject;
  readonly min: number;
  readonly max: number;
  readonly scaleDown?: ScaleDownRules;
}
