// The arguments of TestCluster, which may come from plain JavaScript, as Node objects.
import type { TestClusterOptions, TestNodeOptions } from './options';
import { parseQuantity } from '../../kubernetes/quantity';
import { SPOT_PROVIDERS, type SpotProvider, spotTaintOf } from '../../kubernetes/spot-providers';
import type { Labels, Node, Taint } from '../../kubernetes/types';
import { parseVersion } from '../../kubernetes/version';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../kubernetes/well-known';
import { LIMITS } from '../../manifests/limits';
import { NodeProvider } from '../../policy/options';
import { cpuQuantity, sizeQuantity } from '../../policy/sizes';
import { labelKey, labels, labelValue } from '../../policy/syntax';
import { sumOf } from '../../support/collections';
import { isMapping } from '../../support/values';
import { formatCount } from '../../support/words';
import { problem, throwProblems } from '../../validation/problems';
import { enumOf, int32, propsOf, type PropsOf, readProp } from '../../validation/props';
import {
  attempt,
  checked,
  integer,
  listOf,
  mapOf,
  oneOf,
  refusal,
  type Shape,
  when,
  within,
} from '../../validation/shape';

/** A file with a whole cluster, or empty nodes. */
export type ClusterSource = { readonly file: string } | EmptyNodes;

interface EmptyNodes {
  readonly nodes: readonly Node[];
  readonly kubernetesVersion?: string;
}

/** The value that each provider's `capacityKey` has on the nodes that are not spot nodes. */
const ON_DEMAND: Record<NodeProvider, string> = {
  karpenter: 'on-demand',
  eks: 'ON_DEMAND',
  gke: 'standard',
  aks: 'regular',
};

const countsByZone: Shape<Record<string, number>> = (value, written, gathered) => {
  if (!isMapping(value)) throw refusal(value, 'use a count for each zone, such as { a: 2, b: 1 }');
  const counts = Object.entries(value).map(([zone, count]) => {
    if (zone === '' || attempt(labelValue, zone, written, []) === undefined) {
      throw refusal(zone, 'use a label value, such as eu-west-1a').about((field) => `a zone of ${field}`);
    }
    return [zone, within(zone, integer(0, LIMITS.nodes), count, written, gathered) ?? 0];
  });
  return Object.fromEntries(counts);
};

const ownLabels = checked(labels, (given) => {
  const key = [HOSTNAME_LABEL, ZONE_LABEL].find((each) => each in given);
  if (key !== undefined) throw refusal(given[key], 'each node gets its own; remove it', key);
});

const NODE_FIELDS = {
  cpu: cpuQuantity,
  memory: sizeQuantity,
  maxPods: int32(1),
  otherResources: checked(
    mapOf(when<string>((value) => (parseQuantity(String(value)) ?? -1) >= 0, 'use a quantity, such as "1" or "20Gi"')),
    (given) => {
      const name = ['cpu', 'memory', 'pods'].find((each) => each in given);
      if (name !== undefined) throw refusal(given[name], 'use the options cpu, memory and maxPods', name);
    },
  ),
  labels: ownLabels,
  taints: listOf(
    propsOf(
      { key: labelKey, value: labelValue, effect: oneOf('NoSchedule', 'PreferNoSchedule', 'NoExecute') },
      { required: ['key', 'effect'] },
    ),
  ),
  spotNodes: countsByZone,
  provider: enumOf('NodeProvider', NodeProvider),
} satisfies Record<keyof TestNodeOptions, Shape>;

const CLUSTER_FIELDS = {
  ...NODE_FIELDS,
  kubernetesVersion: when<string>(
    (value) => typeof value === 'string' && parseVersion(value) !== undefined,
    'use a version as text, such as "1.31"',
  ),
} satisfies Record<keyof TestClusterOptions, Shape>;

type NodeSettings = PropsOf<typeof CLUSTER_FIELDS>;

