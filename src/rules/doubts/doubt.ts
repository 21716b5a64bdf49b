import type { Objective } from '../../inventory/objectives';
import type { Workload } from '../../inventory/workload';
import type { RuleContext } from '../rule';

/** Looks at the input once, and then says for each workload why a result is in doubt, if it is. */
export type DoubtFinder = (context: RuleContext) => (workload: Workload) => string | undefined;

export function waitsForNewPods({ keep, recoverWithinSeconds }: Objective): boolean {
  return keep === 0 || recoverWithinSeconds !== undefined;
}
