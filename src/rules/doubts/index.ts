// Where the drills' results for a workload rest on a guess. Such a result is unchecked, and proves no objective.
import { refusedByService, undrainedNodes, zonesOfService } from './clouds';
import { guardedEvictions, operatorsRollout, unknownOwner } from './controllers';
import { type DoubtFinder, waitsForNewPods } from './doubt';
import { attachLimits, descheduler, otherQuotas, schedulerProfile, storageCapacity } from './left-out';
import { doubtfulWebhook } from './webhooks';
import type { Objective } from '../../inventory/objectives';
import { isReported, membersOf, type Workload } from '../../inventory/workload';
import type { Unchecked } from '../../kubernetes/unchecked';
import { cached, groupBy } from '../../support/collections';
import { listed } from '../../support/words';
import type { RuleContext } from '../rule';

/**
 * What the drills cannot settle for a workload.
 * - `pods`: whether its pods get a node at all, so that none of its results counts.
 * - `placement`: where they are. The results stand, and prove no objective.
 * - `zones`: the same, but only for losses of more than one node.
 * - `replacement`: whether anything makes a new pod for a lost one, so that there is no time of recovery.
 * - `admission`: whether a webhook lets that pod be made. The time stands, and proves no objective.
 */
type Aspect = 'pods' | 'placement' | 'zones' | 'replacement' | 'admission' | 'drain' | 'rollout';

interface Doubt {
  readonly about: Aspect;
  readonly reason: string;
}

const FINDERS: readonly (readonly [about: Aspect, finder: DoubtFinder])[] = [
  ['pods', refusedByService],
  ['zones', zonesOfService],
  ['drain', undrainedNodes],
  ['replacement', unknownOwner],
  ['drain', guardedEvictions],
  ['rollout', operatorsRollout],
  ['placement', attachLimits],
  ['placement', storageCapacity],
  ['placement', otherQuotas],
  ['placement', descheduler],
  ['placement', schedulerProfile],
  ['admission', doubtfulWebhook],
];

const byResults = new WeakMap<object, (workload: Workload) => Doubt[]>();

/** Those about a workload, or about the members of a group. Without drills there are no results to doubt. */
function doubtsAbout(unit: Workload, context: RuleContext): Doubt[] {
  const { results } = context;
  if (results.size === 0) return [];
  const doubtsOf = cached(byResults, results, () => {
    const finders = FINDERS.map(([about, finder]) => ({ about, reasonFor: finder(context) }));
    const known = new Map<Workload, Doubt[]>();
    const find = (workload: Workload): Doubt[] =>
      finders.flatMap(({ about, reasonFor }) => {
        const reason = reasonFor(workload);
        return reason === undefined ? [] : { about, reason };
      });
    return (workload: Workload) => (results.has(workload) ? cached(known, workload, () => find(workload)) : []);
  });
  return membersOf(unit).flatMap(doubtsOf);
}

export function isInDoubt(unit: Workload, aspect: Aspect, context: RuleContext): boolean {
  return doubtsAbout(unit, context).some(({ about }) => about === aspect);
}

function bearsOn({ about }: Doubt, objective: Objective): boolean {
  if (about === 'zones') return objective.loss !== 'node' && objective.loss !== 'spot';
  if (about === 'replacement' || about === 'admission') return waitsForNewPods(objective);
  return about === 'pods' || about === 'placement';
}

/** All that a workload or a group needs, directly or through others. */
function neededBy(unit: Workload, { links }: RuleContext): Workload[] {
  const own = membersOf(unit);
  return [...links.withAllNeeded(own)].slice(own.length);
}

/** Whether drills that meet an objective still do not prove it. */
export function isUnproven(unit: Workload, objective: Objective, context: RuleContext): boolean {
  return [unit, ...neededBy(unit, context)].some((each) =>
    doubtsAbout(each, context).some((doubt) => bearsOn(doubt, objective)),
  );
}

function unprovenThroughNeeds(context: RuleContext): Unchecked[] {
  return [...context.objectives.byUnit].flatMap(([unit, objectives]) => {
    const reasons = (unit.subject.reported ? neededBy(unit, context) : []).flatMap((needed) =>
      doubtsAbout(needed, context)
        .filter((doubt) => objectives.some((objective) => bearsOn(doubt, objective)))
        .map(({ reason }) => `It needs ${needed.subject.id}, which is unchecked. ${reason}`),
    );
    return reasons.length > 0 ? [{ what: `objectives of ${unit.subject.id}`, reason: reasons[0] }] : [];
  });
}

/** The workloads with pods that are Pending in the dump, where the model sees no reason. */
function unexplainedPods({ workloads, results }: RuleContext): Unchecked[] {
  const reason =
    'Pods are Pending in the cluster for a reason that the check does not see. Those stay Pending in the drills, ' +
    'while new pods are taken to find a node, which they may not.';
  return workloads
    .filter((workload) => isReported(workload) && results.get(workload)?.hasHeldPods)
    .map(({ subject }) => ({ what: subject.id, reason }));
}

const PART_IN_WORDS: Partial<Record<Aspect, string>> = {
  zones: 'zone loss of ',
  replacement: 'recovery of ',
  admission: 'recovery of ',
  rollout: 'rollout of ',
};

export function uncheckedInDrills(context: RuleContext): Unchecked[] {
  const found = context.workloads.filter(isReported).flatMap((workload) => {
    const objectives = context.objectives.byUnit.get(context.groupOf.get(workload) ?? workload) ?? [];
    return doubtsAbout(workload, context).map((doubt) => {
      const isObjective = doubt.about !== 'pods' && objectives.some((objective) => bearsOn(doubt, objective));
      const part = isObjective ? 'objectives of ' : (PART_IN_WORDS[doubt.about] ?? '');
      return { ...doubt, what: part + workload.subject.id };
    });
  });
  // A drain is the cluster's, so each cause is told once.
  const ofDrain = groupBy(
    found.filter(({ about }) => about === 'drain'),
    ({ reason }) => reason,
  );
  return [
    ...found.filter(({ about }) => about !== 'drain').map(({ what, reason }) => ({ what, reason })),
    ...unprovenThroughNeeds(context),
    ...[...ofDrain].map(([reason, each]) => ({
      what: 'drain',
      reason: `${reason} That bears on ${listed(each.map(({ what }) => what))}.`,
    })),
    ...unexplainedPods(context),
  ];
}
