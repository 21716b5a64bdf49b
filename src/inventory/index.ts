import { type Autoscaler, autoscalersOf } from './autoscalers';
import { budgetsOf, type CheckedBudget } from './budgets';
import { Catalog } from './catalog';
import { existingPodsOf } from './existing-pods';
import type { CheckInput } from './input';
import { listNodes, nodeFacts } from './nodes/node-info';
import { type CheckedWorkload, isJudged, workloadsOf } from './workloads';
import { LabelIndex } from '../kubernetes/label-index';
import type { Node } from '../kubernetes/types';
import { type MinorVersion, parseVersion } from '../kubernetes/version';
import type { SimulationInput } from '../simulation/model';
import { poolNodes } from './nodes/node-pools';
import { sumOf } from '../support/collections';

/** The input, with every reference between its objects resolved. */
export interface Inventory extends SimulationInput {
  readonly catalog: Catalog;

  /** Those that the rules judge. */
  readonly workloads: readonly CheckedWorkload[];

  /** With Jobs, DaemonSets and zero replicas. */
  readonly allWorkloads: readonly CheckedWorkload[];
  readonly budgets: readonly CheckedBudget[];
  readonly autoscalers: readonly Autoscaler[];
  readonly topologyKey: string;
  readonly hasPools: boolean;
}

export function inventoryOf(input: CheckInput): Inventory {
  const { topologyKey, nodePools } = input;
  const catalog = new Catalog(input.objects, input.namespace);
  const version = input.kubernetesVersion ?? oldestKubelet(input.nodes);
  const given = input.nodes.map(nodeFacts);
  const autoscalers = autoscalersOf(catalog, given);
  const allWorkloads = workloadsOf(catalog, autoscalers, version);
  const workloads = allWorkloads.filter(isJudged);
  const existingPods = existingPodsOf(input.pods, allWorkloads, input.namespace);

  // A node for each pod, and for its replacement in a drill.
  const mostNeeded = 2 * sumOf(workloads, ({ replicas, maxReplicas }) => maxReplicas ?? replicas);
  return {
    catalog,
    version,
    topologyKey,
    autoscalers,
    allWorkloads,
    workloads,
    existingPods,
    daemonSets: allWorkloads.filter(({ set }) => set.controller === 'DaemonSet'),
    budgets: budgetsOf(catalog, allWorkloads, new LabelIndex(existingPods.filter(({ terminating }) => !terminating))),
    nodes: listNodes(
      given.concat(nodePools.flatMap((pool) => poolNodes(pool, given, topologyKey, mostNeeded))),
      topologyKey,
    ),
    hasPools: nodePools.length > 0,
    namespaceLabels: new Map(
      catalog.all('', 'Namespace').map(({ name, object }) => [name, object.metadata?.labels ?? {}]),
    ),
  };
}

function oldestKubelet(nodes: readonly Node[]): MinorVersion | undefined {
  const versions = nodes.flatMap(({ status }) => parseVersion(status?.nodeInfo?.kubeletVersion ?? '') ?? []);
  return versions.length > 0 ? versions.reduce((a, b) => Math.min(a, b)) : undefined;
}
