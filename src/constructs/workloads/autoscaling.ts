import { ApiObject, Duration } from 'cdk8s';
import type { NeededRequest } from './requests';
import { measuresPods, type ScalingTrigger, triggerList, TriggerMetricType } from './triggers';
import { structFor, valueOfClass } from './value-shapes';
import { utilizationsOf } from '../../kubernetes/scaling';
import type { KubeObject } from '../../kubernetes/types';
import type { MinorVersion } from '../../kubernetes/version';
import type { ResolvedPlacement } from '../../policy/resolve';
import { checkSince } from '../../policy/version-gate';
import { enumOf, int32, propsOf, seconds } from '../../validation/props';
import { allOrNothing, checked, FieldError, listOf, refusal, type Shape } from '../../validation/shape';
import { rewriteJson } from '../cdk8s/api-objects';
import { isPatched } from '../cdk8s/patched';
import {
  type Deployment,
  HorizontalPodAutoscaler,
  Metric,
  MetricTarget,
  Replicas,
  type ScalingPolicy,
  type ScalingRules,
  ScalingStrategy,
} from '../cdk8s/plus';
import { rendered } from '../cdk8s/rendering';
import { keepText } from '../cdk8s/yaml-text';
import { nonEmpty } from '../construct-shapes';

/** A HorizontalPodAutoscaler, or with `triggers` KEDA's ScaledObject, with the workload's name and namespace. */
export interface AutoscalingOptions {
  /** The most replicas. */
  readonly maxReplicas: number;

  /**
   * The fewest replicas. Only `triggers` allow 0.
   * @default - 3, or 1 in each zone of a `ZonalDeployment`
   */
  readonly minReplicas?: number;

  /**
   * What the count follows. Of several metrics, the one that asks for the most replicas wins.
   * @default - 70% of the CPU request, which every container must then have
   */
  readonly metrics?: Metric[];

  /**
   * What the count follows, by KEDA, which must run in the cluster. Not allowed beside `metrics`.
   * @default - a HorizontalPodAutoscaler follows `metrics`
   */
  readonly triggers?: ScalingTrigger[];

  /**
   * How fast pods are added.
   * @default - as on cdk8s-plus's autoscaler
   */
  readonly scaleUp?: ScalingRules;

  /**
   * How fast pods are removed. `policies` that remove several at once can empty a zone.
   * @default - after 5 quiet minutes, one pod every 15 seconds
   */
  readonly scaleDown?: ScalingRules;
}

const DEFAULT_MIN_REPLICAS = 3;
const DEFAULT_METRICS = [Metric.resourceCpu(MetricTarget.averageUtilization(70))];

// A ReplicaSet ranks its pods once for each change of the count, and takes those on the most crowded nodes first.
// In one step it would take every pod of a zone with few nodes.
const ONE_POD_AT_A_TIME: ScalingPolicy[] = [{ replicas: Replicas.absolute(1), duration: Duration.seconds(15) }];

export const AUTOSCALER_ID = 'Autoscaler';

const AUTOSCALING_V2_SINCE: MinorVersion = 23;
const MAX_POLICY_SECONDS = 1800;
const MAX_WINDOW_SECONDS = 3600;

// KEDA names its autoscaler `keda-hpa-` and the ScaledObject's name, and refuses one of over 63 characters.
const MAX_NAME_FOR_KEDA = 54;

const step = checked(
  valueOfClass<Replicas>('Replicas', 'use Replicas.absolute(n) or Replicas.percent(n)'),
  (replicas) => {
    int32(1)(rendered(replicas).value, true);
  },
);

const policy = structFor<ScalingPolicy>(
  { replicas: step, duration: seconds(1, MAX_POLICY_SECONDS) },
  { required: ['replicas'] },
);

const ruleFields = structFor<ScalingRules>({
  policies: nonEmpty(listOf(policy), 'give at least one policy, or leave it out'),
  stabilizationWindow: seconds(0, MAX_WINDOW_SECONDS),
  strategy: enumOf('ScalingStrategy', ScalingStrategy),
});

/** As given, but for its `null`s, which cdk8s-plus would take over its defaults. */
const scalingRules: Shape<ScalingRules> = (value, written, gathered) => {
  ruleFields(value, written, gathered);
  return Object.fromEntries(Object.entries(value as ScalingRules).filter(([, given]) => given != null));
};

const metric = valueOfClass('Metric', 'use a Metric, such as Metric.resourceCpu(MetricTarget.averageUtilization(70))');

