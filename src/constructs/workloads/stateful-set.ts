import { ApiObject, JsonPatch } from 'cdk8s';
import type { Construct } from 'constructs';
import { claimTemplates, type VolumeClaimOptions, withClaimMounts } from './claim-templates';
import { PlacedWorkload } from './placed-workload';
import { shareService } from './shared-service';
import { instanceWith, valueOfClass } from './value-shapes';
import { serviceName } from './workload-checks';
import type { HighlyAvailableWorkloadOptions } from './workload-options';
import { workloadProps } from './workload-props';
import { zoneMemberOf } from './zone-member';
import { SINCE } from '../../kubernetes/version';
import { QUORUM_ANNOTATION } from '../../kubernetes/well-known';
import type { ResolvedPlacement } from '../../policy/resolve';
import { checkSince } from '../../policy/version-gate';
import { recordOrigin } from '../../support/origin';
import { problem, refuse } from '../../validation/problems';
import { enumOf, readProp, refused } from '../../validation/props';
import { flag, when } from '../../validation/shape';
import { dropSelector } from '../cdk8s/address-label';
import {
  k8s,
  LINE,
  PersistentVolumeClaim,
  Pod,
  PodManagementPolicy,
  PodSelectorConfig,
  StatefulSet,
  StatefulSetProps,
  Volume,
} from '../cdk8s/plus';
import { rendered } from '../cdk8s/rendering';
import {
  claimTemplatesOf,
  podSpecWithAllVolumes,
  replaceService,
  setClaimTemplates,
  specWithoutClaimTemplates,
} from '../cdk8s/stateful-set';

/** Props of a `HighlyAvailableStatefulSet`. `replicas` is required, unless an autoscaler sets it. */
export interface HighlyAvailableStatefulSetProps
  extends StatefulSetProps, HighlyAvailableWorkloadOptions, VolumeClaimOptions {
  /**
   * Whether the members need a majority.
   *
   * It makes the zone spread hard, publishes unready members on the Service so that they can find each other,
   * and tells the check to fail when a zone holds half of them. `false` tells it that they need none.
   * @default - no quorum, and the check warns where a zone can take half of three or more members
   */
  readonly quorum?: boolean;
}

// The controller labels each pod with the name and a hash of up to 11 characters, and a label holds 63.
const MAX_NAME_LENGTH = 52;

const FIELDS = {
  // Its items are read at synth, with those that were added since.
  volumeClaimTemplates: when<unknown[]>(Array.isArray, 'use an array'),
  service: instanceWith('selectLabel', 'use a Service, or leave it out to get a headless one'),
  revisionHistoryLimit: refused('cdk8s-plus has no such prop on a StatefulSet; use a JSON patch'),
  quorum: flag,
  podManagementPolicy: enumOf('PodManagementPolicy', PodManagementPolicy),
  strategy: valueOfClass(
    'StatefulSetUpdateStrategy',
    'use StatefulSetUpdateStrategy.rollingUpdate() or StatefulSetUpdateStrategy.onDelete()',
  ),
};
const readProps = workloadProps<StatefulSetProps, typeof FIELDS>(FIELDS);

/**
 * A cdk8s-plus `StatefulSet` whose members keep apart, with volume claim templates.
 *
 * It spreads softly over nodes and zones, or strictly over zones with `quorum`, and has a PodDisruptionBudget of `maxUnavailable: 1`.
 */
export class HighlyAvailableStatefulSet extends StatefulSet {
  private readonly _placed?: PlacedWorkload;

  public constructor(scope: Construct, id: string, props: HighlyAvailableStatefulSetProps) {
    const member = zoneMemberOf(props);
    const { settings, base, errors } = readProps(
      props,
      member?.subclassed ?? new.target !== HighlyAvailableStatefulSet,
    );
    const withoutTemplates = { ...base, volumeClaimTemplates: undefined };
    super(scope, id, withoutTemplates);
    recordOrigin(this, 'HighlyAvailableStatefulSet', new.target);
    setClaimTemplates(this, settings.volumeClaimTemplates?.slice());
    this._placed = new PlacedWorkload(this, {
      kind: {
        maxUnavailable: 1,
        defaultVersion: LINE,
        stateful: true,
        hardZone: settings.quorum,
        singlePod: settings.replicas === 1,
        manifest: k8s.KubeStatefulSet.manifest,
      },
      settings,
      propErrors: errors,
      member,
      headcount: () => ({
        replicas: typeof this.replicas === 'number' ? this.replicas : undefined,
        prop: 'replicas',
        disks: this._claimNames().length > 0,
        quorum: settings.quorum,
      }),
      podLabels: base.service && shareService(this, member?.group ?? this),
      basePodSpec: (found) => withClaimMounts(podSpecWithAllVolumes(this), this._claimNames(found)),
      check: (placement, found) => this._check(placement, props?.replicas, found),
    });

    if (settings.selectorLabels !== undefined) {
      if (base.service === undefined && base.metadata?.name !== undefined) this._nameService(errors);
      dropSelector(this.service, Pod.ADDRESS_LABEL);
      this.service.select(this);
    }
    if (settings.quorum !== undefined) this.metadata.addAnnotation(QUORUM_ANNOTATION, String(settings.quorum));
    if (settings.quorum) {
      this.node.addValidation({ validate: () => this._checkQuorumService() });
      ApiObject.of(this.service).addJsonPatch(JsonPatch.add('/spec/publishNotReadyAddresses', true));
    }
    if (settings.isolate) this.connections.isolate();
  }

