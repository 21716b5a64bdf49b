import { ApiObject, Lazy } from 'cdk8s';
import { Construct } from 'constructs';
import { autoscalerManifests, autoscalerPodSpec } from './autoscaler';
import { checkRelease, corefile } from './corefile';
import { NAMESPACE } from './distributions';
import { releaseOf } from './image';
import { deploymentManifest, Manifests, serviceManifest, supportManifests } from './manifests';
import { CONTAINER_NAME, ownPlacement, podSpec } from './pod';
import type { CoreDnsDeploymentProps } from './props';
import { CoreDnsSettings, readSettings } from './settings';
import { warningsOf } from './warnings';
import { POD_TEMPLATE_HASH_LABEL } from '../../kubernetes/well-known';
import { withObjectives } from '../../policy/annotations';
import { checkArithmetic } from '../../policy/arithmetic';
import type { SpreadPods } from '../../policy/constraints';
import { PlacementFields, placementFields } from '../../policy/pod-fields';
import { PlacementProfile, ResolvedPlacement, resolvePlacement } from '../../policy/resolve';
import type { Headcount } from '../../policy/survivors';
import { recordOrigin } from '../../support/origin';
import { BUDGET_ID } from '../budgets/budget-object';
import { planAtSynth, SynthPlan } from '../budgets/plan';
import { rewriteJson } from '../cdk8s/api-objects';
import { OwnObject } from '../cdk8s/own-object';
import { LINE } from '../cdk8s/plus';
import { keepText } from '../cdk8s/yaml-text';
import { inheritedLayers, recordOwnPlacement } from '../layers';
import { ownParty, participate } from '../needs/participate';
import type { Needs, Party } from '../needs/party';

// DNS has few replicas, and two of them on one node is the outage.
const PROFILE: PlacementProfile = { hardHostname: true, maxUnavailable: '25%', defaultVersion: LINE };

/**
 * Cluster DNS in `kube-system`: CoreDNS's Deployment, ConfigMap, ServiceAccount, RBAC, Service and budget.
 *
 * It has the names and selector of the distribution's own, so it applies over it. The pods spread strictly over nodes and softly over zones.
 */
export class CoreDnsDeployment extends Construct {
  /** CoreDNS's Deployment, for JSON patches and metadata. */
  public readonly deployment: ApiObject;

  /** The DNS Service, for JSON patches and metadata. */
  public readonly service: ApiObject;

  private readonly _settings: CoreDnsSettings;
  private readonly _propErrors: string[] = [];
  private readonly _needs: () => Needs;
  private readonly _warned = new Set<string>();

  public constructor(scope: Construct, id: string, props: CoreDnsDeploymentProps = {}) {
    super(scope, id);
    recordOrigin(this, 'CoreDnsDeployment', new.target);
    const settings = readSettings(props, new.target !== CoreDnsDeployment, this._propErrors);
    this._settings = settings;
    recordOwnPlacement(this, { layer: settings.placement });
    this._needs = participate({
      construct: this,
      needs: settings.needs,
      hasAnnotatedNeeds: () => false,
      parties: () => [this._party()],
    });
    const { distribution, autoscaling } = settings;

    const config = Lazy.any({ produce: () => corefile(settings.corefile, releaseOf(this._image())) });
    this._addAll(supportManifests(settings, config));
    this.deployment = new OwnObject(
      this,
      'Resource',
      deploymentManifest(
        settings,
        this._atSynth((placement, errors) => this._podSpec(placement, errors)),
      ),
    );
    rewriteJson(this.deployment, (json) => keepText(withObjectives(json, this._resolve([]), [])));
    this.service = new OwnObject(this, 'Service', serviceManifest(settings));
    planAtSynth(this, () => this._plan(), { name: distribution.name, namespace: NAMESPACE });
    if (autoscaling !== undefined) {
      const pod = this._atSynth((placement, errors) =>
        autoscalerPodSpec(distribution, autoscaling, this._placed(placement, undefined, errors)),
      );
      this._addAll(autoscalerManifests(distribution, autoscaling, pod));
    }
  }

  private _addAll(manifests: Manifests): void {
    for (const [id, manifest] of Object.entries(manifests)) new OwnObject(this, id, manifest);
  }

  /** The image as patches leave it, which decides what the Corefile may hold. */
  private _image(): string {
    const containers: { name: string; image?: string }[] = this.deployment.toJson().spec.template.spec.containers;
    return (containers.find(({ name }) => name === CONTAINER_NAME) ?? containers[0])?.image ?? '';
  }

  private _warn(warning: string): void {
    if (this._warned.has(warning)) return;
    this._warned.add(warning);
    console.warn(`warning: [${this.node.path}] ${warning}`);
  }

  private _headcount(): Headcount {
    const { replicas, autoscaling } = this._settings;
    return autoscaling
      ? { replicas: autoscaling.minReplicas, prop: 'autoscaling.minReplicas' }
      : { replicas, prop: 'replicas' };
  }

  private _party(): Party {
    const { apiVersion, kind, metadata } = this.deployment;
    const template = { metadata: { labels: this._settings.distribution.selector }, spec: { dnsPolicy: 'Default' } };
    const outline = { apiVersion, kind, metadata: metadata.toJson(), spec: { template } };
    return ownParty(this, this.deployment, this._settings.placement, outline);
  }

  private _resolve(errors: string[]): ResolvedPlacement {
    errors.push(...this._propErrors);
    const passedOn = this._needs().passedTo(this.deployment, []);
    return resolvePlacement(
      { ...PROFILE, singlePod: this._headcount().replicas === 1, passedOn },
      inheritedLayers(this, this._settings.distribution.name),
      this._settings.placement,
      errors,
    );
  }

  /** A synth has reported the errors already. Throwing them stops a direct call of `toJson()`. */
  private _atSynth(render: (placement: ResolvedPlacement, errors: string[]) => object): unknown {
    return Lazy.any({
      produce: () => {
        const errors: string[] = [];
        const result = render(this._resolve(errors), errors);
        if (errors.length > 0) throw new Error(errors.join('\n'));
        return result;
      },
    });
  }

  private _placed(placement: ResolvedPlacement, pods: SpreadPods | undefined, errors: string[]): PlacementFields {
    const own = ownPlacement(this._settings.distribution);
    return { ...own, ...placementFields(placement, own, pods, errors) };
  }

  private _podSpec(placement: ResolvedPlacement, errors: string[]): object {
    const pods = {
      selector: { matchLabels: this._settings.distribution.selector },
      revisionLabel: POD_TEMPLATE_HASH_LABEL,
    };
    return { ...podSpec(this._settings, placement, errors), ...this._placed(placement, pods, errors) };
  }

  private _plan(): SynthPlan {
    const errors: string[] = [];
    const placement = this._resolve(errors);
    this._podSpec(placement, errors);
    errors.push(...this._needs().errorsOf(this));
    if (errors.length > 0) return { errors, claims: [] };
    // Serialized here, a patch that does not apply fails before any file is written.
    this.service.toJson();
    const { metadata, spec } = withObjectives(this.deployment.toJson(), placement, errors);
    checkArithmetic(placement, this._headcount(), spec.template.spec, errors);
    const image = this._image();
    checkRelease(this._settings.corefile, releaseOf(image), errors);
    for (const warning of warningsOf(this._settings, image)) this._warn(warning);
    const claim = {
      name: metadata.name,
      namespace: metadata.namespace,
      selector: spec.selector,
      podLabels: spec.template.metadata.labels,
    };
    return { errors, claims: [{ ...claim, scope: this, id: BUDGET_ID, budget: placement.budget }] };
  }
}
