import { singleNode } from './single-node';
import { Severity } from '../finding';
import { adviceOnMajority } from '../majority';
import { eachDrilled, type Rule } from '../rule';

export const quorumLost: Rule = {
  id: 'quorum-lost',
  severity: Severity.ERROR,
  impact: 'loss',
  summary: "A zone's loss leaves half the members or fewer.",
  needsDrills: true,
  lacksPods: 'after-zone-loss',
  yieldsTo: [singleNode],
  check: eachDrilled((unit, result, context) =>
    unit.set.quorum && unit.replicas > 1 ? adviceOnMajority(unit, result, context) : undefined,
  ),
};
