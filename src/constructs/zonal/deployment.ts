import { Construct } from 'constructs';
import type { ZonalDeploymentProps } from './props';
import { nameOfRollout, needsOnDelete } from './rollout';
import { readSettings, type ZonalSettings } from './settings';
import { ZoneGroup } from './zone-group';
import { recordOrigin } from '../../support/origin';
import { isRecord } from '../../support/values';
import { refuse } from '../../validation/problems';
import {
  type DeploymentExposeViaServiceOptions,
  type INetworkPolicyPeer,
  type Ingress,
  type IPodSelector,
  type NetworkPolicyPeerConfig,
  type PodSelectorConfig,
  Service,
} from '../cdk8s/plus';
import { HighlyAvailableDeployment } from '../workloads/deployment';
import {
  exposedIngress,
  exposedService,
  type ExposeViaIngressOptions,
  type ExposeViaServiceOptions,
} from '../workloads/expose';

/** The props that set each zone's number of pods. */
function countOf({ replicasPerZone, workloadProps: { autoscaling } }: ZonalSettings, errors: string[]): object {
  if (autoscaling == null) return { replicas: replicasPerZone ?? 1 };
  if (replicasPerZone !== undefined) {
    refuse(errors, 'replicasPerZone', replicasPerZone, 'autoscaling sets the count; remove one of the two');
  }
  return isRecord(autoscaling) ? { autoscaling: { ...autoscaling, minReplicas: autoscaling.minReplicas ?? 1 } } : {};
}

/**
 * A `HighlyAvailableDeployment` in each zone, under one PodDisruptionBudget of `maxUnavailable: 25%`.
 *
 * No scale-in can empty a zone. A lost zone's pods do not move to the others, which grow only by `autoscaling`.
 * The check judges the Deployments as one.
 */
export class ZonalDeployment extends Construct implements IPodSelector, INetworkPolicyPeer {
  private readonly _group: ZoneGroup<HighlyAvailableDeployment>;

  public constructor(scope: Construct, id: string, props: ZonalDeploymentProps) {
    super(scope, id);
    recordOrigin(this, 'ZonalDeployment', new.target);
    const errors: string[] = [];
    const settings = readSettings(props, ['zones'], new.target !== ZonalDeployment, errors);
    if (needsOnDelete(settings.rollout)) {
      errors.push(
        `rollout is ${nameOfRollout(settings.rollout!)}: only a StatefulSet waits for its pods to be deleted; ` +
          'use ZoneRollout.ARGO_CD_WAVES or ZoneRollout.TOGETHER.',
      );
    }
    const count = countOf(settings, errors);
    this._group = new ZoneGroup(
      this,
      settings,
      errors,
      (zoneId, each) => new HighlyAvailableDeployment(this, zoneId, { ...each, ...count }),
    );
  }

  /** The Deployment of each zone, in the order of `zones`. */
  public get deployments(): HighlyAvailableDeployment[] {
    return [...this._group.workloads];
  }

  /**
   * The Deployment of one zone.
   * @param zone One of `zones`.
   */
  public inZone(zone: string): HighlyAvailableDeployment {
    return this._group.inZone(zone);
  }

  /**
   * Exposes the pods of all zones through one Service. Errors in the options fail the synth.
   * @param options The Service's ports, name, type and `trafficDistribution`.
   */
  public exposeViaService(options: ExposeViaServiceOptions = {}): Service {
    return exposedService(
      this,
      options,
      () => this._group.placement().version,
      (base) => this._addService(base),
    );
  }

  /**
   * Exposes the pods of all zones through a Service and an Ingress. A new Ingress is in the Deployments' namespace.
   * @param path The path of the Ingress rule.
   * @param options The options of the Service, and the Ingress to add to.
   */
  public exposeViaIngress(path: string, options: ExposeViaIngressOptions = {}): Ingress {
    return exposedIngress(this, path, options);
  }

  /** How Services, network policies and affinity terms find the pods of all zones. */
  public toPodSelectorConfig(): PodSelectorConfig {
    return this._group.podSelectorConfig();
  }

  /** The pods of all zones, as a peer of a network policy. */
  public toNetworkPolicyPeerConfig(): NetworkPolicyPeerConfig {
    return { podSelector: this.toPodSelectorConfig() };
  }

  /** The pods of all zones, as a selector. */
  public toPodSelector(): IPodSelector | undefined {
    return this;
  }

  /** One zone's Deployment works out and checks the ports. Its Service would go with that zone, so it is made anew here. */
  private _addService(options: DeploymentExposeViaServiceOptions): Service {
    const [first] = this._group.workloads;
    const { node, ports, type } = first.exposeViaService({ ...options, name: 'draft' });
    first.node.tryRemoveChild(node.id);
    const metadata = { ...(options.name && { name: options.name }), namespace: this._group.namespace };
    return new Service(this, `${options.name ?? ''}Service`, { metadata, selector: this, ports, type });
  }
}
