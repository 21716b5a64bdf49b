import { Chart, Names } from 'cdk8s';
import type { Construct } from 'constructs';
import { orderRollout } from './rollout';
import { suffixOf, type ZonalSettings } from './settings';
import { GROUP_LABEL } from '../../kubernetes/objectives';
import type { Labels } from '../../kubernetes/types';
import type { ResolvedPlacement } from '../../policy/resolve';
import { isRecord } from '../../support/values';
import { problem } from '../../validation/problems';
import { BUDGET_ID } from '../budgets/budget-object';
import { planAtSynth, planOf, type SynthPlan } from '../budgets/plan';
import type { Deployment, PodSelectorConfig, StatefulSet } from '../cdk8s/plus';
import { placedWorkloadOf, podsLabelled } from '../workloads/placed-workload';
import { ZONE_MEMBER, type ZoneMember } from '../workloads/zone-member';

/** On the pods of a zonal construct, and in each zone's selector. */
export const POD_ZONE_LABEL = 'cdk8s-ha/zone';

/** cdk8s-plus keeps some of the lists and maps that it is given, and adds to them. A change to one zone must not reach the others. */
function copyOf(value: unknown): any {
  if (Array.isArray(value)) return value.map(copyOf);
  if (!isRecord(value) || Object.getPrototypeOf(value)?.constructor?.name !== 'Object') return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copyOf(item)]));
}

/** All that the zonal Deployment and StatefulSet share: a workload for each zone, under one selector and one budget. */
export class ZoneGroup<W extends Deployment | StatefulSet> {
  /** Of the group, and of its budget. */
  public readonly name: string;

  /** What the pods of all zones have. */
  public readonly selectorLabels: Labels;
  public readonly workloads: W[];

  /** `make` is given the id and the props of each zone's workload. `errors` may still grow until the synth. */
  public constructor(
    private readonly owner: Construct,
    private readonly settings: ZonalSettings,
    private readonly errors: string[],
    make: (id: string, props: any) => W,
  ) {
    this.name = settings.name ?? Names.toDnsLabel(owner);
    this.selectorLabels = settings.selectorLabels ?? { [GROUP_LABEL]: this.name };
    this.workloads = settings.zones.map((zone) => make(suffixOf(zone), this.propsFor(zone)));
    for (const { metadata } of this.workloads) {
      metadata.addLabel(GROUP_LABEL, metadata.getLabel(GROUP_LABEL) ?? this.name);
    }
    orderRollout(this.workloads, settings.rollout, this.name, errors);

    const hasBudget = settings.workloadProps.disruptionBudget?.enabled !== false;
    planAtSynth(owner, () => this.plan(), hasBudget ? { name: this.name, namespace: this.namespace } : undefined);
  }

  public get namespace(): string | undefined {
    return this.settings.namespace ?? Chart.of(this.owner).namespace;
  }

  public inZone(zone: string): W {
    const { zones } = this.settings;
    if (zones.includes(zone)) return this.workloads[zones.indexOf(zone)];
    const fault = problem('inZone: zone', zone, `use one of its zones (${zones.join(', ')})`);
    throw new Error([fault, ...this.errors].map((error) => `[${this.owner.node.path}] ${error}`).join('\n'));
  }

  public podSelectorConfig(): PodSelectorConfig {
    return podsLabelled(this.selectorLabels, this.namespace);
  }

  /** That of the first zone, which differs from the others' only in its zone. */
  public placement(): ResolvedPlacement {
    return placedWorkloadOf(this.workloads[0])!.resolve().placement;
  }

  private propsFor(zone: string): object {
    const { name, zones, zoneVariable, workloadProps, subclassed } = this.settings;
    const props = copyOf(workloadProps);
    const member: ZoneMember = { group: this.owner, zone, zoneCount: zones.length, variable: zoneVariable, subclassed };
    return {
      ...props,
      ...(name !== undefined && { metadata: { ...props.metadata, name: `${name}-${suffixOf(zone)}` } }),
      selectorLabels: { ...this.selectorLabels, [POD_ZONE_LABEL]: zone },
      [ZONE_MEMBER]: member,
    };
  }

  private plan(): SynthPlan {
    const errors = [...this.errors, ...this.workloads.flatMap((workload) => planOf(workload)!.errors)];
    const [first] = this.workloads;
    const claim = {
      scope: this.owner,
      id: BUDGET_ID,
      name: this.name,
      namespace: this.namespace,
      selector: { matchLabels: this.selectorLabels },
      podLabels: { ...first.podMetadata.toJson().labels },
      budget: this.placement().budget,
    };
    return { errors, claims: [claim] };
  }
}
