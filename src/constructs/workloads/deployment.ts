import { ApiObject, JsonPatch } from 'cdk8s';
import type { Construct } from 'constructs';
import { addAutoscaler, autoscaling, type AutoscalingOptions, checkRequests, checkVersion } from './autoscaling';
import { PlacedWorkload, WorkloadDescription } from './placed-workload';
import { orDeferred, sinceLine, valueOfClass } from './value-shapes';
import type { HighlyAvailableWorkloadOptions } from './workload-options';
import { ReadProps, workloadProps } from './workload-props';
import { POD_TEMPLATE_HASH_LABEL } from '../../kubernetes/well-known';
import { podCount } from '../../policy/layer';
import { recordOrigin } from '../../support/origin';
import { refuse } from '../../validation/problems';
import { int32, seconds } from '../../validation/props';
import { type Shape, within } from '../../validation/shape';
import {
  Deployment,
  DeploymentProps,
  DeploymentStrategy,
  ExposeDeploymentViaIngressOptions,
  Ingress,
  k8s,
  LINE,
  PercentOrAbsolute,
  PodSelectorConfig,
} from '../cdk8s/plus';
import { rendered } from '../cdk8s/rendering';

/** Props of a `HighlyAvailableDeployment`: those of cdk8s-plus's `Deployment`, but for `spread`, and ours. */
export interface HighlyAvailableDeploymentProps extends DeploymentProps, HighlyAvailableWorkloadOptions {
  /**
   * Adds a HorizontalPodAutoscaler that keeps the pods spread as it scales in. Not allowed beside `replicas`.
   * @default - a fixed count
   */
  readonly autoscaling?: AutoscalingOptions;
}

const DEFAULT_REPLICAS = 3;
const DEFAULT_PROGRESS_DEADLINE_SECONDS = 600;
const DEFAULT_STRATEGY = DeploymentStrategy.rollingUpdate({
  maxSurge: PercentOrAbsolute.percent(25),
  maxUnavailable: PercentOrAbsolute.absolute(0),
});
const KIND: WorkloadDescription = {
  maxUnavailable: '25%',
  defaultVersion: LINE,
  revisionLabel: POD_TEMPLATE_HASH_LABEL,
  manifest: k8s.KubeDeployment.manifest,
};

const anyStrategy = valueOfClass<DeploymentStrategy>(
  'DeploymentStrategy',
  'use DeploymentStrategy.rollingUpdate() or DeploymentStrategy.recreate()',
);

const strategy: Shape<DeploymentStrategy> = (value, written, gathered) => {
  const given = anyStrategy(value, written);
  const { maxSurge, maxUnavailable } = rendered(given).rollingUpdate ?? {};
  // Only a surge may pass 100%.
  if (maxSurge !== undefined && !/^\d+%$/.test(String(maxSurge.value))) {
    within('maxSurge', podCount, maxSurge, written, gathered);
  }
  if (maxUnavailable !== undefined) within('maxUnavailable', podCount, maxUnavailable, written, gathered);
  return given;
};

const FIELDS = {
  strategy,
  progressDeadline: seconds(1),
  revisionHistoryLimit: sinceLine(31, orDeferred(int32(0))),
  autoscaling,
};
const readFields = workloadProps<DeploymentProps, typeof FIELDS>(FIELDS);

function readProps(
  props: HighlyAvailableDeploymentProps,
  subclassed: boolean,
): ReadProps<DeploymentProps, typeof FIELDS> {
  const { settings, base, errors } = readFields(props, subclassed);
  const { minReady = 0, progressDeadline = DEFAULT_PROGRESS_DEADLINE_SECONDS } = settings;
  const late = minReady >= progressDeadline;
  if (late) {
    errors.push(
      `minReady is ${minReady} seconds: it must be below progressDeadline, which is ${progressDeadline}; lower one or raise the other.`,
    );
  }
  const contested = settings.replicas !== undefined && settings.autoscaling !== undefined;
  if (contested) refuse(errors, 'replicas', settings.replicas, 'autoscaling sets the count; remove one of the two');
  return {
    settings,
    errors,
    base: {
      ...base,
      strategy: base.strategy ?? DEFAULT_STRATEGY,
      ...(late && { minReady: undefined }),
      ...(contested && { replicas: undefined }),
    },
  };
}

/**
 * A cdk8s-plus `Deployment` that stays up through a rollout, a drain and the loss of a node or zone.
 *
 * It has 3 replicas unless told or autoscaled, spreads softly over zones and nodes, rolls without going below its count,
 * and has a PodDisruptionBudget of `maxUnavailable: 25%`.
 */
export class HighlyAvailableDeployment extends Deployment {
  private readonly _placed: PlacedWorkload;

  public constructor(scope: Construct, id: string, props: HighlyAvailableDeploymentProps = {}) {
    const { settings, base, errors } = readProps(props, new.target !== HighlyAvailableDeployment);
    super(scope, id, base);
    recordOrigin(this, 'HighlyAvailableDeployment', new.target);
    const autoscaler = settings.autoscaling && addAutoscaler(this, props.autoscaling!);
    this._placed = new PlacedWorkload(this, {
      kind: KIND,
      settings,
      propErrors: errors,
      basePodSpec: () => super._toPodSpec(),
      check: autoscaler && ((placement, found) => checkVersion(props.autoscaling!, placement, found)),
      checkPod: autoscaler && ((pod, found) => checkRequests(autoscaler, pod, found)),
    });
    if (settings.isolate) this.connections.isolate();
  }

  /** How Services, network policies and affinity terms find the pods: by `selectorLabels`, if given. */
  public toPodSelectorConfig(): PodSelectorConfig {
    return this._placed.podSelectorConfig() ?? super.toPodSelectorConfig();
  }

  /**
   * Exposes the pods through a Service and an Ingress. A new Ingress is in the Deployment's namespace.
   * @param path The path of the Ingress rule.
   * @param options The Service's ports, name and type, and the Ingress to add to.
   */
  public exposeViaIngress(path: string, options: ExposeDeploymentViaIngressOptions = {}): Ingress {
    const ingress = super.exposeViaIngress(path, options);
    const { namespace } = this.metadata;
    if (!options.ingress && ingress.metadata.namespace !== namespace) {
      ApiObject.of(ingress).addJsonPatch(JsonPatch.add('/metadata/namespace', namespace));
    }
    return ingress;
  }

  /** @internal */
  public _toPodSpec(): k8s.PodSpec {
    return this._placed.podSpec();
  }

  /** @internal */
  public _toKube(): k8s.DeploymentSpec {
    const spec = super._toKube();
    return {
      ...spec,
      replicas: this.hasAutoscaler ? undefined : (this.replicas ?? DEFAULT_REPLICAS),
      template: { ...spec.template, metadata: this._placed.withSelectorLabels(spec.template.metadata) },
    };
  }
}
