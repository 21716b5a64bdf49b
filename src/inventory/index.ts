import { type Autoscaler, autoscalersOf } from './autoscalers';
import { budgetsOf } from './budgets';
import { Catalog } from './catalog';
import { type ExistingPod, existingPodsOf } from './existing-pods';
import type { CheckInput } from './input';
import { listNodes, nodeFacts, type NodeInfo } from './node-info';
import { isJudged, type Workload } from './workload';
import { workloadsOf } from './workloads';
import { LabelIndex } from '../kubernetes/label-index';
import type { Labels, Node } from '../kubernetes/types';
import { type MinorVersion, parseVersion } from '../kubernetes/version';
import type { Budget } from './disruption';
import { poolsOf } from './nodes';

/** The input, with every reference between its objects resolved. */
export interface Inventory {
  readonly nodes: readonly NodeInfo[];
  readonly existingPods: readonly ExistingPod[];
  readonly daemonSets: readonly Workload[];
  readonly namespaceLabels: ReadonlyMap<string, Labels>;
  readonly version?: MinorVersion;

  /** What was assumed where the input is silent. */
  readonly notes: readonly string[];
  readonly catalog: Catalog;

  /** Those that the rules judge. */
  readonly workloads: readonly Workload[];

  /** With Jobs, DaemonSets and zero replicas. */
  readonly allWorkloads: readonly Workload[];
  readonly budgets: readonly Budget[];
  readonly autoscalers: readonly Autoscaler[];
  readonly topologyKey: string;
  readonly hasPools: boolean;
}

export function inventoryOf(input: CheckInput, attempt = 0): Inventory {
  const { topologyKey } = input;
  const catalog = new Catalog(input.objects, input.namespace);
  const version = input.kubernetesVersion ?? oldestKubelet(input.nodes);
  const given = input.nodes.map(nodeFacts);
  const autoscalers = autoscalersOf(catalog, given);
  const allWorkloads = workloadsOf(catalog, autoscalers, version);
  const workloads = allWorkloads.filter(isJudged);
  const existingPods = existingPodsOf(input.pods, allWorkloads, input.namespace);

  const pools = poolsOf({ input, catalog, given, workloads: allWorkloads, attempt });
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
    nodes: listNodes([...given, ...pools.nodes], topologyKey),
    hasPools: pools.any,
    notes: pools.notes,
    namespaceLabels: new Map(
      catalog.all('', 'Namespace').map(({ name, object }) => [name, object.metadata?.labels ?? {}]),
    ),
  };
}

function oldestKubelet(nodes: readonly Node[]): MinorVersion | undefined {
  const versions = nodes.flatMap(({ status }) => parseVersion(status?.nodeInfo?.kubeletVersion ?? '') ?? []);
  return versions.length > 0 ? versions.reduce((a, b) => Math.min(a, b)) : undefined;
}
