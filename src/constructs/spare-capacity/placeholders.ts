import { ApiObject, Lazy, Names } from 'cdk8s';
import type { Construct, IConstruct } from 'constructs';
import { type Covered, coveredUnder, podsOf } from './covered';
import { placeholderPod, type Room, roomFor } from './room';
import { readSettings, type SpareSettings } from './settings';
import { MAX_LABEL_LENGTH } from '../../kubernetes/names';
import { SPARE_CAPACITY_LABEL } from '../../kubernetes/objectives';
import type { PlacementLayer } from '../../policy/layer';
import { placementFields } from '../../policy/pod-fields';
import { type ResolvedPlacement, resolvePlacement } from '../../policy/resolve';
import { builtInKeyOf } from '../../policy/spread';
import { refuse } from '../../validation/problems';
import { planAtSynth, planOf } from '../budgets/plan';
import { OwnObject } from '../cdk8s/own-object';
import { LINE } from '../cdk8s/plus';
import { oncePerSynth } from '../cdk8s/synthesis';
import { inheritedLayers, recordOwnPlacement } from '../layers';
import { placedWorkloadOf } from '../workloads/placed-workload';

/** Below every pod that has no class, and the lowest for which cluster-autoscaler starts a node. */
const PRIORITY = -10;
const DEFAULT_ZONE_COUNT = 3;

/** Tells the pods of one Deployment of placeholders from another's. */
const PLACEHOLDER_LABEL = 'cdk8s-ha/placeholder';

const NO_ROOM: Room = { replicas: 0, requests: {}, nodes: {} };

/** The part of a layer that describes the cluster. The workloads have chosen their nodes already. */
function clusterPart({
  kubernetesVersion,
  environmentLabel,
  spot,
  zoneSpread,
  inheritDefaults,
  origin,
}: PlacementLayer): PlacementLayer {
  const topologyKey = zoneSpread?.topologyKey;
  return {
    origin,
    inheritDefaults,
    kubernetesVersion,
    environmentLabel,
    spot: { provider: spot?.provider, label: spot?.label },
    zoneSpread: topologyKey === undefined ? undefined : { topologyKey },
  };
}

/** A workload that has errors has no output to measure. */
function hasErrors(app: IConstruct): boolean {
  return app.node.findAll().some((construct) => planOf(construct)?.errors.length);
}

/** The objects of one SpareCapacity. Their specs are worked out at synth, when the workloads are final. */
class Placeholders {
  private readonly rooms: ((errors: string[]) => Room)[] = [];
  private readonly priorityClassName: string;

  public constructor(
    private readonly self: Construct,
    private readonly settings: SpareSettings,
    errors: string[],
  ) {
    this.priorityClassName = settings.priorityClassName ?? this.addPriorityClass().name;

    const { workloads, replicas = 0, cpu, memory } = settings;
    if (workloads === undefined) {
      this.addDeployment('Placeholders', settings.metadata?.name, () => ({
        replicas,
        requests: { ...(cpu && { cpu }), ...(memory && { memory }) },
        nodes: {},
      }));
    }
    const seen = new Set<string>();
    workloads?.forEach((scope, index) => {
      const found = coveredUnder(scope);
      if (found.length === 0) {
        const fix = 'it holds no workload with replicas; make the workloads before the SpareCapacity, or remove it';
        refuse(errors, `workloads[${index}]`, scope.node.path, fix);
      }
      for (const workload of found) {
        const key = `${workload.holder.node.addr}-${workload.item}`;
        if (!seen.has(key)) this.cover(workload, key);
        seen.add(key);
      }
    });
  }

  public resolve(errors: string[]): ResolvedPlacement {
    const { self, settings } = this;
    const forWorkloads = settings.workloads !== undefined;
    const inherited = forWorkloads ? inheritedLayers(self).map(clusterPart) : inheritedLayers(self);
    // Room that a soft spread lets pile up in one zone is lost with it.
    const profile = { maxUnavailable: 0, defaultVersion: LINE, hardZone: forWorkloads, withoutObjectives: true };
    return resolvePlacement(profile, inherited, settings, errors);
  }

  /** What is wrong with the room that each workload needs. */
  public validate(): string[] {
    const errors: string[] = [];
    if (oncePerSynth(this.self, hasErrors)()) return errors;
    for (const room of this.rooms) placementFields(this.resolve([]), room(errors).nodes, undefined, errors);
    return [...new Set(errors)];
  }

  private addPriorityClass(): ApiObject {
    const { name, labels } = this.settings.metadata ?? {};
    return new OwnObject(this.self, 'PriorityClass', {
      apiVersion: 'scheduling.k8s.io/v1',
      kind: 'PriorityClass',
      metadata: { ...(name && { name }), labels },
      description: 'Placeholder pods, which give way to all others.',
      preemptionPolicy: 'Never',
      value: PRIORITY,
    });
  }

  private cover(workload: Covered, key: string): void {
    const { holder, kind } = workload;
    const { metadata, zoneCount = DEFAULT_ZONE_COUNT } = this.settings;
    const id = workload.name === '' || this.self.node.tryFindChild(workload.name) ? key : workload.name;
    this.addDeployment(id, metadata?.name && `${metadata.name}-${id}`, (errors) => {
      if (oncePerSynth(this.self, hasErrors)()) return NO_ROOM;
      const zones = placedWorkloadOf(holder.node.scope!)?.headcount().zones ?? zoneCount;
      const found: string[] = [];
      const room = roomFor(podsOf(workload), zones, builtInKeyOf('zoneSpread', this.resolve([]).layers), found);
      errors.push(...found.map((error) => `${kind.kind} ${workload.name} (${holder.node.path}): ${error}`));
      return room;
    });
  }

  private addDeployment(id: string, name: string | undefined, room: (errors: string[]) => Room): void {
    const { metadata } = this.settings;
    this.rooms.push(room);
    const deployment: ApiObject = new OwnObject(this.self, id, {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { ...metadata, ...(name && { name }), labels: { ...metadata?.labels, [SPARE_CAPACITY_LABEL]: 'true' } },
      spec: Lazy.any({ produce: () => this.specOf(deployment, room([])) }),
    });
  }

  private specOf(deployment: ApiObject, { replicas, requests, nodes }: Room): object {
    const { name } = deployment;
    const matchLabels = { [PLACEHOLDER_LABEL]: name.length > MAX_LABEL_LENGTH ? Names.toLabelValue(deployment) : name };
    const spec = {
      ...placeholderPod(requests, this.settings.image),
      ...nodes,
      ...placementFields(this.resolve([]), nodes, { selector: { matchLabels } }, []),
      priorityClassName: this.priorityClassName,
    };
    return {
      replicas,
      selector: { matchLabels },
      // A surge would have the autoscaler start nodes for nothing.
      strategy: { type: 'Recreate' },
      template: { metadata: { labels: { ...matchLabels, [SPARE_CAPACITY_LABEL]: 'true' } }, spec },
    };
  }
}

/** Reads the props of a SpareCapacity, and makes its objects. */
export function addPlaceholders(self: Construct, props: unknown, subclassed: boolean): void {
  const propErrors: string[] = [];
  const settings = readSettings(self, props, subclassed, propErrors);
  recordOwnPlacement(self, { layer: settings, exemptFrom: ['priorityClassName'] });
  const placeholders = new Placeholders(self, settings, propErrors);
  planAtSynth(self, () => {
    const errors = [...propErrors];
    placeholders.resolve(errors);
    return { errors, claims: [] };
  });
  self.node.addValidation({ validate: oncePerSynth(self, () => placeholders.validate()) });
}
