import type { AvailabilityCheckOptions } from './options';
import type { NodePool } from '../kubernetes/node-pool';
import { displayName, identity } from '../manifests/files';
import { InputError } from '../manifests/input-error';
import { LIMITS } from '../manifests/limits';
import { type Dump, type DumpKind, readDumps } from '../manifests/read-cluster';
import { readNodePools } from '../manifests/read-settings';
import type { ReadOptions } from '../manifests/syntax/documents';
import { sumOf } from '../support/collections';
import { formatCount } from '../support/words';

export interface ClusterInput extends Dump {
  readonly nodePools: NodePool[];
}

function readPools({ nodePools = [], nodePoolsFile }: AvailabilityCheckOptions, reading: ReadOptions): NodePool[] {
  const pools = [...nodePools, ...(nodePoolsFile === undefined ? [] : readNodePools(nodePoolsFile, reading))];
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
  return pools;
}

/** The nodes, pods and pools that the options name. A snapshot that is given as both is read once. */
export function readCluster(options: AvailabilityCheckOptions, reading: ReadOptions): ClusterInput {
  const { nodesFile, podsFile } = options;
  const read = (file: string | undefined, ...kinds: DumpKind[]): Dump =>
    readDumps(file === undefined ? [] : [file], kinds, reading);
  const shared = nodesFile !== undefined && podsFile !== undefined && identity(nodesFile) === identity(podsFile);
  const ofNodes = shared ? read(nodesFile, 'Node', 'Pod') : read(nodesFile, 'Node');
  const ofPods = shared ? ofNodes : read(podsFile, 'Pod');
  const nodePools = readPools(options, reading);

  if (ofNodes.nodes.length === 0 && nodePools.length === 0 && nodesFile !== undefined) {
    throw new InputError(
      `${displayName(nodesFile)}: holds no Nodes. Give it what this prints: kubectl get nodes -o yaml`,
    );
  }
  if (podsFile !== undefined && nodesFile === undefined) {
    throw new InputError(
      `${displayName(podsFile)}: pods count only on the nodes that they run on. Give the nodes too, with --nodes or nodesFile.`,
    );
  }
  if (podsFile === undefined && ofNodes.pods.length > 0) {
    reading.note(
      `The pods in ${displayName(nodesFile!)} were not counted. To count them, give it as --pods or podsFile too.`,
    );
  }
  const bare = ofNodes.nodes.find(({ status }) => status?.allocatable?.pods === undefined);
  if (bare !== undefined) {
    reading.note(
      `Node ${bare.metadata?.name} in ${displayName(nodesFile!)} has no status.allocatable.pods, which every real node states.`,
    );
  }
  return {
    nodes: ofNodes.nodes,
    pods: ofPods.pods,
    namespaces: [...ofNodes.namespaces, ...(shared ? [] : ofPods.namespaces)],
    nodePools,
  };
}
