import type { KubeObject } from './types';

const KEDA_DEFAULT_MAX = 100;

export interface Scaling {
  /** The target's. */
  readonly kind: string;
  readonly name: string;

  /** At least 1: a workload that is scaled to zero comes back with one pod. */
  readonly min: number;
  readonly max: number;
}

/** What a HorizontalPodAutoscaler or a ScaledObject scales, and how far. */
export function scalingOf({ kind: ownKind, spec }: KubeObject): Scaling {
  const { kind = 'Deployment', name = '' } = spec?.scaleTargetRef ?? {};
  const [least, most] =
    ownKind === 'ScaledObject'
      ? [spec?.minReplicaCount, spec?.maxReplicaCount ?? KEDA_DEFAULT_MAX]
      : [spec?.minReplicas, spec?.maxReplicas];
  const min = Math.max(1, least ?? 1);
  return { kind, name, min, max: Math.max(min, most ?? min) };
}
