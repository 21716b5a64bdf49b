// What may help a workload or a group to survive a loss.
import { type Offer, offerToSpread } from '.';
import type { Inventory } from '../../inventory';
import type { Loss } from '../../inventory/losses';
import type { Objective } from '../../inventory/objectives';
import type { Workload } from '../../inventory/workload';
import type { LossResults } from '../../simulation/results';

export interface MissedObjective {
  readonly objective: Objective;
  readonly loss: Loss;

  /** The label whose values the loss goes by. */
  readonly key?: string;
  readonly miss: 'keeps-too-few' | 'stays-short' | 'too-slow';

  /** Undefined where the loss takes none of its pods, and too few run anyway. */
  readonly results?: LossResults;
}

export function objectiveOffer(unit: Workload, inventory: Inventory, { key }: MissedObjective): Offer {
  return offerToSpread(unit, inventory, key === undefined ? [] : [key]);
}

export function offSpotOffer(unit: Workload, inventory: Inventory): Offer {
  return offerToSpread(unit, inventory, []);
}
