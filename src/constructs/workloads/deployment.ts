import { Duration } from 'cdk8s';
import type { Construct } from 'constructs';
import { addAutoscaler, autoscaling, type AutoscalingOptions, checkVersion, fewestOf } from './autoscaling';
import { exposedIngress, exposedService, type ExposeViaIngressOptions, type ExposeViaServiceOptions } from './expose';
import { PlacedWorkload, WorkloadDescription } from './placed-workload';
import { checkRequests } from './requests';
import { strategy } from './rollout-props';
import { orDeferred, sinceLine } from './value-shapes';
import type { HighlyAvailableWorkloadOptions } from './workload-options';
import { workloadProps } from './workload-props';
import { zoneMemberOf } from './zone-member';
import { POD_TEMPLATE_HASH_LABEL, ROLLOUT_HASH_LABEL } from '../../kubernetes/well-known';
import { propOf } from '../../policy/layer';
import { layersInForce } from '../../policy/resolve';
import type { Headcount } from '../../policy/survivors';
import { recordOrigin } from '../../support/origin';
import { refuse } from '../../validation/problems';
import { int32, seconds } from '../../validation/props';
import { borrowerOf } from '../borrowers';
import {
  Deployment,
  DeploymentProps,
  DeploymentStrategy,
  Ingress,
  k8s,
  LINE,
  PercentOrAbsolute,
  PodSelectorConfig,
  Service,
} from '../cdk8s/plus';
import { statedLayers } from '../layers';

/** Props of a `HighlyAvailableDeployment`: those of cdk8s-plus's `Deployment`, but for `spread`, and ours. */
export interface HighlyAvailableDeploymentProps extends DeploymentProps, HighlyAvailableWorkloadOptions {
  /**
   * Adds a HorizontalPodAutoscaler, or KEDA's ScaledObject, that keeps the pods spread as it scales in. Not allowed beside `replicas`.
   * @default - a fixed count
   */
  readonly autoscaling?: AutoscalingOptions;
}

const DEFAULT_REPLICAS = 3;
const DEFAULT_PROGRESS_DEADLINE_SECONDS = 600;

/** What a rollout is given beyond `startsWithin`, for a node and the image. */
const PROGRESS_MARGIN_SECONDS = 300;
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

const FIELDS = {
  strategy,
  progressDeadline: seconds(1),
  revisionHistoryLimit: sinceLine(31, orDeferred(int32(0))),
  autoscaling,
};
const readFields = workloadProps<DeploymentProps, typeof FIELDS>(FIELDS);

function readProps(props: HighlyAvailableDeploymentProps, subclassed: boolean): ReturnType<typeof readFields> {
  const { settings, base, errors } = readFields(props, subclassed);
  const { minReady = 0, startsWithin } = settings;
  const needed = startsWithin === undefined ? 0 : startsWithin + minReady + PROGRESS_MARGIN_SECONDS;
  const { progressDeadline = Math.max(DEFAULT_PROGRESS_DEADLINE_SECONDS, needed) } = settings;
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
      progressDeadline: Duration.seconds(progressDeadline),
      ...(late && { minReady: undefined }),
      ...(contested && { replicas: undefined }),
    },
  };
}

/**
 * A cdk8s-plus `Deployment` that stays up through a rollout, a drain and the loss of a node or zone.
 *
 * It has 3 replicas, or the `defaultReplicas` of its scope, unless told or autoscaled, spreads softly over zones and nodes, rolls without going below its count,
 * and has a PodDisruptionBudget of `maxUnavailable: 25%`.
 */
export class HighlyAvailableDeployment extends Deployment {
  private readonly _placed: PlacedWorkload;
  private readonly _settings: ReturnType<typeof readProps>['settings'];

  public constructor(scope: Construct, id: string, props: HighlyAvailableDeploymentProps = {}) {
    const { settings, base, errors } = readProps(
      props,
      zoneMemberOf(props)?.subclassed ?? new.target !== HighlyAvailableDeployment,
    );
    super(scope, id, base);
    recordOrigin(this, 'HighlyAvailableDeployment', new.target);
    const { autoscaling: scaling } = settings;
    this._settings = settings;
    const neededRequests = scaling && addAutoscaler(this, scaling);
    this._placed = new PlacedWorkload(this, {
      kind: KIND,
      profile: () => ({
        singlePod: this._fewest().replicas === 1,
        ...(borrowerOf(this) && { revisionLabel: ROLLOUT_HASH_LABEL }),
      }),
      settings,
      propErrors: errors,
      member: zoneMemberOf(props),
      headcount: () => ({ ...this._fewest(), ...(this.hasAutoscaler && !scaling && { replicas: undefined }) }),
      basePodSpec: () => super._toPodSpec(),
      check: scaling && ((placement, found) => checkVersion(scaling, placement, found)),
      checkPod:
        neededRequests && ((pod, found) => checkRequests(this, this.metadata.namespace, pod, neededRequests, found)),
    });
    if (settings.isolate) this.connections.isolate();
  }

  /** How Services, network policies and affinity terms find the pods: by `selectorLabels`, if given. */
  public toPodSelectorConfig(): PodSelectorConfig {
    return this._placed.podSelectorConfig() ?? super.toPodSelectorConfig();
  }

  /**
   * Exposes the pods through a Service. Errors in the options fail the synth.
   * @param options The Service's ports, name, type and `trafficDistribution`.
   * @jsii ignore
   */
  public exposeViaService(options: ExposeViaServiceOptions = {}): Service {
    // jsii lets no override take a wider struct, so it knows only the inherited method.
    return exposedService(
      this,
      options,
      () => this._placed.resolve().placement.version,
      (base) => super.exposeViaService(base),
    );
  }

  /**
   * Exposes the pods through a Service and an Ingress. A new Ingress is in the Deployment's namespace.
   * @param path The path of the Ingress rule.
   * @param options The options of the Service, and the Ingress to add to.
   * @jsii ignore
   */
  public exposeViaIngress(path: string, options: ExposeViaIngressOptions = {}): Ingress {
    return exposedIngress(this, path, options);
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
      replicas: this.hasAutoscaler ? undefined : (this.replicas ?? this._defaultCount().replicas),
      template: { ...spec.template, metadata: this._placed.withSelectorLabels(spec.template.metadata) },
    };
  }

  private _defaultCount(): Headcount {
    const layers = layersInForce([...statedLayers(this, this.name), this._settings]);
    const layer = layers.filter(({ defaultReplicas }) => defaultReplicas !== undefined).at(-1);
    return {
      replicas: layer?.defaultReplicas ?? DEFAULT_REPLICAS,
      prop: layer ? propOf(layer, 'defaultReplicas') : 'replicas',
    };
  }

  /** The fewest pods that come of its template, as far as the props say. */
  private _fewest(): Headcount {
    const { autoscaling: scaling, replicas } = this._settings;
    const rollout = borrowerOf(this)?.json;
    if (rollout) return { replicas: rollout.spec.replicas, prop: `the replicas of Rollout ${rollout.metadata?.name}` };
    if (scaling) return { replicas: fewestOf(scaling), prop: 'autoscaling.minReplicas' };
    if (replicas !== undefined) {
      return { replicas: typeof replicas === 'number' ? replicas : undefined, prop: 'replicas' };
    }
    return this.hasAutoscaler ? { prop: 'replicas' } : this._defaultCount();
  }
}
