// Seeded whole clusters with a history. Each has names and a node label of its own, so that many can share a plane.
import { Drill, Event, WholeCase } from './case';
import { idOf } from './cluster';
import { SPOT_LABELS } from './losses';
import { autoscaler, job, mounting, namespace, priorityClass, quota } from './objects';
import type { DrainSettings } from '../../../src/inventory/input';
import { sumOf } from '../../../src/support/collections';
import { app, container, daemonSet, deployment, existingPod, hard, HOST, node, ZONE } from '../../rules/fixtures';
import { DEDICATED, Dice, generateBudget, generateWorkload, POOL } from '../differential/generate';
import { INJECTED } from '../harness/sidecars';
import { claim, localStorageClass, localVolume, storageClass } from '../harness/storage';

const FENCE = 'example.org/cluster';
const LARGE_EVERY = 25;

/** The clusters from this seed on may have had an incident too. */
const FIRST_WITH_INCIDENTS = 1001;

/** The clusters from this seed on have racks and spot nodes, and lose those and single nodes too. */
const FIRST_WITH_LOSSES = 3001;
const RACK = 'example.org/rack';
const SIDECAR_MILLIS = 300;

/** Every cluster on the plane has these. */
export const PRIORITY_CLASSES = [
  priorityClass('low', 10),
  priorityClass('standard', 100, { globalDefault: true }),
  priorityClass('high', 1000),
  priorityClass('patient', 2000, { preemptionPolicy: 'Never' }),
];

const podOf = (object) => object.spec.template?.spec ?? object.spec;
const millisOf = (object): number => parseInt(podOf(object).containers[0].resources.requests.cpu);
const sized = (millis: number, more = {}) => [container({ cpu: `${millis}m`, memory: '128Mi' }, more)];

class Generator {
  private readonly dice: Dice;
  private readonly prefix: string;
  private readonly isLarge: boolean;
  private readonly zones: string[];
  private readonly nodes: any[];
  private readonly namespaces: any[];
  private readonly strictness: number;
  private readonly spot?: (typeof SPOT_LABELS)[number];

  /** The Deployments and StatefulSets, and the DaemonSet if there is one. */
  private readonly workloads = [];
  private readonly autoscaled = new Set();

  /** What exists before any pod does. */
  private readonly groundwork = [];

  /** What happens once the pods run. */
  private readonly later: Event[] = [];

  constructor(private readonly seed: number) {
    this.dice = new Dice(seed);
    this.prefix = `c${seed}`;
    this.isLarge = seed % LARGE_EVERY === 0;
    this.zones = [...'abcd'.slice(0, this.dice.pick([2, 2, 3, 3, 3, 3, 4]))];
    this.nodes = this.zones.flatMap((zone) => this.nodesOf(zone));
    this.strictness = this.dice.pick([0, 0.1, 0.25, 0.4]);
    this.namespaces = [
      namespace(
        `${this.prefix}-shop`,
        this.dice.maybe(0.2, () => INJECTED),
      ),
      namespace(`${this.prefix}-data`),
      namespace(`${this.prefix}-system`),
    ];
    if (seed >= FIRST_WITH_LOSSES) {
      this.spot = this.dice.pick(SPOT_LABELS);
      this.addRacksAndSpot();
    }
  }

  generate(): WholeCase {
    const { dice } = this;
    const names = ['web', 'api', 'db'].slice(0, dice.pick([2, 2, 3]));
    const deploys = names.map((name) => this.application(name, names));
    if (dice.chance(0.35)) deploys.push([this.agent()]);
    if (dice.chance(0.2)) deploys.push([this.place(job('report', { containers: sized(500) }), 2)]);
    if (dice.chance(0.15)) deploys.push([this.place(existingPod('debug', undefined, { containers: sized(500) }), 2)]);
    if (!this.isLarge && dice.chance(0.65)) deploys.push(this.neighbour());
    this.addMishaps();
    if (this.seed >= FIRST_WITH_INCIDENTS) this.addIncidents(deploys.flat());
    const manifest = dice.chance(0.35) ? this.newWorkload() : this.changedWorkload();

    // Nodes that join late leave the earlier pods crowded on the others.
    const late = this.nodes.slice(1).filter(() => dice.chance(0.25));
    const sequence = dice.shuffled(deploys);
    sequence.splice(dice.below(sequence.length + 1), 0, late);
    const first = [...this.nodes.filter((each) => !late.includes(each)), ...this.namespaces, ...this.groundwork];
    const history = [...[first, ...sequence].map((apply) => ({ apply })), ...this.later];
    return { history, drills: this.drills(manifest) };
  }

