// What the rules on a majority of members have in common.
import { type Offer, offerToSpread, withEdits } from './edits';
import { raiseReplicas } from './edits/replicas';
import { lostInWords } from './lost';
import { ifRoom } from './room';
import { type Advice, oddsOf, type RuleContext } from './rule';
import { eligibleAmong, spreadRemedy } from './spreading';
import { fewestRecoveredIn, zoneLossLeaving } from './zone-losses';
import { isGroup, type Workload } from '../inventory/workload';
import { majorityOf } from '../kubernetes/objectives';
import { zonesAmong } from '../kubernetes/zones';
import type { DrillResults } from '../simulation/results';

/** Undefined where a majority outlives the loss of any zone. */
export function adviceOnMajority(workload: Workload, result: DrillResults, context: RuleContext): Advice | undefined {
  const { replicas } = workload;
  const worst = zoneLossLeaving(result, replicas / 2)?.slowest;
  if (worst === undefined) return undefined;
  const { loss, recovered } = worst;
  const zones = zonesAmong(eligibleAmong(context.nodes, workload)).length;
  const evenSpreadHelps = Math.ceil(replicas / zones) < replicas / 2;
  const offer = (): Offer => {
    const more = evenSpreadHelps ? [] : raiseReplicas(workload, replicas + 1);
    return withEdits(offerToSpread(workload, context, [context.topologyKey]), more);
  };
  const remedy = (): string => {
    if (isGroup(workload)) return 'Give it sets in three or more zones, so that no zone holds half the members.';
    if (zones < 3) return 'Give it nodes in three zones: with fewer, one zone always holds at least half the members.';
    if (evenSpreadHelps) return spreadRemedy(workload, context.topologyKey);
    return ifRoom(`Run ${replicas + 1} members, spread evenly over the zones.`, workload, context);
  };
  return {
    message: `Losing ${lostInWords(workload, worst, context)} leaves ${recovered} of ${replicas} members, and a majority is ${majorityOf(replicas)}.`,
    remedy: remedy(),
    loss: loss.name,
    missingPods: replicas - recovered,
    odds: oddsOf(result, (sample) => fewestRecoveredIn(sample) <= replicas / 2),
    offer: zones < 3 || isGroup(workload) ? undefined : offer,
  };
}