/** How a provider marks a node. Only AKS taints every spot node. */
function marksOf(name: NodeProvider | undefined, isSpot: boolean): { labels: Labels; taints: Taint[] } {
  if (name === undefined) return { labels: {}, taints: [] };
  const provider: SpotProvider = SPOT_PROVIDERS[name];
  const { capacityKey, label } = provider;
  return {
    labels: { [capacityKey]: isSpot ? 'spot' : ON_DEMAND[name], ...(isSpot && { [label[0]]: label[1] }) },
    taints: isSpot && name === NodeProvider.AKS ? [spotTaintOf(provider)!] : [],
  };
}

function nodeOf(name: string, zone: string, isSpot: boolean, settings: NodeSettings): Node {
  const { cpu = '4', memory = '16Gi', maxPods = 110, otherResources, taints = [] } = settings;
  const marks = marksOf(settings.provider, isSpot);
  const platform = { 'kubernetes.io/os': 'linux', 'kubernetes.io/arch': 'amd64' };
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: {
      name,
      labels: { ...platform, ...settings.labels, ...marks.labels, [HOSTNAME_LABEL]: name, [ZONE_LABEL]: zone },
    },
    spec: { taints: [...(taints as Taint[]), ...marks.taints] },
    status: {
      allocatable: { 'ephemeral-storage': '100Gi', ...otherResources, cpu, memory, pods: String(maxPods) },
      conditions: [{ type: 'Ready', status: 'True' }],
    },
  };
}

/** The cluster with the new nodes. `fields` are the options that `method` takes. */
function withNodes(
  method: string,
  source: EmptyNodes,
  nodesPerZone: unknown,
  options: unknown,
  fields: typeof NODE_FIELDS,
): EmptyNodes {
  const errors: string[] = [];
  const settings: NodeSettings = readProp(propsOf(fields), options ?? {}, 'options', errors) ?? {};
  const { spotNodes = {}, provider, kubernetesVersion = source.kubernetesVersion } = settings;
  const counts = readProp(countsByZone, nodesPerZone, 'nodesPerZone', errors) ?? {};
  throwProblems(method, errors);
  const nodes = [...source.nodes];
  const total = sumOf([...Object.values(counts), ...Object.values(spotNodes)], (count) => count);
  if (total === 0) errors.push(problem('nodesPerZone', nodesPerZone, 'give it at least one node'));
  if (nodes.length + total > LIMITS.nodes) {
    errors.push(`There would be more nodes than the limit of ${formatCount(LIMITS.nodes)}.`);
  }
  if (Object.keys(spotNodes).length > 0 && provider === undefined) {
    errors.push('options.spotNodes needs options.provider, such as NodeProvider.KARPENTER, for their labels.');
  }
  throwProblems(method, errors);

  const names = new Set(nodes.map(({ metadata }) => metadata!.name));
  const add = (zone: string, count: number, isSpot: boolean): void => {
    const wanted = nodes.length + count;
    for (let number = 1; nodes.length < wanted; number++) {
      const name = `${zone}${isSpot ? '-spot' : ''}-${number}`;
      if (!names.has(name)) nodes.push(nodeOf(name, zone, isSpot, settings));
      names.add(name);
    }
  };
  for (const [zone, count] of Object.entries(counts)) add(zone, count, false);
  for (const [zone, count] of Object.entries(spotNodes)) add(zone, count, true);
  return { ...source, nodes, kubernetesVersion };
}

export function zonedCluster(nodesPerZone: unknown, options: unknown): ClusterSource {
  return withNodes('TestCluster.zones', { nodes: [] }, nodesPerZone, options, CLUSTER_FIELDS);
}

export function withMoreNodes(source: ClusterSource, nodesPerZone: unknown, options: unknown): ClusterSource {
  if ('file' in source) {
    throw new Error(
      "TestCluster.withNodes: a cluster from a file has its own nodes. Use the check's option nodePools.",
    );
  }
  return withNodes('TestCluster.withNodes', source, nodesPerZone, options, NODE_FIELDS);
}

export function fileCluster(snapshot: unknown): ClusterSource {
  if (typeof snapshot === 'string' && snapshot.trim() !== '' && snapshot !== '-') return { file: snapshot };
  throw new Error(`TestCluster.fromFile: ${problem('snapshot', snapshot, 'use the path of a snapshot')}`);
}
