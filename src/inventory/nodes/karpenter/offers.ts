import { heaviestPreference, requiredSelections } from './demand';
import { devicesIn, fewSizes, holds, type Machine, machineOf, unseenMachines } from './machines';
import type { NodePoolFacts } from './node-pool';
import { incompatibility, oneOf, type Requirements, requirementsFor } from './requirements';
import { describesMachine, isWellKnown, normalizedKey } from './well-known';
import { labelValue } from '../../../kubernetes/selectors';
import { topologyKeysOf } from '../../../kubernetes/terms';
import { repellingTaint } from '../../../kubernetes/tolerations';
import type { Labels, PodSpec, Taint } from '../../../kubernetes/types';
import { ZONE_LABEL } from '../../../kubernetes/well-known';
import { cached, distinctBy } from '../../../support/collections';
import { listed } from '../../../support/words';
import type { Explanation } from '../../explanation';
import type { NodeFacts } from '../../node-info';
import type { Workload } from '../../workload';
import { type NodeGroup, nodeGroup } from '../node-group';
import { type Amounts, type Pool, requestsOf, untolerated } from '../pool';
import type { PoolContext } from '../pool-context';
import { zoneLabels } from '../zone-labels';

/** One way to start a node for a workload: its zone and other labels are set, and its size is still open. */
export interface Offering {
  /** It meets the pod's heaviest preferred node affinity. */
  readonly preferred: boolean;

  /** From the smallest up. */
  readonly sizes: readonly NodeGroup[];
}

/** What a NodePool can do for a workload: make offers, or say why it has none. */
export interface Answer {
  readonly offers: readonly Offering[];
  readonly refusal?: Explanation;
}

export interface KarpenterPool {
  readonly pool: Pool;
  readonly taints: readonly Taint[];
  readonly groups: readonly NodeGroup[];
  readonly answers: ReadonlyMap<Workload, Answer>;

  /** The nodes that a static NodePool lacks. */
  readonly nodes: readonly NodeFacts[];

  /** What was taken for granted about it. */
  readonly assumptions: readonly string[];

  /** The nodes that it could start for a pod that no drill has. */
  groupsFor(spec: PodSpec): readonly NodeGroup[];

  /** The values of a label that it can give a node. */
  domainsOf(key: string): readonly string[];
}

/** Works out the nodes that one NodePool could start for each workload. */
export class Offers {
  /** Whether some pod has no size to go by but its own requests. */
  public assumesSizes = false;

  private readonly seen: readonly Machine[];
  private readonly groupsByContent = new Map<string, NodeGroup>();
  private readonly answers = new Map<string, Answer>();
  private readonly labelsByZone = new Map<string, Labels>();
  private readonly overheads = new Map<string, Amounts[]>();

  constructor(
    private readonly facts: NodePoolFacts,
    private readonly context: PoolContext,

    /** The labels that losses go by. A NodePool needs nodes of their other values to start in place of the lost ones. */
    private readonly lossKeys: readonly string[],
  ) {
    this.seen = distinctBy(facts.members.map(machineOf), JSON.stringify);
  }

  public domainsOf(key: string): string[] {
    const { requirements } = this.facts;
    const values = requirements.values(normalizedKey(key));
    if (values !== undefined || !isWellKnown(key)) return values ?? [];
    const labelSets = describesMachine(key)
      ? this.seen.map(({ labels }) => labels)
      : (requirements.values(ZONE_LABEL) ?? []).map((zone) => this.labelsOfZone(zone));
    const shown = new Set(labelSets.flatMap((labels) => labelValue(labels, key) ?? []));
    return [...shown].filter((value) => requirements.allows(key, value));
  }

  public answerFor(spec: PodSpec): Answer {
    const taint = repellingTaint(spec, this.facts.taints);
    if (taint !== undefined) return { offers: [], refusal: untolerated(taint) };
    const identity = [spec.nodeSelector, spec.affinity?.nodeAffinity, topologyKeysOf(spec), requestsOf(spec)];
    return cached(this.answers, JSON.stringify(identity), () => this.newAnswer(spec));
  }

  private newAnswer(spec: PodSpec): Answer {
    const { requirements, pool } = this.facts;
    const required = requiredSelections(spec);
    const preference = heaviestPreference(spec);
    const preferred = preference === undefined ? [] : required.map((selection) => selection.and(preference));
    const offersAmong = (selections: readonly Requirements[]): NodeGroup[][] =>
      selections
        .filter((selection) => incompatibility(requirements, selection) === undefined)
        .flatMap((selection) => this.sizesByDomain(selection, spec));
    const offers = [
      ...offersAmong(preferred).map((sizes) => ({ preferred: true, sizes })),
      ...offersAmong(required).map((sizes) => ({ preferred: false, sizes })),
    ];
    if (offers.length > 0) return { offers };
    const devices = Object.keys(devicesIn(requestsOf(spec)));
    const lacking = devices.length > 0 ? `with ${listed(devices)}` : 'of the kind that the pod needs';
    const cause = incompatibility(requirements, required[0]) ?? `allows no machine ${lacking}`;
    const remedy = `Widen the requirements of ${pool.title}, or correct what the pods ask of a node.`;
    return { offers, refusal: { cause, remedy } };
  }

