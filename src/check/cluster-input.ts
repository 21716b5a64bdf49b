import type { AvailabilityCheckOptions } from './options';
import type { CheckInput } from '../inventory/input';
import type { NodePool } from '../kubernetes/node-pool';
import { namespaceOf } from '../kubernetes/objects';
import type { Unchecked } from '../kubernetes/unchecked';
import { Dump, sortedById } from '../manifests/dump';
import { displayName, identity } from '../manifests/files';
import { InputError } from '../manifests/input-error';
import { LIMITS } from '../manifests/limits';
import { readDumps } from '../manifests/read-cluster';
import { type NodePoolFile, readNodePools } from '../manifests/read-settings';
import type { ReadOptions } from '../manifests/syntax/documents';
import { sumOf } from '../support/collections';
import { counted, formatCount } from '../support/words';

export interface ClusterInput {
  readonly input: Pick<CheckInput, 'nodes' | 'pods' | 'clusterObjects' | 'locate' | 'nodePools' | 'start'>;
  readonly unchecked: readonly Unchecked[];

  /** What the cluster may have, and its dump not show. */
  readonly mayLack: readonly ('workloads' | 'budgets')[];
}

/** The parts of a cluster. Each may come from a dump of its own. */
export interface Dumps {
  readonly ofNodes: Dump;

  /** Undefined when no pods were asked for. */
  readonly ofPods?: Dump;
  readonly nodesName?: string;
  readonly podsName?: string;

  /** It was described for a test, and so lacks nothing. */
  readonly isDescribed?: boolean;
}

function readPools({ nodePools = [], nodePoolsFile }: AvailabilityCheckOptions, reading: ReadOptions): NodePoolFile {
  const inFile = nodePoolsFile === undefined ? undefined : readNodePools(nodePoolsFile, reading);
  const pools: NodePool[] = [...nodePools, ...(inFile?.pools ?? [])];
  const place = nodePoolsFile === undefined ? 'nodePools' : displayName(nodePoolsFile);
  const repeated = pools.find(({ name }, index) => pools.findIndex((pool) => pool.name === name) < index);
  if (repeated !== undefined) {
    throw new InputError(`${place}: two node pools are named ${repeated.name}. Give each a name of its own.`);
  }
  if (sumOf(pools, ({ minNodes = 0 }) => minNodes) > LIMITS.nodes) {
    throw new InputError(
      `${place}: the pools' minNodes add up to more than the limit of ${formatCount(LIMITS.nodes)} nodes.`,
    );
  }
  return { pools, objects: inFile?.objects ?? [] };
}

/** A snapshot that is given as both the nodes and the pods is read once. */
function readParts({ clusterFile, nodesFile, podsFile }: AvailabilityCheckOptions, reading: ReadOptions): Dumps {
  const isOneFile = nodesFile !== undefined && podsFile !== undefined && identity(nodesFile) === identity(podsFile);
  const whole = clusterFile ?? (isOneFile ? nodesFile : undefined);
  if (whole !== undefined) return wholeCluster(readDumps([whole], ['Node', 'Pod'], reading), displayName(whole));
  const ofNodes = nodesFile === undefined ? new Dump() : readDumps([nodesFile], ['Node'], reading);
  const ofPods = podsFile === undefined ? undefined : readDumps([podsFile], ['Pod'], reading);
  if (podsFile !== undefined && nodesFile === undefined) {
    throw new InputError(
      `${displayName(podsFile)}: pods count only on the nodes that they run on. Give the nodes too, with --nodes or nodesFile.`,
    );
  }
  return {
    ofNodes,
    ofPods,
    nodesName: nodesFile && displayName(nodesFile),
    podsName: podsFile && displayName(podsFile),
  };
}

export function wholeCluster(dump: Dump, name: string): Dumps {
  return { ofNodes: dump, ofPods: dump, nodesName: name, podsName: name };
}

