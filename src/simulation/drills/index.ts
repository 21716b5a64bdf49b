import { drainDrill } from './drain';
import type { Drill } from './drill';
import { lossDrill } from './loss';
import { maximumDrill } from './maximum';
import { rolloutDrill } from './rollout';
import type { Inventory } from '../../inventory';

/**
 * In the order in which they run. The drain and the losses come last: with ample room they draw no random numbers,
 * which would change the result of any drill after them.
 */
export function drillsFor({ losses }: Inventory): Drill[] {
  return [rolloutDrill, maximumDrill, drainDrill, ...losses.map(lossDrill)];
}
