import type { Explanation } from '../../inventory/explanation';
import type { Workload } from '../../inventory/workload';
import type { DrillResults, ZoneLoss } from '../../simulation/results';
import { listed } from '../../support/words';
import { Severity } from '../finding';
import { harmToNeighbours } from '../neighbours';
import { type Advice, drillProblems, oddsOf, type Rule, type RuleContext } from '../rule';
import { quorumLost } from './quorum-lost';
import { singleNode } from './single-node';
import { singleReplica } from './single-replica';
import { singleZone } from './single-zone';
import { toleratesNodeFailure } from './tolerates-node-failure';
import { offerToPlace, offerToSpread } from '../edits';
import { spreadRemedy } from '../spreading';
import { fewestRecovered, lossesLeaving, missingAfterZoneLoss } from '../zone-losses';

function causeOf(workload: Workload, { diagnosis, evictionsStopped }: ZoneLoss, topologyKey: string): Explanation {
  if (diagnosis !== undefined) return diagnosis;
  if (evictionsStopped) {
    return {
      cause: 'the node controller evicts nothing while most of a small zone is down, but not all of it',
      remedy: `Spread the zone's nodes over more values of ${topologyKey}, so that none has 55% of them.`,
    };
  }
  if (workload.set.controller === 'StatefulSet') {
    return { cause: 'members on an unreachable node are not replaced', remedy: spreadRemedy(workload, topologyKey) };
  }
  if (workload.inferred && workload.live.some(({ claims }) => claims.length > 0)) {
    return {
      cause: 'pods with disks on an unreachable node are not replaced',
      remedy: spreadRemedy(workload, topologyKey),
    };
  }
  return {
    cause: 'their replacements are bound to the unreachable nodes',
    remedy: 'Remove nodeName, or the toleration that allows it.',
  };
}

function judge(workload: Workload, result: DrillResults, context: RuleContext): Advice | undefined {
  const { topologyKey } = context;
  const { replicas, set } = workload;
  const before = Math.min(replicas, result.start.nodes.length);
  // No StatefulSet's pod is replaced while its node is unreachable, so there only the survivors count.
  const atMost = Math.min(set.controller === 'StatefulSet' ? 0 : Infinity, before - 1);
  const [worst, ...others] = lossesLeaving(result, atMost);
  if (worst === undefined) return undefined;
  const [zone, loss] = worst;
  const { cause, remedy } = causeOf(workload, loss, topologyKey);
  const left = `${loss.nodes.length} of ${replicas} pods ${loss.nodes.length === 1 ? 'runs' : 'run'}`;
  const alike = others.length > 0 ? ` It also stays short without ${listed(others.map(([name]) => name))}.` : '';
  return {
    message: `After the loss of zone ${zone}, ${left}: ${cause}.${alike}`,
    remedy,
    missingPods: replicas - loss.nodes.length,
    odds: oddsOf(result, (sample) => (sample.fewestRecovered ?? before) <= atMost),
    offer: () =>
      loss.diagnosis
        ? offerToPlace(workload, context, loss.diagnosis)
        : { edits: offerToSpread(workload, context, [topologyKey]).edits },
  };
}

export const zoneLossUnrecovered: Rule = {
  id: 'zone-loss-unrecovered',
  severity: Severity.WARNING,
  tellsOf: 'loss',
  summary: "Pods do not come back after a zone's loss.",
  needsDrills: true,
  missingIn: missingAfterZoneLoss,
  yieldsTo: [singleNode, quorumLost, singleReplica, singleZone, toleratesNodeFailure],
  check: (context) => [
    ...drillProblems(context, (workload, result) => judge(workload, result, context)),
    ...harmToNeighbours(context, (workload, after, before) =>
      after.whole && fewestRecovered(after) < fewestRecovered(before) ? judge(workload, after, context) : undefined,
    ),
  ],
};