function uncheckedIn({ ofNodes, ofPods, podsName, isDescribed }: Dumps): Unchecked[] {
  const gaps = [...new Set([ofNodes, ofPods ?? ofNodes])].flatMap((dump) => dump.gaps);
  const ofGaps = gaps.map(({ what, reason }) => ({ what, reason }));
  const isTold = gaps.some(({ resources }) => resources?.includes('pods'));
  if (isDescribed || isTold || ofPods?.pods.length !== 0) return ofGaps;
  const reason = `${podsName} holds no pods, and a real cluster has some, so the nodes were taken to be empty. Dump the pods of all namespaces.`;
  return [...ofGaps, { what: 'pods', reason }];
}

function lackingIn({ ofNodes, ofPods = ofNodes }: Dumps): ClusterInput['mayLack'] {
  const lacks = (...wanted: string[]): boolean =>
    ofPods.gaps.some(({ resources = wanted }) => resources.some((resource) => wanted.includes(resource)));
  return [
    ...(lacks('pods', 'deployments.apps', 'statefulsets.apps') ? (['workloads'] as const) : []),
    ...(lacks('poddisruptionbudgets.policy') ? (['budgets'] as const) : []),
  ];
}

/** The cluster that the options name, or that was read already. */
export function readCluster(
  options: AvailabilityCheckOptions,
  reading: ReadOptions,
  isAudit: boolean,
  given?: Dumps,
): ClusterInput {
  const dumps = given ?? readParts(options, reading);
  const { ofNodes, ofPods, nodesName } = dumps;
  const { pools, objects: poolObjects } = readPools(options, reading);
  const isWhole = given !== undefined || options.clusterFile !== undefined;
  // Without its pods, a cluster's workloads and their budgets would be made up anew.
  const besideNodes = ofNodes.objects.filter(
    ({ object }) => ofPods !== undefined || namespaceOf(object, '') === undefined,
  );
  const objects = [...new Set([...besideNodes, ...(ofPods?.objects ?? [])])];
  const hasPools = pools.length > 0 || [...objects, ...poolObjects].some(({ object }) => object.kind === 'NodePool');
  if (ofNodes.nodes.length === 0 && !hasPools && nodesName !== undefined && !isWhole) {
    throw new InputError(`${nodesName}: holds no Nodes. Give it what this prints: kubectl get nodes -o yaml`);
  }
  if (ofPods === undefined && ofNodes.pods.length + ofNodes.objects.length > besideNodes.length) {
    reading.note(
      `The pods in ${nodesName} were not counted, nor what else is in its namespaces. To count them, give it as --cluster.`,
    );
  }
  const mayLack = lackingIn(dumps);
  const hasBudgets = objects.some(({ object }) => object.kind === 'PodDisruptionBudget');
  if (isWhole && ofNodes.pods.length > 0 && !hasBudgets && !mayLack.includes('budgets')) {
    reading.note(
      'The cluster has no PodDisruptionBudget, or its dump left them out, so none of its own held a drain back.',
    );
  }
  const stateless = ofPods?.pods.filter(({ spec, status }) => spec?.nodeName && status?.phase === undefined) ?? [];
  if (stateless.length > 0) {
    reading.note(`The dump lacks the status of ${counted(stateless.length, 'pod')}, so each was taken to be ready.`);
  }
  const bare = ofNodes.nodes.find(({ status }) => status?.allocatable?.pods === undefined);
  if (bare !== undefined) {
    reading.note(
      `Node ${bare.metadata?.name} in ${nodesName} has no status.allocatable.pods, which every real node states.`,
    );
  }

  // Sorted as a snapshot is, so that it gives the same report as its dump.
  return {
    input: {
      nodes: isWhole ? sortedById(ofNodes.nodes, (node) => node) : ofNodes.nodes,
      pods: sortedById(ofPods?.pods ?? [], (pod) => pod),
      clusterObjects: [...sortedById(objects, ({ object }) => object), ...poolObjects],
      locate: (object) => ofNodes.locate(object) ?? ofPods?.locate(object),
      nodePools: pools,
      start: (isWhole || isAudit) && !options.fresh ? 'live' : 'fresh',
    },
    unchecked: uncheckedIn(dumps),
    mayLack,
  };
}
