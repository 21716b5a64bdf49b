import { Construct } from 'constructs';
import type * as Placeholders from './placeholders';
import type { SpareCapacityProps } from './props';
import { recordOrigin } from '../../support/origin';

/**
 * Placeholder pods that do nothing, and their PriorityClass, so that a node autoscaler keeps room for others.
 *
 * Any pod that finds no room takes a placeholder's at once. The placeholder then waits for the new node in its stead.
 */
export class SpareCapacity extends Construct {
  public constructor(scope: Construct, id: string, props: SpareCapacityProps) {
    super(scope, id);
    recordOrigin(this, 'SpareCapacity', new.target);
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- It needs the kinds, which are slow to load.
    (require('./placeholders') as typeof Placeholders).addPlaceholders(this, props, new.target !== SpareCapacity);
  }
}
