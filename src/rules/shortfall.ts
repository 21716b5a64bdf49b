// Words for pods that do not run.
import type { Diagnosis } from '../simulation/scheduler/diagnosis';

/** Whether the API server refuses the pods, so that they are not even Pending. */
export function isRefusal(diagnosis: Diagnosis | undefined): boolean {
  return diagnosis?.filter === 'admission' || diagnosis?.filter === 'quota';
}

/** `1 of 3 pods stays Pending: cause.` */
export function shortfall(running: number, wanted: number, diagnosis: Diagnosis): string {
  const missing = wanted - running;
  const verbs = isRefusal(diagnosis) ? ['is never created', 'are never created'] : ['stays Pending', 'stay Pending'];
  return `${missing} of ${wanted} ${wanted === 1 ? 'pod' : 'pods'} ${verbs[Number(missing !== 1)]}: ${diagnosis.cause}.`;
}
