import { ApiObject, ApiObjectMetadata } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { withContainerDefaults, withStartupTime } from './container-defaults';
import { checkWorkload } from './workload-checks';
import type { WorkloadSettings } from './workload-props';
import { pinnedLayer, withZoneVariable, type ZoneMember } from './zone-member';
import { requiredNodeLabels } from '../../kubernetes/node-selection';
import { isEmptySelector } from '../../kubernetes/selectors';
import type { KubeObject, Labels, PodSpec } from '../../kubernetes/types';
import { withObjectives } from '../../policy/annotations';
import { checkArithmetic, unlessInGroup } from '../../policy/arithmetic';
import type { SpreadPods } from '../../policy/constraints';
import type { PlacementLayer } from '../../policy/layer';
import { placementFields } from '../../policy/pod-fields';
import { PlacementProfile, ResolvedPlacement, resolvePlacement } from '../../policy/resolve';
import type { Headcount } from '../../policy/survivors';
import { isSameData } from '../../support/values';
import { BUDGET_ID } from '../budgets/budget-object';
import { planAtSynth, SynthPlan } from '../budgets/plan';
import { dropAddressLabel } from '../cdk8s/address-label';
import { apiObjectsUnder, markOurs, replaceJson, rewriteInSynth } from '../cdk8s/api-objects';
import { followPatchedSelector, isPatched, WorkloadJson } from '../cdk8s/patched';
import { Deployment, k8s, LabelSelector, PodSelectorConfig, Resource, StatefulSet } from '../cdk8s/plus';
import { rendered, selectorOf } from '../cdk8s/rendering';
import { jsonWithAllFields } from '../cdk8s/schema-filter';
import { keepText, needsQuotes } from '../cdk8s/yaml-text';
import { inheritedLayers, recordOwnPlacement } from '../layers';
import { ownParty, participate, statesNeeds } from '../needs/participate';
import type { Needs, Party } from '../needs/party';
import { sharedDiskOf } from '../shared-disks';

/** What sets one workload class apart. */
export interface WorkloadDescription extends PlacementProfile {
  readonly revisionLabel?: string;

  /** The kind's schema filter, which turns cdk8s-plus's spelling into the API's. */
  readonly manifest: (json: object) => Record<string, unknown>;
}

export interface PlacedWorkloadProps {
  readonly kind: WorkloadDescription;

  /** What of `kind` depends on the rest of the app, at synth. */
  readonly profile?: () => Partial<WorkloadDescription>;
  readonly settings: WorkloadSettings;
  readonly propErrors: readonly string[];
  readonly member?: ZoneMember;

  /** Its own pods, at synth. */
  readonly headcount: () => Headcount;

  /** More labels for the pods. */
  readonly podLabels?: Labels;

  /** A fresh pod spec, as the base class renders it. */
  readonly basePodSpec: (errors: string[]) => k8s.PodSpec;

  /** More checks, at synth. */
  readonly check?: (placement: ResolvedPlacement, errors: string[]) => void;

  /** More checks, of the pod as patches leave it. */
  readonly checkPod?: (pod: PodSpec, errors: string[]) => void;
}

interface Resolution {
  readonly layers: readonly PlacementLayer[];
  readonly profile?: Partial<WorkloadDescription>;
  readonly placement: ResolvedPlacement;
  readonly errors: readonly string[];
}

const placed = new WeakMap<IConstruct, PlacedWorkload>();

/** Undefined for a construct that is none of this copy's workloads. */
export function placedWorkloadOf(construct: IConstruct): PlacedWorkload | undefined {
  return placed.get(construct);
}

export function podsLabelled(labels: Labels, namespace: string | undefined): PodSelectorConfig {
  return { labelSelector: LabelSelector.of({ labels }), namespaces: namespace ? { names: [namespace] } : undefined };
}

/** All that our Deployment and StatefulSet share. Each extends a class of cdk8s-plus, so they cannot share a base class. */
export class PlacedWorkload {
  private readonly object: ApiObject;
  private readonly needs: () => Needs;
  private resolution?: Resolution;