  /** The sizes on offer, for each combination of the zones and other domains that the pod tells apart. */
  private sizesByDomain(selection: Requirements, spec: PodSpec): NodeGroup[][] {
    const need = totalOf([requestsOf(spec), ...this.daemonRequests(selection)]);
    const keys = [ZONE_LABEL, this.context.topologyKey, ...this.lossKeys, ...topologyKeysOf(spec)].map(normalizedKey);
    let choices = [this.facts.requirements.and(selection.list)];
    for (const key of new Set(keys)) {
      choices = choices.flatMap((choice) => this.choicesOf(key, choice));
    }
    return choices
      .map((choice) => this.machinesFor(choice, selection, need).map((machine) => this.groupOf(choice, machine)))
      .filter((sizes) => sizes.length > 0);
  }

  private choicesOf(key: string, requirements: Requirements): Requirements[] {
    const domains = this.domainsOf(key);
    if (domains.length === 0) return [requirements];
    const pin = (value: string): Requirements =>
      requirements.and(key === ZONE_LABEL ? requirementsFor(this.labelsOfZone(value)) : [oneOf(key, [value])]);
    return domains.map(pin).filter((choice) => choice.conflict() === undefined);
  }

  /** Karpenter keeps room for the DaemonSets that could run on a node. */
  private daemonRequests(selection: Requirements): Amounts[] {
    return cached(this.overheads, JSON.stringify(selection.list), () => {
      const node = this.facts.requirements.and(selection.list);
      const mayRun = (spec: PodSpec): boolean =>
        repellingTaint(spec, this.facts.taints) === undefined &&
        requiredSelections(spec).some((each) => incompatibility(node, each) === undefined);
      return this.context.daemons.flatMap(({ spec }) => (mayRun(spec) ? [requestsOf(spec)] : []));
    });
  }

  private machinesFor(requirements: Requirements, selection: Requirements, need: Amounts): Machine[] {
    const suits = ({ labels }: Machine): boolean =>
      Object.entries(labels).every(([key, value]) => requirements.allows(key, value)) &&
      selection.keys().every((key) => !describesMachine(key) || selection.allows(key, labelValue(labels, key)));
    const isLimited = Object.keys(this.facts.pool.limits).length > 0;
    // Every size costs spare nodes, and only a limit makes the room that a machine wastes matter.
    const step = isLimited ? 2 : 4;
    const hasDevices = ({ allocatable }: Machine): boolean =>
      Object.keys(devicesIn(need)).every((name) => name in allocatable);
    const seen = this.seen.filter((machine) => suits(machine) && hasDevices(machine));
    const unseen = unseenMachines(this.facts, requirements, need, this.seen);
    const likeSeen = fewSizes(seen, need, step).filter((machine) => holds(machine, need));
    if (likeSeen.length === 0) {
      const sizes = fewSizes([...seen, ...unseen], need, step);
      this.assumesSizes ||= sizes.some(({ assumed }) => assumed);
      return sizes;
    }
    // Near a limit, Karpenter starts a smaller machine than it has so far.
    const [smallest] = fewSizes(unseen, need, step);
    const helps = isLimited && smallest !== undefined && smallest.capacity.cpu < likeSeen[0].capacity.cpu;
    return helps && holds(smallest, need) ? [smallest, ...likeSeen] : likeSeen;
  }

  private groupOf(requirements: Requirements, machine: Machine): NodeGroup {
    const { pool, taints } = this.facts;
    const { allocatable, capacity } = machine;
    const labels = requirements.and(requirementsFor(machine.labels)).labels();
    const content = JSON.stringify([Object.entries(labels).sort(), allocatable]);
    return cached(this.groupsByContent, content, () =>
      nodeGroup({ pool, labels, taints, allocatable, capacity, users: new Set() }, this.context.topologyKey),
    );
  }

  private labelsOfZone(zone: string): Labels {
    return cached(this.labelsByZone, zone, () => zoneLabels(zone, this.context.given));
  }
}

export function totalOf(all: readonly Amounts[]): Amounts {
  const total: Record<string, number> = {};
  for (const [resource, amount] of all.flatMap((amounts) => Object.entries(amounts))) {
    total[resource] = (total[resource] ?? 0) + amount;
  }
  return total;
}
