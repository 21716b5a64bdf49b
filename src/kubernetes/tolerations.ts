import type { PodSpec, Taint, Toleration } from './types';
import { NOT_READY_TAINT, UNREACHABLE_TAINT, UNSCHEDULABLE_TAINT } from './well-known';

export const CORDON: Taint = { key: UNSCHEDULABLE_TAINT, effect: 'NoSchedule' };
export const UNREACHABLE_NO_SCHEDULE: Taint = { key: UNREACHABLE_TAINT, effect: 'NoSchedule' };
export const UNREACHABLE_NO_EXECUTE: Taint = { key: UNREACHABLE_TAINT, effect: 'NoExecute' };

/** The taints that evict pods from a failed node. */
export const NODE_FAILURES: readonly Taint[] = [UNREACHABLE_NO_EXECUTE, { key: NOT_READY_TAINT, effect: 'NoExecute' }];

function coversValue({ operator, value = '' }: Toleration, { value: tainted = '' }: Taint): boolean {
  if (operator === 'Exists') return true;
  if (operator !== 'Gt' && operator !== 'Lt') return value === tainted;
  if (![value, tainted].every((each) => /^-?\d+$/.test(each))) return false;
  return operator === 'Gt' ? Number(tainted) > Number(value) : Number(tainted) < Number(value);
}

/** The first toleration that covers a taint. It is the one whose `tolerationSeconds` counts. */
export function tolerationFor({ tolerations }: PodSpec, taint: Taint): Toleration | undefined {
  return tolerations?.find(
    (toleration) =>
      (!toleration.effect || toleration.effect === taint.effect) &&
      (!toleration.key || toleration.key === taint.key) &&
      coversValue(toleration, taint),
  );
}

export function tolerates(spec: PodSpec, taint: Taint): boolean {
  return tolerationFor(spec, taint) !== undefined;
}

export function toleratesForever(spec: PodSpec, taint: Taint): boolean {
  const toleration = tolerationFor(spec, taint);
  return toleration !== undefined && toleration.tolerationSeconds === undefined;
}

/** The first of a node's taints that keeps a pod off it. */
export function repellingTaint(spec: PodSpec, taints: readonly Taint[]): Taint | undefined {
  return taints.find((taint) => taint.effect !== 'PreferNoSchedule' && !tolerates(spec, taint));
}

/** One for each taint of a failed node. Without `seconds`, the pod stays for good. */
export function failureTolerations(seconds?: number): (Toleration & Taint)[] {
  return NODE_FAILURES.map(({ effect, key }) => ({
    effect,
    key,
    operator: 'Exists',
    ...(seconds !== undefined && { tolerationSeconds: seconds }),
  }));
}

export function formatTaint({ key, value, effect }: Taint): string {
  return `${key}${value ? `=${value}` : ''}:${effect}`;
}
