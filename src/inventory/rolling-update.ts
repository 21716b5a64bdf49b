import type { UpdateStrategy } from '../kinds';
import { scaled } from '../kubernetes/percentages';

export interface RollingLimits {
  readonly maxSurge: number;
  readonly maxUnavailable: number;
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