  public constructor(
    private readonly workload: Deployment | StatefulSet,
    private readonly props: PlacedWorkloadProps,
  ) {
    this.object = ApiObject.of(workload);
    markOurs(this.object);
    placed.set(workload, this);
    recordOwnPlacement(workload, {
      layer: props.settings,
      ...(props.member && { exemptFrom: ['zoneSpread'], budgetOwner: props.member.group }),
    });
    const isAnnotated = statesNeeds(Reflect.get(props.settings, 'metadata'));
    this.needs = participate({
      construct: workload,
      needs: props.settings.needs,
      hasAnnotatedNeeds: () => isAnnotated,
      parties: () => [this.party()],
    });
    replaceJson(this.object, () => keepText(this.toJson()));

    const { selectorLabels, disruptionBudget } = props.settings;
    if (selectorLabels !== undefined) {
      // The generated label would change with the construct's path, and so restart the pods.
      dropAddressLabel(workload);
      for (const [key, value] of Object.entries(selectorLabels)) {
        workload.podMetadata.addLabel(key, workload.podMetadata.getLabel(key) ?? value);
      }
      workload.select(LabelSelector.of({ labels: selectorLabels }));
    }

    const hasBudget = disruptionBudget?.enabled !== false && props.member === undefined;
    const reserved = hasBudget ? { name: workload.name, namespace: workload.metadata.namespace } : undefined;
    planAtSynth(workload, () => ({ ...this.plan(), quiet: props.member !== undefined }), reserved);
  }

  /** How Services, network policies and affinity find the pods. Undefined where the base class knows. */
  public podSelectorConfig(): PodSelectorConfig | undefined {
    const labels = this.props.settings.selectorLabels;
    return labels && podsLabelled(labels, this.workload.metadata.namespace);
  }

  /** The pods get the labels that `select()` asks for, or the API server would refuse the workload. */
  public withSelectorLabels(metadata: ApiObjectMetadata | undefined): k8s.ObjectMeta {
    return { ...metadata, labels: { ...this.props.podLabels, ...this.workload.matchLabels, ...metadata?.labels } };
  }

  /** Merges the layers, and does so again only when they or the profile have changed. */
  public resolve(): Resolution {
    const layers = inheritedLayers(this.workload, this.workload.name);
    const passedOn = this.needs().passedTo(this.object, []);
    const hasObjectives = passedOn ?? this.props.settings.mustSurvive ?? layers.find((layer) => layer.mustSurvive);
    const affinity = hasObjectives && rendered(this.workload.scheduling).affinity;
    const profile = {
      ...this.props.profile?.(),
      passedOn,
      ...(affinity && { nodeLabels: requiredNodeLabels({ affinity } as PodSpec) }),
    };
    const last = this.resolution;
    if (last && isSameData(last.layers, layers) && isSameData(last.profile, profile)) return last;
    const errors = [...this.props.propErrors];
    const { kind, settings, member } = this.props;
    const resolved = resolvePlacement(
      { ...kind, ...profile },
      layers,
      member ? pinnedLayer(member, layers, settings, errors) : settings,
      errors,
    );
    const placement = member
      ? { ...resolved, spreads: resolved.spreads.filter(({ role }) => role !== 'zone') }
      : resolved;
    this.resolution = { layers, profile, placement, errors };
    return this.resolution;
  }

  /** The fewest pods that it has, with those of the other zones where it is one zone's. */
  public headcount(): Headcount {
    const count = this.props.headcount();
    const zones = this.props.member?.zoneCount;
    if (zones === undefined) return count;
    const prop = count.prop === 'replicas' ? 'replicasPerZone' : count.prop;
    return { ...count, prop, zones, replicas: count.replicas && count.replicas * zones };
  }

  public podSpec(): k8s.PodSpec {
    const { placement, profile, errors: known } = this.resolve();
    const errors = [...known];
    const spec = this.unplacedPodSpec(placement, errors);
    Object.assign(spec, placementFields(placement, spec, this.pods(profile), errors));
    // A synth has reported these already. This stops a direct call of toJson().
    if (errors.length > 0) throw new Error(errors.join('\n'));
    return spec;
  }

  private pods(profile: Resolution['profile']): SpreadPods {
    const revisionLabel = profile?.revisionLabel ?? this.props.kind.revisionLabel;
    return { selector: selectorOf(this.workload), revisionLabel };
  }

