// What a HorizontalPodAutoscaler or KEDA's ScaledObject scales, how far, and by what.
import type { KubeObject } from './types';

const KEDA_DEFAULT_MAX = 100;
const KEDA_PAUSED_REPLICAS = 'autoscaling.keda.sh/paused-replicas';

export interface ReplicaRange {
  readonly min: number;
  readonly max: number;
}

export interface Scaling extends ReplicaRange {
  /** The target's. */
  readonly kind: string;
  readonly name: string;
}

function writtenRangeOf({ kind, spec }: KubeObject): ReplicaRange {
  if (kind === 'ScaledObject') {
    return { min: spec?.minReplicaCount ?? 0, max: spec?.maxReplicaCount ?? KEDA_DEFAULT_MAX };
  }
  const min = spec?.minReplicas ?? 1;
  return { min, max: spec?.maxReplicas ?? min };
}

/** An autoscaler's target, and its counts while it has pods: one that was scaled to zero comes back with one. */
export function scalingOf(autoscaler: KubeObject): Scaling {
  const { kind = 'Deployment', name = '' } = autoscaler.spec?.scaleTargetRef ?? {};
  const { min, max } = writtenRangeOf(autoscaler);
  return { kind, name, min: Math.max(1, min), max: Math.max(1, min, max) };
}

/** KEDA takes every value for true that does not spell false. */
export function isPaused(
  { kind, metadata }: KubeObject,
  what: 'paused' | 'paused-scale-in' | 'paused-scale-out',
): boolean {
  const value = kind === 'ScaledObject' ? metadata?.annotations?.[`autoscaling.keda.sh/${what}`] : undefined;
  return value !== undefined && !/^(0|f|F|false|False|FALSE)$/.test(value);
}

/** The counts between which it keeps its target now. Undefined while it is paused and leaves the count alone. */
export function rangeInForce(autoscaler: KubeObject): ReplicaRange | undefined {
  const annotations = autoscaler.kind === 'ScaledObject' ? autoscaler.metadata?.annotations : undefined;
  const pausedAt = annotations?.[KEDA_PAUSED_REPLICAS] ?? '';
  if (/^\d+$/.test(pausedAt)) return { min: Number(pausedAt), max: Number(pausedAt) };
  if (isPaused(autoscaler, 'paused')) return undefined;
  const { min, max } = writtenRangeOf(autoscaler);
  return { min, max: Math.max(min, max) };
}

/** A metric that is a share of what the pods request. */
export interface Utilization {
  readonly resource: string;

  /** Undefined where it is that of all containers. */
  readonly container?: string;
}

interface ResourceMetric {
  readonly name: string;
  readonly container?: string;
  readonly target?: { readonly type?: string };

  /** In autoscaling/v2beta1. */
  readonly targetAverageUtilization?: number;
}

interface Metric {
  readonly resource?: ResourceMetric;
  readonly containerResource?: ResourceMetric;
}

interface Trigger {
  readonly type?: string;
  readonly metricType?: string;
  readonly metadata?: { readonly type?: string; readonly containerName?: string };
}

function triggerUtilization({ type, metricType, metadata }: Trigger): Utilization[] {
  if ((type !== 'cpu' && type !== 'memory') || (metricType ?? metadata?.type) !== 'Utilization') return [];
  return [{ resource: type, container: metadata?.containerName }];
}

function metricUtilization({ resource, containerResource }: Metric): Utilization[] {
  const metric = resource ?? containerResource;
  if (metric?.target?.type !== 'Utilization' && metric?.targetAverageUtilization === undefined) return [];
  return [{ resource: metric.name, container: metric.container }];
}

export function utilizationsOf({ kind, metadata, spec }: KubeObject): Utilization[] {
  if (kind === 'ScaledObject') return (spec?.triggers ?? []).flatMap(triggerUtilization);
  if (kind !== 'HorizontalPodAutoscaler') return [];
  if (spec?.metrics?.length) return spec.metrics.flatMap(metricUtilization);
  // Without metrics it goes by CPU. autoscaling/v1 keeps any others in an annotation.
  const hasOthers = metadata?.annotations?.['autoscaling.alpha.kubernetes.io/metrics'] !== undefined;
  return hasOthers && spec?.targetCPUUtilizationPercentage === undefined ? [] : [{ resource: 'cpu' }];
}