  private nodesOf(zone: string) {
    const { dice } = this;
    const count = this.isLarge && zone === 'a' ? dice.between(101, 125) : dice.pick([1, 1, 1, 2, 2]);
    return Array.from({ length: count }, (_, i) =>
      node(`${this.prefix}-${zone}${i + 1}`, {
        zone,
        labels: { [FENCE]: this.prefix, [POOL]: i < 4 && dice.chance(0.3) ? 'fast' : 'general' },
        taints: dice.maybe(0.06, () => [DEDICATED]),
        cpu: dice.pick(['2', '2', '3', '4']),
        memory: '8Gi',
      }),
    );
  }

  /** Racks cut across zones. Of a large cluster, only a few nodes are in a rack or are spot nodes. */
  private addRacksAndSpot() {
    const { dice } = this;
    const { key, value, otherwise, isTaint } = this.spot;
    const some = dice.shuffled(this.nodes).slice(0, this.isLarge ? 24 : undefined);
    const spotCount = dice.between(1, Math.ceil(some.length / 2));
    for (const [i, each] of some.entries()) {
      const rack = dice.maybe(0.93, () => `r${dice.between(1, 3)}`);
      Object.assign(each.metadata.labels, { [RACK]: rack, [key]: i < spotCount ? value : otherwise });
      if (i < spotCount && isTaint) {
        each.spec = { ...each.spec, taints: [...(each.spec?.taints ?? []), { key, value, effect: 'NoSchedule' }] };
      }
    }
  }

