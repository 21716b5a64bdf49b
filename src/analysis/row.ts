// A workload's row: the outcomes that reports read, and their projection into the fields of the JSON report.
import { type FailureDomain, type LossKind, SPOT_LOSS, ZONE_LOSS } from '../inventory/losses';
import { podsNeeded } from '../inventory/objectives';
import { isGroup, isPlaceholder, membersOf, rowIdOf, type Workload } from '../inventory/workload';
import { isSpot } from '../kubernetes/spot';
import { idsOfChain } from '../rules/chains';
import { isInDoubt, isUnproven } from '../rules/doubts';
import type { LossResult, ObjectiveResult, WorkloadResult } from '../rules/finding';
import { missOf } from '../rules/objectives';
import type { RuleContext } from '../rules/rule';
import { type Outcome, untouchedBy } from '../simulation/outcomes';
import { countBy } from '../support/collections';

/** What the losses do to one workload, under the worst order. */
export interface Outcomes {
  /** The worst of each loss that was drilled. */
  readonly worst: readonly Outcome[];

  /** For any one node, zone, rack or the spot nodes, whether or not its loss touches the workload. */
  in(failure: FailureDomain): Outcome;

  /** Those of the domains whose loss touches it. */
  touching(loss: LossKind): Outcome[];
  inEachZone(): Outcome[];
}

/** What reports read. Of the losses it has only the outcomes. */
export interface Row extends Omit<WorkloadResult, 'losses' | 'survivors' | 'recovered'> {
  /** Absent when not every pod runs, for a DaemonSet, and for a placeholder, which is meant to give way. */
  readonly outcomes?: Outcomes;
  readonly isPlaceholder?: boolean;
}

/** With the outcomes' figures as the JSON has them. A comparison goes by those, since a baseline has no others. */
export type ComparableRow = Row & WorkloadResult;

/** No drill but the rollout moves a DaemonSet's pods, so this is all of its row. */
export function startRow(workload: Workload, context: RuleContext): Row {
  const { results } = context;
  const { subject, namespace, set, replicas } = workload;
  const row = { kind: subject.object.kind, namespace, name: set.name, replicas };
  const { start } = results.get(workload) ?? {};
  if (start === undefined || isInDoubt(workload, 'pods', context)) return row;
  const asGiven = [...start.nodes].sort((a, b) => a.position - b.position);
  const rolled = membersOf(workload)
    .filter((member) => member.set.update !== undefined)
    .map((member) => results.get(member)!)
    .filter(({ fullyScheduled, stuckRollout }) => fullyScheduled || stuckRollout?.atStart === true);
  return {
    ...row,
    running: start.nodes.length,
    placement: Object.fromEntries(countBy(asGiven, ({ name }) => name)),
    ...(rolled.length > 0 && { rollout: rolled.some(({ stuckRollout }) => stuckRollout) ? 'stuck' : 'completes' }),
  };
}

/** Where nobody knows that a lost pod is replaced, it is not counted on. */
function withoutRecovery({ survivors, outageSeconds }: Outcome): Partial<Outcome> {
  return {
    recovered: survivors,
    outageSeconds: outageSeconds > 0 ? Infinity : 0,
    recoverySeconds: Infinity,
    waits: {},
  };
}

function outcomesOf(workload: Workload, context: RuleContext, zones: readonly string[]): Outcomes {
  const { start, losses, downBecause } = context.results.get(workload)!;
  const pods = start.nodes.length;
  const untouched = (failure: FailureDomain): Outcome => untouchedBy(failure, workload, pods, downBecause);
  const mayStayLost = isInDoubt(workload, 'replacement', context);
  // The row tells of the order that starts with the fewest pods, and an outcome may be of another.
  const capped = (outcome: Outcome): Outcome => ({
    ...outcome,
    survivors: Math.min(pods, outcome.survivors),
    recovered: Math.min(pods, outcome.recovered),
    ...(mayStayLost && outcome.survivors < pods && withoutRecovery(outcome)),
  });
  const outcomeIn = ({ loss, domain }: FailureDomain): Outcome =>
    capped(losses.get(loss)?.byDomain.get(domain) ?? untouched({ loss, domain }));
  return {
    worst: context.losses.flatMap((loss) => {
      const domain = context.firstDomains.get(loss);
      return domain === undefined ? [] : capped(losses.get(loss)?.worst ?? untouched({ loss, domain }));
    }),
    in: outcomeIn,
    touching: (loss) => [...(losses.get(loss)?.byDomain.values() ?? [])].map(capped),
    inEachZone: () => zones.map((domain) => outcomeIn({ loss: ZONE_LOSS, domain })),
  };
}

