import type { UpdateStrategy } from './pod-set';
import type { IntOrString } from '../kubernetes/types';

/** The strategy of a Deployment, StatefulSet or DaemonSet, as written. */
export interface WrittenStrategy {
  readonly type?: string;
  readonly rollingUpdate?: {
    readonly maxSurge?: IntOrString;
    readonly maxUnavailable?: IntOrString;
    readonly partition?: number;
  };
}

/** Each pod is deleted, and only then replaced. */
export const ONE_AT_A_TIME: UpdateStrategy = { type: 'RollingUpdate', maxSurge: 0, maxUnavailable: 1 };

export function deploymentUpdate(strategy: WrittenStrategy | undefined): UpdateStrategy {
  if (strategy?.type === 'Recreate') return { type: 'Recreate' };
  return {
    type: 'RollingUpdate',
    maxSurge: strategy?.rollingUpdate?.maxSurge ?? '25%',
    maxUnavailable: strategy?.rollingUpdate?.maxUnavailable ?? '25%',
  };
}

/** `rollingUpdate.maxUnavailable` needs a feature gate, so it is not read. */
export function statefulSetUpdate(strategy: WrittenStrategy | undefined): UpdateStrategy | undefined {
  return strategy?.type === 'OnDelete' || (strategy?.rollingUpdate?.partition ?? 0) > 0 ? undefined : ONE_AT_A_TIME;
}
