import { singleNode } from './single-node';
import { singleZone } from './single-zone';
import { toleratesNodeFailure } from './tolerates-node-failure';
import { pinnedZoneOf } from '../../inventory/groups';
import { isGroup, type Workload } from '../../inventory/workload';
import type { DrillResults } from '../../simulation/results';
import { listed } from '../../support/words';
import { idsOfChain } from '../chains';
import { type Offer, offerToPlace, offerToSpread } from '../edits';
import { offerAtCause } from '../edits/objectives';
import { Severity } from '../finding';
import { whyNotBack } from '../loss-causes';
import { isUpToTies, lostInWords } from '../lost';
import { type Advice, eachDrilled, oddsOf, type Rule, type RuleContext } from '../rule';
import { podsRunning } from '../shortfall';
import { quorumLost } from './quorum-lost';
import { singleReplica } from './single-replica';
import { spreadRemedy } from '../spreading';
import { fewestRecoveredIn, zoneLossLeaving } from '../zone-losses';

/** No StatefulSet's pod is replaced while its node is unreachable, and a group's set for a zone is meant to go with it. */
function countsOnSurvivors(unit: Workload, topologyKey: string): boolean {
  const isZonal = isGroup(unit) && unit.members.some((member) => pinnedZoneOf(member, topologyKey) !== undefined);
  return isZonal || unit.set.controller === 'StatefulSet';
}

function judge(workload: Workload, result: DrillResults, context: RuleContext): Advice | undefined {
  const { topologyKey } = context;
  const { replicas } = workload;
  const before = Math.min(replicas, result.start.nodes.length);
  const atMost = Math.min(countsOnSurvivors(workload, topologyKey) ? 0 : Infinity, before - 1);
  const results = zoneLossLeaving(result, atMost);
  if (results === undefined) return undefined;

  const { loss, domain: zone, recovered, heldUpBy } = results.slowest;
  const others = [...results.byDomain]
    .filter(([name, left]) => name !== zone && left.recovered <= atMost)
    .map(([name]) => name)
    .sort();
  const { cause, remedy } = whyNotBack(workload, results, spreadRemedy(workload, topologyKey), context);
  const anyOf = (zones: readonly string[]): string => `zone ${listed(zones).replace(' and ', ' or ')}`;
  const also = others.length > 0 ? ` The loss of ${anyOf(others)} leaves it short too.` : '';
  const alike = isUpToTies(workload, results.slowest, context)
    ? ` Depending on ties, it is ${anyOf([zone, ...others])}.`
    : also;
  return {
    message: `After the loss of ${lostInWords(workload, results.slowest, context)}, ${podsRunning(recovered, replicas)}: ${cause}.${alike}`,
    remedy,
    loss: loss.name,
    missingPods: replicas - recovered,
    because: heldUpBy && idsOfChain(heldUpBy),
    odds: oddsOf(result, (sample) => fewestRecoveredIn(sample) <= atMost),
    offer: () => {
      if (heldUpBy !== undefined) return offerAtCause(heldUpBy, loss, context);
      if (results.diagnosis === undefined) {
        return { ...offerToSpread(workload, context, [topologyKey]), nodesFor: undefined };
      }
      // A node in one of several zones can stand in for another, so only a sole one is left out.
      const lost: Offer['lost'] = others.length === 0 ? (node) => node.zone === zone : undefined;
      return { ...offerToPlace(workload, context, results.diagnosis), lost };
    },
  };
}

export const zoneLossUnrecovered: Rule = {
  id: 'zone-loss-unrecovered',
  severity: Severity.WARNING,
  impact: 'loss',
  summary: "Pods do not come back after a zone's loss.",
  needsDrills: true,
  lacksPods: 'after-zone-loss',
  yieldsTo: [singleNode, quorumLost, singleReplica, singleZone, toleratesNodeFailure],
  check: eachDrilled(judge),
};