/** JSON has no infinity, so it leaves out the time of what never ends. */
export function lossResultOf(outcome: Outcome): LossResult {
  const { loss, domain, survivors, recovered, outageSeconds, recoverySeconds } = outcome;
  const cause = outcome.because ?? outcome.heldUpBy;
  return {
    loss: loss.name,
    worst: domain,
    survivors,
    recovered,
    ...(outageSeconds < Infinity && { outageSeconds }),
    ...(recoverySeconds < Infinity && { recoverySeconds }),
    ...(cause && { because: idsOfChain(cause) }),
  };
}

function drainFields(workload: Workload, context: RuleContext): Pick<Row, 'drain' | 'drainSeconds'> {
  const results = membersOf(workload).map((member) => context.results.get(member)!);
  if (results.some(({ blockedDrain }) => blockedDrain)) return { drain: 'blocked' };
  if (isInDoubt(workload, 'drain', context)) return { drain: 'unchecked' };
  const times = results.flatMap(({ longestDrain }) => longestDrain?.seconds ?? []);
  return { drain: 'completes', ...(times.length > 0 && { drainSeconds: Math.max(...times) }) };
}

function drillFields(workload: Workload, context: RuleContext, zones: readonly string[]): Partial<ComparableRow> {
  const result = context.results.get(workload);
  if (!result?.fullyScheduled || isInDoubt(workload, 'pods', context)) return {};
  const outcomes = outcomesOf(workload, context, zones);
  const inEachZone = outcomes.inEachZone();
  const zonesAfterScaleIn = result.afterScaleIn?.nodes.flatMap(({ zone }) => zone ?? []).sort();
  return {
    ...drainFields(workload, context),
    recovered: Object.fromEntries(inEachZone.map(({ domain, recovered }) => [domain, recovered])),
    survivors: Object.fromEntries(inEachZone.map(({ domain, survivors }) => [domain, survivors])),
    ...(zonesAfterScaleIn && { afterScaleIn: Object.fromEntries(countBy(zonesAfterScaleIn, (zone) => zone)) }),
    ...(!isPlaceholder(workload) && { outcomes, losses: outcomes.worst.map(lossResultOf) }),
  };
}

function objectiveResults(workload: Workload, context: RuleContext): ObjectiveResult[] | undefined {
  const result = context.results.get(workload);
  return context.objectives.byUnit.get(workload)?.map((objective) => {
    if (result === undefined || isInDoubt(workload, 'pods', context)) return objective;
    const met = missOf(workload, objective, result, context) === undefined;
    if (met && isUnproven(workload, objective, context)) return objective;
    const noSpotNodes = met && objective.loss === SPOT_LOSS.name && !context.nodes.some(isSpot);
    return { ...objective, met, ...(noSpotNodes && { noSpotNodes }) };
  });
}

function linkFields(workload: Workload, { links }: RuleContext): Pick<Row, 'needs' | 'calls'> {
  const own = membersOf(workload).flatMap((member) => links.from(member).filter(({ isDns }) => !isDns));
  const [needs, calls] = ['need', 'call'].map((kind) => [
    ...new Set(own.flatMap((link) => (link.kind === kind ? link.to.workloads.map(rowIdOf) : []))),
  ]);
  return { ...(needs.length > 0 && { needs }), ...(calls.length > 0 && { calls }) };
}

/** A workload's or a group's row in the report. */
export function rowOf(workload: Workload, context: RuleContext, zones: readonly string[]): ComparableRow {
  const { set } = workload;
  const group = context.groupOf.get(workload);
  const objectives = objectiveResults(workload, context);
  return {
    ...startRow(workload, context),
    ...drillFields(workload, context, zones),
    ...(objectives && { objectives }),
    ...(set.quorum && group === undefined && { quorum: podsNeeded(workload) }),
    ...linkFields(workload, context),
    ...(group && { group: group.set.name }),
    ...(isPlaceholder(workload) && { isPlaceholder: true }),
    ...(isGroup(workload) && { members: [...new Set(workload.members.map(({ subject }) => subject.id))] }),
  };
}
