import { ApiObject, ApiObjectMetadata } from 'cdk8s';
import { withContainerDefaults } from './container-defaults';
import { checkWorkload } from './workload-checks';
import type { WorkloadSettings } from './workload-props';
import { isEmptySelector } from '../../kubernetes/selectors';
import type { PodSpec } from '../../kubernetes/types';
import type { SpreadPods } from '../../policy/constraints';
import { placementFields } from '../../policy/pod-fields';
import { PlacementProfile, ResolvedPlacement, resolvePlacement } from '../../policy/resolve';
import { BUDGET_ID, BudgetObject } from '../budgets/budget-object';
import { Plan, planAtSynth } from '../budgets/plan';
import { dropAddressLabel } from '../cdk8s/address-label';
import { markOurs, replaceJson } from '../cdk8s/api-objects';
import { followPatchedSelector, isPatched, WorkloadJson } from '../cdk8s/patched';
import { Deployment, k8s, LabelSelector, PodSelectorConfig, Resource, StatefulSet } from '../cdk8s/plus';
import { selectorOf } from '../cdk8s/rendering';
import { jsonWithAllFields } from '../cdk8s/schema-filter';
import { keepText, keepTextOf, needsQuotes } from '../cdk8s/yaml-text';
import { inheritedLayers, recordOwnPlacement } from '../layers';

/** What sets one workload class apart. */
export interface WorkloadDescription extends PlacementProfile {
  readonly revisionLabel?: string;

  /** The kind's schema filter, which turns cdk8s-plus's spelling into the API's. */
  readonly manifest: (json: object) => Record<string, unknown>;
}

export interface PlacedWorkloadProps {
  readonly kind: WorkloadDescription;
  readonly settings: WorkloadSettings;
  readonly propErrors: readonly string[];

  /** A fresh pod spec, as the base class renders it. */
  readonly basePodSpec: (errors: string[]) => k8s.PodSpec;

  /** More checks, at synth. */
  readonly check?: (placement: ResolvedPlacement, errors: string[]) => void;

  /** More checks, of the pod as patches leave it. */
  readonly checkPod?: (pod: PodSpec, errors: string[]) => void;
}

interface Resolution {
  readonly layerCount: number;
  readonly placement: ResolvedPlacement;
  readonly errors: readonly string[];
}

/** All that our Deployment and StatefulSet share. Each extends a class of cdk8s-plus, so they cannot share a base class. */
export class PlacedWorkload {
  private readonly object: ApiObject;
  private resolution?: Resolution;

  public constructor(
    private readonly workload: Deployment | StatefulSet,
    private readonly props: PlacedWorkloadProps,
  ) {
    this.object = ApiObject.of(workload);
    markOurs(this.object);
    recordOwnPlacement(workload, { layer: props.settings });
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

    // Made now, so that patches and dependencies can reach it.
    const reserved =
      disruptionBudget?.enabled === false
        ? []
        : [new BudgetObject(workload, BUDGET_ID, workload.name, workload.metadata.namespace)];
    planAtSynth(workload, () => this.plan(), reserved);
  }

  /** How Services, network policies and affinity find the pods. Undefined where the base class knows. */
  public podSelectorConfig(): PodSelectorConfig | undefined {
    const labels = this.props.settings.selectorLabels;
    const { namespace } = this.workload.metadata;
    return (
      labels && {
        labelSelector: LabelSelector.of({ labels }),
        namespaces: namespace ? { names: [namespace] } : undefined,
      }
    );
  }

  /** The pods get the labels that `select()` asks for, or the API server would refuse the workload. */
  public withSelectorLabels(metadata: ApiObjectMetadata | undefined): k8s.ObjectMeta {
    return { ...metadata, labels: { ...this.workload.matchLabels, ...metadata?.labels } };
  }

  /** Merges the layers, and does so again only when `PlacementDefaults` have changed. */
  public resolve(): Resolution {
    const layers = inheritedLayers(this.workload);
    // Layers are only ever added.
    if (this.resolution?.layerCount === layers.length) return this.resolution;
    const errors = [...this.props.propErrors];
    const placement = resolvePlacement(this.props.kind, layers, this.props.settings, errors);
    this.resolution = { layerCount: layers.length, placement, errors };
    return this.resolution;
  }

  public podSpec(): k8s.PodSpec {
    const { placement, errors: known } = this.resolve();
    const errors = [...known];
    const spec = this.unplacedPodSpec(placement, errors);
    Object.assign(spec, placementFields(placement, spec, this.pods(), errors));
    // A synth has reported these already. This stops a direct call of toJson().
    if (errors.length > 0) throw new Error(errors.join('\n'));
    return spec;
  }

  private pods(): SpreadPods {
    return { selector: selectorOf(this.workload), revisionLabel: this.props.kind.revisionLabel };
  }

  private unplacedPodSpec({ version }: ResolvedPlacement, errors: string[]): k8s.PodSpec {
    const spec = this.props.basePodSpec(errors);
    return Object.assign(spec, {
      containers: withContainerDefaults(spec, this.workload.containers, this.props.settings, version, errors),
    });
  }

  private toJson(): WorkloadJson {
    const json = jsonWithAllFields(this.object, this.props.kind.manifest) as unknown as WorkloadJson;
    if (isPatched(this.object)) {
      followPatchedSelector(json, selectorOf(this.workload));
    }
    return json;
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

  private plan(): Plan {
    const { placement, errors: known } = this.resolve();
    const errors = [...known];
    this.props.check?.(placement, errors);
    // Only keys that a user gave can clash with the selector.
    if (placement.spreads.some((spread) => spread.matchLabelKeys)) placementFields(placement, {}, this.pods(), errors);
    let json: WorkloadJson;
    try {
      const spec = this.unplacedPodSpec(placement, errors);
      json = errors.length === 0 && isPatched(this.object) ? this.toJson() : this.outline(spec);
    } catch (error) {
      // Left to the writer, an error of cdk8s-plus or of a patch would come after other charts' files.
      return { errors: [...errors, (error as Error).message], claims: [] };
    }
    checkWorkload(json, placement, errors);
    const { metadata, spec } = json;
    this.props.checkPod?.(spec?.template?.spec ?? {}, errors);
    if (!spec?.selector || isEmptySelector(spec.selector)) return { errors, claims: [] };

    this.keepSelectorText();
    const podLabels = spec.template?.metadata?.labels ?? {};
    const claim = { name: metadata!.name!, namespace: metadata!.namespace, selector: spec.selector, podLabels };
    return { errors, claims: [{ ...claim, scope: this.workload, id: BUDGET_ID, budget: placement.budget }] };
  }

  /** `selectorLabels` are copied into Services and network policies anywhere in the app. */
  private keepSelectorText(): void {
    const keysAndValues = Object.entries(this.props.settings.selectorLabels ?? {}).flat();
    if (!keysAndValues.some(needsQuotes)) return;
    for (const construct of this.workload.node.root.node.findAll()) {
      if (ApiObject.isApiObject(construct) && construct.node.scope instanceof Resource) keepTextOf(construct);
    }
  }
}
