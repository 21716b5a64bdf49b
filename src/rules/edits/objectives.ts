// What may help a workload or a group to survive a loss.
import { type Offer, offerToPlace, offerToSpread, withEdits } from '.';
import { loosenAntiAffinity } from './affinity';
import type { Edit } from './edit';
import { asOneEdit, forEachMember } from './groups';
import { keepOffLabel, keepOffSpot, mixWithSpot } from './node-choice';
import { addReplicas } from './replicas';
import { failOverAfter } from './tolerations';
import { type LossKind, SPOT_LOSS } from '../../inventory/losses';
import { type Objective, podsNeeded } from '../../inventory/objectives';
import { isDaemon, membersOf, type Workload } from '../../inventory/workload';
import { DEFAULT_TOLERATION_SECONDS, secondsToNotice } from '../../kubernetes/failure-waits';
import { toleratesForever, UNREACHABLE_NO_EXECUTE } from '../../kubernetes/tolerations';
import type { Cause, LossOutcomes, Outcome } from '../../simulation/outcomes';
import { sumOf } from '../../support/collections';
import { counted } from '../../support/words';
import { adviceOnCause, rootOf } from '../chains';
import type { RuleContext } from '../rule';
import { eligibleAmong } from '../spreading';

export interface MissedObjective {
  readonly objective: Objective;
  readonly loss: LossKind;
  readonly miss: 'keeps-too-few' | 'stays-short' | 'too-slow';

  /** Undefined where the loss takes none of its pods, and too few run anyway. */
  readonly results?: LossOutcomes;
}

function domainsOpenTo(unit: Workload, loss: LossKind, { nodes }: RuleContext): number {
  return new Set(eligibleAmong(nodes, unit).flatMap((node) => loss.domainOf(node) ?? [])).size;
}

function keepOff(unit: Workload, loss: LossKind, context: RuleContext): Edit[] {
  if (loss === SPOT_LOSS) return forEachMember(unit, (member) => keepOffSpot(member, context));
  const { key, onlyDomain } = loss;
  if (onlyDomain === undefined) return [];
  return forEachMember(unit, (member) => keepOffLabel(member, context, key!, onlyDomain));
}

/** The fewest of which an even spread leaves enough, and one more than there are, which an uneven one may need. */
function moreReplicas(unit: Workload, keep: number, domains: number): Edit[] {
  if (domains < 2) return [];
  const members = membersOf(unit);
  const even = Math.ceil(Math.ceil((keep * domains) / (domains - 1)) / members.length);
  const oneMore = Math.floor(unit.replicas / members.length) + 1;
  const counts = even > oneMore ? [even, even + 1] : [oneMore];
  return counts.flatMap((count) =>
    asOneEdit(members.flatMap((member) => addReplicas(member, count, members.length > 1))),
  );
}

function offerToKeep(unit: Workload, context: RuleContext, { objective, loss }: MissedObjective): Offer {
  const key = loss.spreadKey(context.topologyKey);
  const spread = offerToSpread(unit, context, key === undefined ? [] : [key]);
  const mixes = loss === SPOT_LOSS ? mixWithSpot(unit, context) : [];
  const domains = loss.onlyDomain !== undefined ? 2 : domainsOpenTo(unit, loss, context);
  const off = keepOff(unit, loss, context);
  const pods = counted(objective.keep, 'pod');
  return {
    ...spread,
    edits: [
      // To bar a whole zone or rack is the last resort, and to bar spot nodes the usual way.
      ...(loss === SPOT_LOSS ? [...off, ...mixes, ...spread.edits] : [...spread.edits, ...off]),
      ...moreReplicas(unit, objective.keep, domains),
    ],
    otherwise: spread.otherwise ?? `Give it nodes for ${pods} that this loss does not take, or ask it to keep fewer.`,
  };
}

/** The longest toleration that leaves time for the other waits, and one that does if no pod has to wait for room. */
function shorterTolerations(unit: Workload, context: RuleContext, { objective, results }: MissedObjective): Edit[] {
  const { recoverWithinSeconds = Infinity } = objective;
  const { notice = secondsToNotice(context.version), taint = 0, toleration, ...others } = results?.slowest.waits ?? {};
  const isEndless = membersOf(unit).some(({ spec }) => toleratesForever(spec, UNREACHABLE_NO_EXECUTE));
  if (!toleration && !isEndless) return [];

  const left = recoverWithinSeconds - notice - taint;
  const withRoom = Math.min(left, toleration ?? DEFAULT_TOLERATION_SECONDS);
  const asItIs = left - sumOf(Object.values(others), (seconds = 0) => seconds);
  const choices = [Math.min(asItIs, withRoom), withRoom].map((seconds) => Math.floor(seconds / 10) * 10);
  return [...new Set(choices)]
    .filter((seconds) => seconds >= 0 && seconds !== toleration)
    .flatMap((seconds) => forEachMember(unit, (member) => failOverAfter(member, context, seconds)));
}

