import type { UpdateStrategy } from '../kinds';
import { scaled } from '../kubernetes/percentages';

export interface RollingLimits {
  readonly maxSurge: number;
  readonly maxUnavailable: number;
}

/** The new and the old pods that a rollout in steps wants, once `ready` new pods are ready. */
export function podsAtStep(
  steps: readonly number[],
  replicas: number,
  ready: number,
): { newPods: number; oldPods: number } {
  const share = (percentage: number): number => Math.ceil((replicas * percentage) / 100);
  const reached = steps.filter((step) => share(step) <= ready).at(-1) ?? 0;
  const next = steps.find((step) => step > reached) ?? 100;
  return { newPods: share(next), oldPods: share(100 - reached) };
}

/** A rolling update's limits in pods, rounded as the Deployment controller does. */
export function rollingLimits(
  update: Extract<UpdateStrategy, { type: 'RollingUpdate' }>,
  replicas: number,
): RollingLimits {
  const maxSurge = scaled(update.maxSurge, replicas, Math.ceil);
  const maxUnavailable = scaled(update.maxUnavailable, replicas, Math.floor);
  return { maxSurge, maxUnavailable: maxSurge + maxUnavailable === 0 ? 1 : Math.min(maxUnavailable, replicas) };
}
