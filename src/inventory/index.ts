import { Admission } from './admission';
import type { Autoscaler } from './autoscaler';
import { autoscalersOf } from './autoscalers';
import { budgetsOf } from './budgets';
import { Catalog, nodeSubject, type Subject } from './catalog';
import { withPoolNodes } from './daemon-nodes';
import { Claims } from './disks/claims';
import { MissingClaims } from './disks/missing-claims';
import type { Budget } from './disruption';
import { replacementNodes } from './drain-plan';
import { groupsOf } from './groups';
import type { CheckInput, DrainSettings } from './input';
import { Links } from './links';
import { remarksOnLinks } from './links/remarks';
import { type LossKind, lossesNamed } from './losses';
import { listNodes, nodeFacts, type NodeInfo, nodesNamedBy, zoneKeyOf } from './node-info';
import { type Pools, poolsOf } from './nodes';
import { rotationsOf } from './nodes/karpenter/rotation';
import { notesOnInput } from './notes';
import { type Objectives, objectivesOf } from './objectives';
import { releaseOf } from './release';
import { Services } from './services';
import { uncheckedDrains, uncheckedIn, unknownOperands } from './unchecked';
import { type Group, isJudged, isPlaceholder, isReported, type Workload } from './workload';
import { workloadsOf } from './workloads';
import { DEFAULT_NODE_START_SECONDS } from '../kubernetes/failure-waits';
import { KARPENTER_GROUP } from '../kubernetes/karpenter';
import { FARGATE } from '../kubernetes/providers';
import type { Labels } from '../kubernetes/types';
import type { Unchecked } from '../kubernetes/unchecked';
import type { MinorVersion } from '../kubernetes/version';

/** The input, with every reference between its objects resolved. */
export interface Inventory {
  readonly catalog: Catalog;
  readonly admission: Admission;
  readonly nodes: readonly NodeInfo[];

  /** Every workload, also the cluster's that the report is not about. */
  readonly workloads: readonly Workload[];
  readonly services: Services;
  readonly links: Links;

  /** Those that the report is about, and the group of each of their members. */
  readonly groups: readonly Group[];
  readonly groupOf: ReadonlyMap<Workload, Group>;

  /** What has to stay up: the groups, and the judged workloads that are in none and are no placeholders. */
  readonly units: readonly Workload[];
  readonly objectives: Objectives;
  readonly losses: readonly LossKind[];
  readonly nodeStartSeconds: number;
  readonly budgets: readonly Budget[];
  readonly everyBudget: readonly Budget[];
  readonly autoscalers: readonly Autoscaler[];
  readonly namespaceLabels: ReadonlyMap<string, Labels>;
  readonly version?: MinorVersion;
  readonly topologyKey: string;
  readonly drain: DrainSettings;
  readonly start: 'live' | 'fresh';
  readonly audit: boolean;
  readonly pools: Pools;
  readonly hasPools: boolean;

  /** Whether the dump has pods. */
  readonly hasPods: boolean;

  /** What was assumed or passed over. */
  readonly notes: readonly string[];

  /** What the input shows and the model cannot follow. */
  readonly unchecked: readonly Unchecked[];

  /** Whether a node is one that the cluster's scheduler has seen, and not one that a fix or a pool adds. */
  isDumped(node: NodeInfo): boolean;

  /** A given node, as the subject of a finding. */
  locateNode(name: string): Subject;
}

export function inventoryOf(asked: CheckInput, attempt = 0): Inventory {
  const given = asked.nodes.map(nodeFacts);
  const input = { ...asked, topologyKey: zoneKeyOf(asked.topologyKey, given) };
  const { topologyKey, start = 'fresh', audit = false } = input;
  const catalog = new Catalog(input);
  const drain = { ...input.drain, rotations: rotationsOf(catalog, input.nodes) };
  const { version, patch } = releaseOf(input);
  const hasOtherPools = input.nodePools.length + catalog.everything(KARPENTER_GROUP, 'NodePool').length > 0;
  // Without nodes no drill runs, and the pods still show how they are and which of them share a node.
  const known = given.length === 0 && !hasOtherPools && start === 'live' ? nodesNamedBy(input.pods) : given;
  const going = (input.decommissioned ?? []).map((node) => ({ ...nodeFacts(node), decommissioned: true }));
  const nodes = new Map([...known, ...going].map((node) => [node.name, node]));
  const isAllFargate = given.length > 0 && !hasOtherPools && given.every(({ provider }) => provider === FARGATE);
  const admission = new Admission(catalog, version, input.pods, isAllFargate);
  const autoscalers = autoscalersOf(catalog, given);
  const missingClaims = new MissingClaims(catalog, input);
  const found = workloadsOf(
    { input, catalog, version, patch, nodes, admission, claims: new Claims(catalog, missingClaims) },
    autoscalers,
  );

  const pools = poolsOf(input, catalog, [...given, ...going], found.workloads, attempt);
  const permanent = pools.nodes.filter(({ spareOf }) => spareOf === undefined);
  const workloads = found.workloads.map((workload) => withPoolNodes(workload, nodes, permanent));
  const judged = workloads.filter(isJudged);
  const everyBudget = budgetsOf(catalog, workloads, input);
  const services = new Services(catalog, workloads);
  const groups = groupsOf(workloads, services, topologyKey);
  const groupOf = new Map(groups.flatMap((group) => group.members.map((member) => [member, group])));
  const units = [...judged.filter((each) => !groupOf.has(each) && !isPlaceholder(each)), ...groups];
  const objectives = objectivesOf(units, input);
  const lossNames = [...objectives.byUnit.values(), ...objectives.waived.values()].flat().map(({ loss }) => loss);
  const links = new Links({ input, catalog, workloads, services, groupOf }, pools);
  const onLinks = remarksOnLinks(links, workloads, input);
  const allNodes = [...given, ...pools.nodes];
  return {
    catalog,
    admission,
    nodes: listNodes([...allNodes, ...going, ...replacementNodes(allNodes, drain)], topologyKey),
    workloads,
    services,
    links,
    groups,
    groupOf,
    units,
    objectives,
    losses: lossesNamed([...(input.losses ?? []), ...lossNames]),
    nodeStartSeconds: input.nodeStartSeconds ?? DEFAULT_NODE_START_SECONDS,
    budgets: everyBudget.filter(({ subject }) => subject.reported),
    everyBudget,
    autoscalers: autoscalers.filter(({ subject }) => subject.reported),
    namespaceLabels: new Map(
      catalog.everything('', 'Namespace').map(({ name }) => [name, catalog.namespaceLabels(name)]),
    ),
    version,
    topologyKey,
    drain,
    start,
    audit,
    pools,
    hasPools: pools.any,
    locateNode: (name) => nodeSubject(input, name),
    isDumped: ({ name }) => nodes.has(name) && !input.addedNodes?.includes(name),
    hasPods: input.pods.length > 0,
    unchecked: [
      ...unknownOperands(catalog),
      ...uncheckedIn(workloads.filter(isReported), missingClaims, admission.priorities),
      ...onLinks.unchecked,
      ...uncheckedDrains(given, drain),
    ],
    notes: [
      ...found.notes,
      ...pools.notes,
      ...onLinks.notes,
      ...notesOnInput({ ...input, drain }, allNodes, workloads),
    ],
  };
}
