import type { Circumstances } from './kind-info';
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
  const { maxSurge, maxUnavailable } = strategy?.rollingUpdate ?? {};
  return { type: 'RollingUpdate', maxSurge: maxSurge ?? '25%', maxUnavailable: maxUnavailable ?? '25%' };
}

export function daemonSetUpdate(strategy: WrittenStrategy | undefined): UpdateStrategy | undefined {
  if (strategy?.type === 'OnDelete') return undefined;
  const { maxSurge, maxUnavailable } = strategy?.rollingUpdate ?? {};
  return { type: 'RollingUpdate', maxSurge: maxSurge ?? 0, maxUnavailable: maxUnavailable ?? 1 };
}

/** The feature is on by default in 1.35.0 to 1.35.3, and again from 1.37. Elsewhere the API server drops the field. */
function hasStatefulMaxUnavailable({ version = Infinity, patch = Infinity }: Circumstances): boolean {
  return (version === 35 && patch <= 3) || version >= 37;
}

export function statefulSetUpdate(
  strategy: WrittenStrategy | undefined,
  circumstances: Circumstances = {},
): UpdateStrategy | undefined {
  const { partition = 0, maxUnavailable } = strategy?.rollingUpdate ?? {};
  if ((strategy?.type ?? 'RollingUpdate') !== 'RollingUpdate' || partition > 0) return undefined;
  if (maxUnavailable === undefined || !hasStatefulMaxUnavailable(circumstances)) return ONE_AT_A_TIME;
  return { type: 'RollingUpdate', maxSurge: 0, maxUnavailable };
}
