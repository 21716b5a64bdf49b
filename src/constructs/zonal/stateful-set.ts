import { Construct } from 'constructs';
import { type ZonalStatefulSetProps, ZoneRollout } from './props';
import { nameOfRollout, needsOnDelete } from './rollout';
import { readSettings, type ZonalSettings } from './settings';
import { POD_ZONE_LABEL, ZoneGroup } from './zone-group';
import { recordOrigin } from '../../support/origin';
import { refuse } from '../../validation/problems';
import { readProp } from '../../validation/props';
import { dropSelector } from '../cdk8s/address-label';
import {
  type INetworkPolicyPeer,
  type IPodSelector,
  type NetworkPolicyPeerConfig,
  type PodSelectorConfig,
  Service,
  StatefulSetUpdateStrategy,
} from '../cdk8s/plus';
import { isRenderable, rendered } from '../cdk8s/rendering';
import { HighlyAvailableStatefulSet } from '../workloads/stateful-set';
import { serviceName } from '../workloads/workload-checks';

function checkRollout({ rollout, zones, workloadProps: { quorum, strategy } }: ZonalSettings, errors: string[]): void {
  const onDelete = isRenderable(strategy) && (rendered(strategy) as { type?: string }).type === 'OnDelete';
  if (needsOnDelete(rollout) && strategy != null && !onDelete) {
    errors.push(
      `strategy rolls the pods by itself, but rollout is ${nameOfRollout(rollout!)}, which needs OnDelete: remove strategy.`,
    );
  }
  if (rollout === ZoneRollout.TOGETHER && quorum === true && zones.length > 1) {
    errors.push(
      'rollout is ZoneRollout.TOGETHER, but quorum is true: one apply would restart a member in every zone at once; ' +
        'use ZoneRollout.ARGO_CD_WAVES, ZoneRollout.ROLLOUT_OPERATOR or ZoneRollout.MANUAL.',
    );
  }
}

/**
 * A `HighlyAvailableStatefulSet` in each zone, behind one headless Service and under one PodDisruptionBudget of `maxUnavailable: 1`.
 *
 * Each member's zone is known before it starts, and so is that of its disk. The check judges the sets as one.
 */
export class ZonalStatefulSet extends Construct implements IPodSelector, INetworkPolicyPeer {
  /** The Service of all members: the one given, or a headless one with the containers' ports. */
  public readonly service: Service;

  private readonly _group: ZoneGroup<HighlyAvailableStatefulSet>;

  public constructor(scope: Construct, id: string, props: ZonalStatefulSetProps) {
    super(scope, id);
    recordOrigin(this, 'ZonalStatefulSet', new.target);
    const errors: string[] = [];
    const settings = readSettings(props, ['zones', 'rollout'], new.target !== ZonalStatefulSet, errors);
    checkRollout(settings, errors);
    const { name, namespace, rollout, replicasPerZone = 1, workloadProps } = settings;
    const given: Service | undefined = workloadProps.service ?? undefined;
    const service =
      given ?? new Service(this, 'Service', { metadata: { ...(name && { name }), namespace }, clusterIP: 'None' });
    const own = {
      service,
      replicas: replicasPerZone,
      ...(needsOnDelete(rollout) && { strategy: StatefulSetUpdateStrategy.onDelete() }),
    };
    this._group = new ZoneGroup(
      this,
      settings,
      errors,
      (zoneId, each) => new HighlyAvailableStatefulSet(this, zoneId, { ...each, ...own }),
    );
    // A set whose `service` was refused has made its own.
    this.service = this.sets[0].service;
    dropSelector(this.service, POD_ZONE_LABEL);
    if (given !== undefined) return;

    readProp(serviceName, service.name, 'metadata.name', errors);
    for (const { number: port, protocol, name: portName } of this.sets[0].containers.flatMap(({ ports }) => ports)) {
      service.bind(port, { targetPort: port, protocol, name: portName });
    }
    this.node.addValidation({ validate: () => this._checkPorts() });
  }

  /** The set of each zone, in the order of `zones`. */
  public get sets(): HighlyAvailableStatefulSet[] {
    return [...this._group.workloads];
  }

  /**
   * The set of one zone.
   * @param zone One of `zones`.
   */
  public inZone(zone: string): HighlyAvailableStatefulSet {
    return this._group.inZone(zone);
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

  private _checkPorts(): string[] {
    const errors: string[] = [];
    const { ports } = this.service;
    if (ports.length === 0) {
      errors.push(
        'The containers have no port, which the headless Service needs: set a portNumber, or pass a service.',
      );
    }
    const unnamed = ports.find(({ name }) => name === undefined);
    if (ports.length > 1 && unnamed !== undefined) {
      refuse(
        errors,
        `The name of port ${unnamed.port}`,
        undefined,
        'a Service with several ports needs a name for each; list them all under ports, with names',
      );
    }
    return errors;
  }
}