  private unplacedPodSpec({ version }: ResolvedPlacement, errors: string[]): k8s.PodSpec {
    const spec = this.props.basePodSpec(errors);
    const { settings, member } = this.props;
    const containers = withContainerDefaults(spec, this.workload.containers, settings, version, errors);
    const { startsWithin } = settings;
    if (startsWithin === undefined && member === undefined) return Object.assign(spec, { containers });
    const complete = (container: k8s.Container): k8s.Container => {
      const timed = startsWithin === undefined ? container : withStartupTime(container, startsWithin);
      return member ? withZoneVariable(timed, member) : timed;
    };
    return Object.assign(spec, {
      containers: containers.map(complete),
      initContainers: spec.initContainers?.map(complete),
    });
  }

  private toJson(): WorkloadJson {
    const json = jsonWithAllFields(this.object, this.props.kind.manifest) as unknown as WorkloadJson;
    if (isPatched(this.object)) {
      followPatchedSelector(json, selectorOf(this.workload));
    }
    return withObjectives(json, this.resolve().placement, []);
  }

  /** The fields that validation reads, without the cost of serializing the rest. */
  private outline(spec: k8s.PodSpec): WorkloadJson {
    const { apiVersion, kind, metadata, podMetadata } = this.workload;
    const template = {
      metadata: this.withSelectorLabels(podMetadata.toJson()),
      spec: spec as PodSpec,
    };
    const selector = selectorOf(this.workload);
    return {
      apiVersion,
      kind,
      metadata: metadata.toJson(),
      spec: { selector, template },
    } as WorkloadJson;
  }

  private party(): Party {
    const { workload, object, props } = this;
    const { replicas, quorum } = props.headcount();
    const outline = this.outline({ containers: [], dnsPolicy: workload.dns.policy, hostNetwork: workload.hostNetwork });
    return {
      ...ownParty(workload, object, props.settings, outline as KubeObject),
      ...(props.member && { title: props.member.group.node.path, zonal: true }),
      singlePod: replicas === 1,
      quorum,
    };
  }

  private plan(): SynthPlan {
    const { placement, profile, errors: known } = this.resolve();
    const errors = [...known, ...this.needs().errorsOf(this.workload)];
    this.props.check?.(placement, errors);
    let json: WorkloadJson;
    try {
      const spec = this.unplacedPodSpec(placement, errors);
      // Only keys and requirements that a user gave can clash with the pod's own.
      if (placement.nodeAffinity ?? placement.spreads.some((spread) => spread.matchLabelKeys)) {
        placementFields(placement, spec, this.pods(profile), errors);
      }
      json = errors.length === 0 && isPatched(this.object) ? this.toJson() : this.outline(spec);
    } catch (error) {
      // Left to the writer, an error of cdk8s-plus or of a patch would come after other charts' files.
      return { errors: [...errors, (error as Error).message], claims: [] };
    }
    checkWorkload(json, placement, errors);
    const { metadata, spec } = json;
    this.props.checkPod?.(spec?.template?.spec ?? {}, errors);
    this.checkObjectives(json, placement, errors);
    if (!spec?.selector || isEmptySelector(spec.selector)) return { errors, claims: [] };

    this.keepSelectorText();
    if (this.props.member) return { errors, claims: [] };
    const podLabels = spec.template?.metadata?.labels ?? {};
    const claim = { name: metadata!.name!, namespace: metadata!.namespace, selector: spec.selector, podLabels };
    return { errors, claims: [{ ...claim, scope: this.workload, id: BUDGET_ID, budget: placement.budget }] };
  }

  private checkObjectives(json: WorkloadJson, placement: ResolvedPlacement, errors: string[]): void {
    const count = this.headcount();
    if (placement.objectives.length === 0 && !count.quorum) return;
    withObjectives(json, placement, errors);
    const { metadata, spec: unplaced = {} } = json.spec?.template ?? {};
    const pod = { ...unplaced, ...placementFields(placement, unplaced, undefined, []) };
    const labels = { ...json.metadata?.labels, ...metadata?.labels };
    const sharedDisk = sharedDiskOf(this.workload, json.metadata?.namespace, pod);
    const judged = this.props.member ? count : unlessInGroup(count, labels, pod);
    checkArithmetic(placement, { ...judged, sharedDisk }, pod, errors);
  }

  /** `selectorLabels` are copied into Services and network policies anywhere in the app. */
  private keepSelectorText(): void {
    const keysAndValues = Object.entries(this.props.settings.selectorLabels ?? {}).flat();
    if (!keysAndValues.some(needsQuotes)) return;
    for (const object of apiObjectsUnder(this.workload.node.root)) {
      if (object.node.scope instanceof Resource) rewriteInSynth(object, keepText, undefined);
    }
  }
}
