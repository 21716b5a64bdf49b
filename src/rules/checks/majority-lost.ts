import { objectiveMissed } from './objective-missed';
import { setsShareZone } from './sets-share-zone';
import { singleNode } from './single-node';
import { singleZone } from './single-zone';
import { zoneLossUnrecovered } from './zone-loss-unrecovered';
import { membersOf, type Workload } from '../../inventory/workload';
import { QUORUM_ANNOTATION } from '../../kubernetes/well-known';
import { Severity } from '../finding';
import { adviceOnMajority } from '../majority';
import { eachDrilled, type Rule } from '../rule';

/** Of a set that is known from its pods alone, the annotation was not seen. */
function saysNothing({ subject, set, inferred }: Workload): boolean {
  return subject.object.kind === 'StatefulSet' && !inferred && set.quorum === undefined;
}

export const majorityLost: Rule = {
  id: 'majority-lost',
  severity: Severity.WARNING,
  impact: 'loss',
  summary: "A zone's loss takes half of a StatefulSet, and nobody has said whether it needs a quorum.",
  needsDrills: true,
  lacksPods: 'after-zone-loss',
  yieldsTo: [singleNode, objectiveMissed, singleZone, setsShareZone, zoneLossUnrecovered],
  check: eachDrilled((unit, result, context) => {
    const isOpen = unit.replicas >= 3 && membersOf(unit).every(saysNothing);
    const advice = isOpen ? adviceOnMajority(unit, result, context) : undefined;
    if (advice === undefined) return undefined;
    return {
      ...advice,
      message: `${advice.message} Nothing says whether they need one.`,
      remedy: `${advice.remedy} If they need none, set the annotation ${QUORUM_ANNOTATION}: "false", or quorum: false.`,
    };
  }),
};