  /**
   * The volume that stands for a claim template, to mount in a container.
   * @param name The template's `name`.
   */
  public claimVolume(name: string): Volume {
    if (!this._claimNames().includes(name)) {
      const known = this._claimNames().join(', ') || 'none';
      throw new Error(
        `[${this.node.path}] ${problem('claimVolume: name', name, `use the name of one of its volumeClaimTemplates (${known})`)}`,
      );
    }
    const id = `ClaimVolume-${name}`;
    return (
      (this.node.tryFindChild(id) as Volume | undefined) ??
      Volume.fromPersistentVolumeClaim(this, id, PersistentVolumeClaim.fromClaimName(this, `Claim-${name}`, name), {
        name,
      })
    );
  }

  /** How Services, network policies and affinity terms find the pods: by `selectorLabels`, if given. */
  public toPodSelectorConfig(): PodSelectorConfig {
    // The base constructor calls this before our fields exist.
    return this._placed?.podSelectorConfig() ?? super.toPodSelectorConfig();
  }

  /** @internal */
  public _toPodSpec(): k8s.PodSpec {
    return this._placed!.podSpec();
  }

  /** @internal */
  public _toKube(): k8s.StatefulSetSpec {
    const spec = specWithoutClaimTemplates(this);
    const templates = this._claimTemplates();
    return {
      ...spec,
      // cdk8s-plus always writes it, also for an API server that lacks the field.
      minReadySeconds:
        this._placed!.resolve().placement.version < SINCE.statefulSetMinReadySeconds ? undefined : spec.minReadySeconds,
      template: { ...spec.template, metadata: this._placed!.withSelectorLabels(spec.template.metadata) },
      volumeClaimTemplates: templates.length > 0 ? templates : undefined,
    };
  }

  private _claimTemplates(errors: string[] = []): k8s.KubePersistentVolumeClaimProps[] {
    return readProp(claimTemplates, claimTemplatesOf(this), 'volumeClaimTemplates', errors) ?? [];
  }

  private _claimNames(errors?: string[]): string[] {
    return this._claimTemplates(errors).map((template) => template.metadata!.name!);
  }

  /** `serviceName` is immutable, so a workload that is to survive a rename cannot take it from the construct's path. */
  private _nameService(errors: string[]): void {
    const { name, namespace } = this.metadata;
    readProp(serviceName, this.name, 'metadata.name', errors);
    replaceService(this, { metadata: { name, namespace }, ports: this.service.ports, clusterIP: 'None' });
  }

  private _check({ version }: ResolvedPlacement, givenReplicas: unknown, errors: string[]): void {
    if ((givenReplicas ?? undefined) === undefined && !this.hasAutoscaler) {
      refuse(
        errors,
        'replicas',
        undefined,
        'the right number of members depends on the application; set it, or add an autoscaler',
      );
    }
    if (this.name.length > MAX_NAME_LENGTH) {
      refuse(
        errors,
        'metadata.name',
        this.name,
        `a StatefulSet with a name over ${MAX_NAME_LENGTH} characters gets no pods; set a shorter metadata.name`,
      );
    }
    const minReady = this.minReady.toSeconds();
    if (minReady > 0) checkSince(errors, 'minReady', minReady, SINCE.statefulSetMinReadySeconds, version);
    this._claimTemplates().forEach(({ spec }, index) => {
      if (spec?.volumeName === undefined || (this.replicas !== undefined && this.replicas <= 1)) return;
      refuse(
        errors,
        `volumeClaimTemplates[${index}].volume`,
        spec.volumeName,
        'only one member could bind it; remove it, and choose volumes by storageClassName',
      );
    });
  }

  private _checkQuorumService(): string[] {
    const published = this.service.ports.length > 0 ? rendered(this.service).publishNotReadyAddresses : undefined;
    return published === false
      ? [
          problem(
            'service.publishNotReadyAddresses',
            published,
            "a quorum's members must find each other before they are ready; remove it",
          ),
        ]
      : [];
  }
}