  /** Most pods may use spot nodes. Some must, some prefer to, and some must not. */
  private addSpotWishes(pod) {
    const { dice } = this;
    const { key, value, isTaint } = this.spot;
    if (isTaint && dice.chance(0.8)) pod.tolerations = [...(pod.tolerations ?? []), { key, operator: 'Exists' }];
    const term = (operator: string) => ({ matchExpressions: [{ key, operator, values: [value] }] });
    const nodeAffinity = dice.maybe(0.35, () =>
      dice.pick([
        { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [term('In')] } },
        { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [term('NotIn')] } },
        { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 100, preference: term('In') }] },
      ]),
    );
    if (nodeAffinity) pod.affinity = { ...pod.affinity, nodeAffinity };
  }

  /** Puts an object in one of the namespaces, and its pods on this cluster's nodes. */
  private place(object, namespaceIndex: number) {
    object.metadata.namespace = this.namespaces[namespaceIndex].metadata.name;
    const pod = podOf(object);
    if (pod.containers) {
      pod.nodeSelector = { ...pod.nodeSelector, [FENCE]: this.prefix };
      pod.terminationGracePeriodSeconds = 1;
    }
    return object;
  }

  private workload(name: string, others: string[], namespaceIndex: number) {
    const { dice } = this;
    const workload = generateWorkload(dice, name, others, this.strictness);
    const pod = podOf(workload);
    workload.spec.replicas = dice.pick([1, 2, 2, 2, 3, 3, 3, 4]);
    pod.containers = sized(dice.pick([100, 250, 500, 500, 750, 1000]), { ports: pod.containers[0].ports });
    pod.initContainers = undefined;
    pod.priorityClassName = dice.pick([undefined, undefined, undefined, 'low', 'high', 'high', 'patient']);
    // It would count other clusters' nodes as domains.
    for (const constraint of pod.topologySpreadConstraints) constraint.nodeAffinityPolicy = undefined;
    if (this.spot) this.addSpotWishes(pod);
    return this.place(workload, namespaceIndex);
  }

  /** A workload, after its disks, budget and autoscaler. */
  private application(name: string, names: string[]) {
    const { dice } = this;
    const home = name === 'db' || dice.chance(0.2) ? 1 : 0;
    const workload = this.workload(
      name,
      names.filter((other) => other !== name),
      home,
    );
    this.workloads.push(workload);
    const hasDisks = dice.chance(workload.kind === 'StatefulSet' ? 0.7 : 0.18);
    const objects = hasDisks ? this.disksFor(workload) : [];
    if (dice.chance(0.65)) objects.push(generateBudget(dice, workload, names, this.strictness));
    if (!hasDisks && dice.chance(0.25)) {
      const { replicas } = workload.spec;
      objects.push(autoscaler(workload, replicas, replicas + dice.between(2, 4), dice.pick([undefined, 1, 2])));
      this.autoscaled.add(workload);
    }
    return [...objects.map((object) => this.place(object, home)), workload];
  }

  /** Gives a workload disks of a class of its own, and returns the claim that its pods share, if they do. */
  private disksFor(workload) {
    const { dice } = this;
    const className = `${this.prefix}-${workload.metadata.name}`;
    const someZones = dice.shuffled(this.zones).slice(0, dice.between(1, 2));
    const localNodes = this.nodes.slice(-6).filter(() => dice.chance(0.85));
    this.groundwork.push(
      ...dice.pick([
        [storageClass(className)],
        [storageClass(className)],
        [storageClass(className, 'WaitForFirstConsumer', someZones)],
        [storageClass(className, 'Immediate', someZones.slice(0, 1))],
        [localStorageClass(className), ...localNodes.map(({ metadata }) => localVolume(className, metadata.name))],
      ]),
    );
    if (workload.kind === 'StatefulSet') {
      workload.spec.volumeClaimTemplates = [claim('data', className)];
      return [];
    }
    const isLocal = this.groundwork.at(-1).kind === 'PersistentVolume';
    const mode = isLocal ? undefined : dice.pick([undefined, undefined, 'ReadWriteOncePod', 'ReadWriteMany']);
    if (mode !== 'ReadWriteMany') workload.spec.replicas = dice.pick([1, 1, 1, 2]);
    Object.assign(podOf(workload), mounting(workload.metadata.name));
    return [claim(workload.metadata.name, className, mode)];
  }

  private agent() {
    const { dice } = this;
    const agent: any = daemonSet({
      containers: sized(dice.pick([100, 250, 500]), {
        ports: dice.maybe(0.3, () => [{ containerPort: 9100, hostPort: 9100 }]),
      }),
      priorityClassName: dice.pick([undefined, 'high', 'high']),
      nodeSelector: dice.maybe(this.isLarge ? 1 : 0.25, () => ({ [POOL]: 'fast' })),
      tolerations: dice.maybe(0.5, () => [{ key: DEDICATED.key, operator: 'Exists' }]),
    });
    const rollingUpdate = dice.pick([
      { maxUnavailable: 1 },
      { maxUnavailable: '50%' },
      { maxSurge: 1, maxUnavailable: 0 },
    ]);
    agent.spec.updateStrategy = { rollingUpdate };
    this.workloads.push(agent);
    return this.place(agent, 2);
  }

  /** Another team's Deployment, which takes most of the room that is left. */
  private neighbour() {
    const { dice } = this;
    const capacity = sumOf(this.nodes, ({ status }) => 1000 * status.allocatable.cpu);
    const used = sumOf(this.workloads, (each) => millisOf(each) * (each.spec.replicas ?? this.nodes.length));
    const room = capacity * dice.pick([0.6, 0.75, 0.9]) - used;
    const millis = room > 4000 ? 1500 : 1000;
    const replicas = Math.min(5, Math.max(1, Math.floor(room / millis)));
    const pod = { containers: sized(millis), priorityClassName: dice.pick(['low', 'low', undefined, 'high']) };
    const neighbour = deployment(replicas, pod, { name: 'batch' });
    this.workloads.push(neighbour);
    const budgets = dice.chance(0.35) ? [generateBudget(dice, neighbour, ['batch'], 0.5)] : [];
    return [...budgets, neighbour].map((object) => this.place(object, 2));
  }

  /** What befalls a cluster after its pods have started. */
  private addMishaps() {
    const { dice, later } = this;
    const victim = () => dice.pick(this.workloads);
    if (dice.chance(0.22)) later.push({ unready: { id: idOf(victim()), pods: dice.pick([1, 1, 2]) } });
    if (dice.chance(0.25)) later.push({ apply: [this.tightQuota(dice.below(2))] });
    if (dice.chance(0.12)) {
      const { name, labels } = this.namespaces[dice.below(2)].metadata;
      const enforce = dice.pick(['baseline', 'baseline', 'restricted']);
      later.push({ apply: [namespace(name, { ...labels, 'pod-security.kubernetes.io/enforce': enforce })] });
    }
    if (dice.chance(0.05)) {
      const retired = priorityClass(`${this.prefix}-retired`, 500);
      podOf(victim()).priorityClassName = retired.metadata.name;
      this.groundwork.push(retired);
      later.unshift({ remove: retired });
    }
  }

  /** What an incident leaves behind: a change that may not have gone through, a cordoned node, a dead one. */
  private addIncidents(objects) {
    const { dice, later } = this;
    for (const { kind, spec } of objects) {
      if (kind === 'PodDisruptionBudget' && dice.chance(0.3)) spec.unhealthyPodEvictionPolicy = 'AlwaysAllow';
    }
    if (dice.chance(0.4)) later.push({ apply: [this.changedWorkload()] });
    const [one, other] = dice.shuffled(this.nodes.slice(-6)).map(({ metadata }) => metadata.name);
    if (dice.chance(0.35)) later.push({ cordon: one });
    if (dice.chance(0.35) && this.nodes.length > 2) later.push({ cutOff: other });
  }

  /** It leaves room for at most two more pods. */
  private tightQuota(namespaceIndex: number) {
    const { name, labels } = this.namespaces[namespaceIndex].metadata;
    const own = this.workloads.filter(({ metadata }) => metadata.namespace === name);
    const spare = this.dice.pick([0, 0, 1, 2]);
    const pods = sumOf(own, ({ spec }) => spec.replicas);
    const millis = sumOf(own, (each) => each.spec.replicas * (millisOf(each) + (labels ? SIDECAR_MILLIS : 0)));
    const limits = this.dice.pick([{ pods: pods + spare }, { 'requests.cpu': `${millis + 500 * spare}m` }]);
    return this.place(quota(limits), namespaceIndex);
  }

  private newWorkload() {
    const { dice } = this;
    const workload = this.workload('next', ['web', 'api'], dice.below(2));
    const pod = podOf(workload);
    if (dice.chance(0.1)) pod.priorityClassName = 'misspelt';
    if (dice.chance(0.2)) pod.containers[0].securityContext = { privileged: true };
    if (workload.kind === 'StatefulSet' && dice.chance(0.7)) this.disksFor(workload);
    return workload;
  }

  private changedWorkload() {
    const { dice } = this;
    const original = dice.pick(this.workloads);
    const workload = structuredClone(original);
    const pod = podOf(workload);
    const edits: object[] = [
      { containers: sized(millisOf(workload) + dice.pick([250, 500, 1000]), { ports: pod.containers[0].ports }) },
      { nodeSelector: { ...pod.nodeSelector, [POOL]: dice.pick(['general', 'fast']) } },
      { priorityClassName: 'high' },
    ];
    if (workload.kind !== 'DaemonSet') {
      const labelSelector = app(workload.metadata.name);
      edits.push({ topologySpreadConstraints: [hard(dice.pick([ZONE, HOST]), { labelSelector })] });
    }
    if (this.autoscaled.has(original)) delete workload.spec.replicas;
    const scales = workload.spec.replicas !== undefined && dice.chance(0.4);
    if (scales) workload.spec.replicas = Math.max(1, workload.spec.replicas + dice.pick([-1, 1, 2]));
    if (!scales || dice.chance(0.3)) Object.assign(pod, dice.pick(edits));
    return workload;
  }

  private drainSettings(): DrainSettings {
    const { dice } = this;
    const some = (key: string, value: string) => ({ matchLabels: { [key]: value } });
    if (this.isLarge) return { parallel: dice.pick(['34%', '50%']) };
    return {
      parallel: dice.pick([1, 1, 1, 2, '50%']),
      surge: dice.pick([0, 0, 0, 1, 2]),
      selector: dice.maybe(0.35, () => dice.pick([some(POOL, 'general'), some(ZONE, dice.pick(this.zones))])),
    };
  }

  private losses(): Drill[] {
    const { dice } = this;
    const key = this.isLarge || dice.chance(0.7) ? RACK : POOL;
    const values = this.nodes.flatMap(({ metadata }) => metadata.labels[key] ?? []);
    return [
      { name: 'nodeLoss', nth: dice.below(100) },
      { name: 'nodeLoss', nth: dice.below(100) },
      { name: 'spotLoss' },
      ...(values.length > 0 ? [{ name: 'labelLoss' as const, key, value: dice.pick(values) }] : []),
    ];
  }

  private drills(manifest): Drill[] {
    const { dice } = this;
    const rolled = dice.shuffled(this.workloads).slice(0, 2);
    return dice.shuffled<Drill>([
      ...rolled.map((workload): Drill => ({ name: 'rollout', id: idOf(workload) })),
      ...[...this.autoscaled].map((workload: any): Drill => ({ name: 'scaleIn', id: idOf(workload) })),
      { name: 'drain', settings: this.drainSettings() },
      { name: 'zoneLoss', zone: dice.pick(this.zones) },
      { name: 'change', manifest },
      ...(this.spot ? this.losses() : []),
    ]);
  }
}

export function generateWholeCase(seed: number): WholeCase {
  // Without the fields that stayed undefined.
  return JSON.parse(JSON.stringify(new Generator(seed).generate()));
}
