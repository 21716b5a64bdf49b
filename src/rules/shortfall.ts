// What the rules on pods that do not run have in common.
import { offerToPlace } from './edits';
import { Severity } from './finding';
import { type Advice, oddsOf, type RuleContext } from './rule';
import type { Workload } from '../inventory/workload';
import type { Diagnosis } from '../simulation/scheduler/diagnosis';
import { counted } from '../support/words';

/** Whether the API server refuses the pods, so that they are not even Pending. */
export function isRefusal(diagnosis: Diagnosis | undefined): boolean {
  return diagnosis?.filter === 'admission' || diagnosis?.filter === 'quota';
}

/** `0 of 1 pod runs`, `2 of 3 pods run`. */
export function podsRunning(running: number, wanted: number): string {
  return `${running} of ${counted(wanted, 'pod')} ${running === 1 || wanted === 1 ? 'runs' : 'run'}`;
}

/** `1 of 3 pods stays Pending: cause.`, with what to do about that. */
export function adviceOnMissing(
  workload: Workload,
  running: number,
  wanted: number,
  diagnosis: Diagnosis,
  context: RuleContext,
): Advice {
  const missingPods = wanted - running;
  const verbs = isRefusal(diagnosis) ? ['is never created', 'are never created'] : ['stays Pending', 'stay Pending'];
  return {
    message: `${missingPods} of ${counted(wanted, 'pod')} ${verbs[Number(missingPods !== 1)]}: ${diagnosis.cause}.`,
    remedy: diagnosis.remedy,
    missingPods,
    offer: () => offerToPlace(workload, context, diagnosis),
  };
}

/** At the start, or else at its autoscaler's maximum. `kind` picks what the scheduler causes, or what admission does. */
export function shortfall(workload: Workload, context: RuleContext, kind: 'pending' | 'refused'): Advice | undefined {
  const { autoscaler, replicas } = workload;
  const result = context.results.get(workload);
  if (result === undefined) return undefined;
  const { nodes = [], diagnosis } = (result.fullyScheduled ? result.atMaximum : result.start) ?? {};
  if (diagnosis === undefined || isRefusal(diagnosis) !== (kind === 'refused')) return undefined;
  if (!result.fullyScheduled) {
    const odds = oddsOf(result, ({ fullyScheduled }) => !fullyScheduled);
    return { ...adviceOnMissing(workload, nodes.length, replicas, diagnosis, context), odds };
  }
  if (autoscaler === undefined || nodes.length >= autoscaler.max) return undefined;

  // One that starts from zero may get no pod at all.
  const neverRuns = nodes.length === 0;
  const advice = adviceOnMissing(workload, nodes.length, autoscaler.max, diagnosis, context);
  return {
    ...advice,
    severity: neverRuns ? Severity.ERROR : Severity.WARNING,
    message: `At the maximum of autoscaler ${autoscaler.subject.name}, ${advice.message}`,
    remedy: neverRuns ? advice.remedy : `${advice.remedy} Or lower the maximum to ${nodes.length}.`,
    odds: oddsOf(result, ({ shortAtMaximum }) => shortAtMaximum),
  };
}
