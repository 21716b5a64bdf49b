import { quorumLost } from './quorum-lost';
import { singleNode } from './single-node';
import { singleZone } from './single-zone';
import { pinnedZoneOf } from '../../inventory/groups';
import { isGroup, ownOrPodLabel, type Workload } from '../../inventory/workload';
import { ROLLOUT_GROUP_LABEL } from '../../kubernetes/objectives';
import { listed } from '../../support/words';
import { Severity } from '../finding';
import { eachDrilled, oddsOf, type Rule } from '../rule';

/** Other groups, such as a spot and an on-demand Deployment, may well be meant to share their zones. */
function standsForAZone(member: Workload, topologyKey: string): boolean {
  return ownOrPodLabel(member, ROLLOUT_GROUP_LABEL) !== undefined || pinnedZoneOf(member, topologyKey) !== undefined;
}

export const setsShareZone: Rule = {
  id: 'sets-share-zone',
  severity: Severity.WARNING,
  summary: "Half or more of a group's sets, which each stand for a zone, have pods in the same one.",
  needsDrills: true,
  impact: 'loss',
  yieldsTo: [singleNode, quorumLost, singleZone],
  check: eachDrilled((unit, result, context) => {
    if (!isGroup(unit)) return undefined;
    const { members, set } = unit;
    const isTooMany = (sets = 0): boolean => sets > 1 && 2 * sets >= members.length;
    const { zone, sets = [] } = result.sharedZone ?? {};
    if (!isTooMany(sets.length) || !members.every((each) => standsForAZone(each, context.topologyKey))) {
      return undefined;
    }
    return {
      message:
        `${listed(sets.map((each) => each.set.name))} have pods in zone ${zone}, ` +
        `so its loss hits ${sets.length} of the ${members.length} sets of ${set.name} at once.`,
      remedy: `Pin each set to a zone of its own, with a nodeSelector on ${context.topologyKey}.`,
      loss: 'zone',
      odds: oddsOf(result, ({ setsInOneZone }) => isTooMany(setsInOneZone)),
    };
  }),
};