function offerToRecover(unit: Workload, context: RuleContext, missed: MissedObjective): Offer {
  const { loss, results } = missed;
  const waits = results?.slowest.waits ?? {};
  const evictionsStopped = results?.slowest.evictionsStopped;
  const off = keepOff(unit, loss, context);
  if (results?.diagnosis !== undefined) {
    const offer = offerToPlace(unit, context, results.diagnosis);
    return { ...offer, edits: [...offer.edits, ...off] };
  }
  const needsRoom = Boolean(waits.newNode || waits.retry || evictionsStopped);
  const looser = waits.retry ? forEachMember(unit, (member) => loosenAntiAffinity(member, context)) : [];
  return {
    edits: [...shorterTolerations(unit, context, missed), ...looser, ...off],
    nodesFor: needsRoom ? unit : undefined,
    competes: needsRoom,
    otherwise: 'Allow it more time, or ask for pods to keep in place of a recovery.',
  };
}

/**
 * The nodes like which none is added: those of the domain that the finding names.
 * Of two domains that both fail, each needs room for the pods of the other.
 */
function lostNodes(unit: Workload, context: RuleContext, missed: MissedObjective): Offer['lost'] {
  const { objective, loss, miss, results } = missed;
  if (loss.onlyDomain !== undefined) return (node) => loss.domainOf(node) !== undefined;
  if (loss.noun === 'node' || results === undefined) return undefined;
  const { domain } = miss === 'keeps-too-few' ? results.fewestSurvivors : results.slowest;
  const fails = ({ survivors, recovered }: Outcome): boolean =>
    miss === 'keeps-too-few' ? survivors < objective.keep : miss === 'too-slow' || recovered < unit.replicas;
  const anotherMayFail =
    [...results.byDomain.values()].some((each) => each.domain !== domain && fails(each)) || !loss.judgesAll;
  if (anotherMayFail && domainsOpenTo(unit, loss, context) === 2) return undefined;
  return (node) => loss.domainOf(node) === domain;
}

/** What would let the workload at the end of a chain serve through the loss. Another team's is left to its owner. */
export function offerAtCause(cause: Cause, loss: LossKind, context: RuleContext): Offer {
  const { workload } = rootOf(cause);
  if (workload === undefined || !workload.subject.reported || isDaemon(workload)) return { edits: [] };
  const offer = offerToServe(context.groupOf.get(workload) ?? workload, loss, context);
  return { ...offer, otherwise: adviceOnCause(cause, context) };
}

/** What would let it keep the pods that it needs to serve. */
export function offerToServe(unit: Workload, loss: LossKind, context: RuleContext): Offer {
  const objective = { loss: loss.name, keep: podsNeeded(unit) };
  const results = context.results.get(unit)!.losses.get(loss);
  return objectiveOffer(unit, context, { objective, loss, miss: 'keeps-too-few', results });
}

export function objectiveOffer(unit: Workload, context: RuleContext, missed: MissedObjective): Offer {
  const heldUpBy = missed.miss === 'keeps-too-few' ? undefined : missed.results?.slowest.heldUpBy;
  if (heldUpBy !== undefined) return offerAtCause(heldUpBy, missed.loss, context);
  const { nodes, diagnosis } = context.results.get(unit)!.start;
  const offer = (): Offer => {
    if (nodes.length < unit.replicas) return offerToPlace(unit, context, diagnosis);
    return missed.miss === 'keeps-too-few' ? offerToKeep(unit, context, missed) : offerToRecover(unit, context, missed);
  };
  return { ...offer(), lost: lostNodes(unit, context, missed), apartBy: missed.loss.spreadKey(context.topologyKey) };
}

export function offSpotOffer(unit: Workload, context: RuleContext): Offer {
  const edits = [...keepOff(unit, SPOT_LOSS, context), ...mixWithSpot(unit, context)];
  return {
    ...withEdits(offerToSpread(unit, context, []), edits),
    lost: (node) => SPOT_LOSS.domainOf(node) !== undefined,
    otherwise: 'Give it nodes that are not spot nodes. If spot nodes are meant, select or prefer them.',
  };
}