export const autoscaling = allOrNothing(
  checked(
    propsOf(
      {
        maxReplicas: int32(1),
        minReplicas: int32(0),
        metrics: nonEmpty(listOf(metric), 'give at least one metric, or leave it out'),
        triggers: nonEmpty(triggerList, 'give at least one trigger, or leave it out'),
        scaleUp: scalingRules,
        scaleDown: scalingRules,
      },
      { required: ['maxReplicas'] },
    ),
    ({ minReplicas, maxReplicas = Infinity, metrics, triggers }) => {
      if (metrics && triggers) {
        throw new FieldError("is given beside triggers: remove it, and use KEDA's cpu and memory triggers.", 'metrics');
      }
      if (minReplicas === 0 && (triggers ?? []).every(measuresPods)) {
        throw refusal(
          0,
          'use a whole number from 1, or add a trigger other than cpu and memory to wake the pods',
          'minReplicas',
        );
      }
      if (maxReplicas >= (minReplicas ?? DEFAULT_MIN_REPLICAS)) return;
      const minimum = minReplicas ?? `${DEFAULT_MIN_REPLICAS} by default`;
      throw refusal(maxReplicas, `minReplicas is ${minimum}; raise one or lower the other`, 'maxReplicas');
    },
  ),
) as Shape<AutoscalingOptions | undefined>;

/** The fewest pods that it leaves a workload. KEDA's zero is idle, not down: what there is to lose is the first pod. */
export function fewestOf({ minReplicas = DEFAULT_MIN_REPLICAS }: AutoscalingOptions): number {
  return Math.max(1, minReplicas);
}

/** Where a JSON patch has renamed or moved the Deployment, its autoscaler goes along. */
function followPatches(autoscaler: KubeObject, target: ApiObject): KubeObject {
  if (!isPatched(target)) return autoscaler;
  const { name, namespace } = target.toJson().metadata;
  const metadata = { ...autoscaler.metadata };
  if (metadata.name === target.name) metadata.name = name;
  if (metadata.namespace === target.metadata.namespace) metadata.namespace = namespace;
  if (metadata.namespace === undefined) delete metadata.namespace;
  const scaleTargetRef = { ...autoscaler.spec.scaleTargetRef, name };
  return { ...autoscaler, metadata, spec: { ...autoscaler.spec, scaleTargetRef } };
}

/** The ScaledObject that takes an autoscaler's place, with its range and its pace. */
function replaceWithScaledObject(
  target: Deployment,
  autoscaler: HorizontalPodAutoscaler,
  triggers: readonly ScalingTrigger[],
): ApiObject {
  const { scaleTargetRef, minReplicas, maxReplicas, behavior } = rendered(autoscaler);
  const { name } = target;
  target.node.tryRemoveChild(AUTOSCALER_ID);
  return new ApiObject(target, AUTOSCALER_ID, {
    apiVersion: 'keda.sh/v1alpha1',
    kind: 'ScaledObject',
    metadata: { name, namespace: target.metadata.namespace },
    spec: {
      scaleTargetRef,
      minReplicaCount: minReplicas,
      maxReplicaCount: maxReplicas,
      advanced: {
        horizontalPodAutoscalerConfig: { behavior, name: name.length > MAX_NAME_FOR_KEDA ? name : undefined },
      },
      triggers,
    },
  });
}

/** `options` come of the shape `autoscaling`. Gives the requests that it needs. */
export function addAutoscaler(target: Deployment, options: AutoscalingOptions): NeededRequest[] {
  const { metrics = DEFAULT_METRICS, triggers } = options;
  const autoscaler = new HorizontalPodAutoscaler(target, AUTOSCALER_ID, {
    metadata: { name: target.name, namespace: target.metadata.namespace },
    target,
    minReplicas: options.minReplicas ?? DEFAULT_MIN_REPLICAS,
    maxReplicas: options.maxReplicas,
    metrics,
    scaleUp: options.scaleUp,
    scaleDown: { policies: ONE_POD_AT_A_TIME, ...options.scaleDown },
  });
  const object = triggers ? replaceWithScaledObject(target, autoscaler, triggers) : ApiObject.of(autoscaler);
  rewriteJson(object, (json) => keepText(followPatches(json, ApiObject.of(target))));
  const { apiVersion, kind } = object;
  const shares = utilizationsOf({ apiVersion, kind, spec: { triggers, metrics: metrics.map(rendered) } });
  const averages = (triggers ?? [])
    .filter((each) => measuresPods(each) && each.metricType !== TriggerMetricType.UTILIZATION)
    .map(({ type, metadata }) => ({ resource: type, container: metadata.containerName, onlyForKeda: true }));
  return [...shares, ...averages];
}

export function checkVersion(options: AutoscalingOptions, { version }: ResolvedPlacement, errors: string[]): void {
  checkSince(errors, 'autoscaling', options, AUTOSCALING_V2_SINCE, version);
}
