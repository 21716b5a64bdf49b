// Where a provider starts nodes for pods, the nodes of the dump are no limit. Each provider becomes a pool without one.
import { AMPLE_STORAGE, type NodeGroup, nodeGroup } from './node-group';
import type { AutoscalerPool } from './node-pools';
import { type Amounts, requestsOf } from './pool';
import type { PoolContext } from './pool-context';
import { isZoneAlias, zoneLabels } from './zone-labels';
import { KARPENTER_GROUP, NODE_POOL_LABEL } from '../../kubernetes/karpenter';
import { OS_LABEL } from '../../kubernetes/machine-labels';
import { requiredNodeTerms, selectedKeysOf, selectsNode } from '../../kubernetes/node-selection';
import { amountOf } from '../../kubernetes/pod-requests';
import { FARGATE, FARGATE_LABELS, FARGATE_SCHEDULER, type Provider } from '../../kubernetes/providers';
import { labelValue } from '../../kubernetes/selectors';
import { isSpot } from '../../kubernetes/spot';
import { topologyKeysOf } from '../../kubernetes/terms';
import type { Labels, PodSpec, ResourceList } from '../../kubernetes/types';
import { HOSTNAME_LABEL } from '../../kubernetes/well-known';
import { cloudZoneOf } from '../../kubernetes/zones';
import { groupBy, maxOf, sumOf } from '../../support/collections';
import { listed } from '../../support/words';
import type { NodeFacts } from '../node-info';
import type { Workload } from '../workload';

export interface OnDemandPool extends AutoscalerPool {
  readonly note: string;
}

/** What a new node is like, but for its zone and its size. */
type Sort = Pick<NodeGroup, 'labels' | 'taints'>;

/** Fargate's scheduler gives each of its pods a new node, whatever that node's taint. Other pods go to other nodes. */
export function forFargate(spec: PodSpec, isAllFargate: boolean): PodSpec {
  if (spec.schedulerName !== FARGATE_SCHEDULER && !isAllFargate) return spec;
  const tolerations = Object.keys(FARGATE_LABELS).map((key) => ({ key, operator: 'Exists' }));
  return {
    ...spec,
    nodeSelector: { ...spec.nodeSelector, ...FARGATE_LABELS },
    tolerations: [...(spec.tolerations ?? []), ...tolerations],
  };
}

export function isOnFargate({ spec }: Workload): boolean {
  return Object.entries(FARGATE_LABELS).every(([key, value]) => labelValue(spec.nodeSelector, key) === value);
}

/** The labels that a pod needs of a node, as far as one value of each will do. */
function labelsWanted(spec: PodSpec): Labels {
  const required = (requiredNodeTerms(spec)?.[0]?.matchExpressions ?? []).filter(({ operator }) => operator === 'In');
  return { ...Object.fromEntries(required.map(({ key, values = [] }) => [key, values[0]])), ...spec.nodeSelector };
}

/**
 * One of each sort of node that is there and that some pod can tell apart, and then the sorts that pods ask for and no node is.
 * Whether the service makes those is its own decision, so their workloads are unchecked.
 */
function sortsOf(members: readonly NodeFacts[], { users, given }: PoolContext): Sort[] {
  const isOwn = (key: string): boolean => key !== HOSTNAME_LABEL && !isZoneAlias(key);
  const read = users.flatMap(({ spec }) => [...selectedKeysOf(spec), ...topologyKeysOf(spec)]);
  const keys = [...new Set(read)].filter(isOwn).sort();
  const present = members.map(({ labels, taints }) => ({
    labels: Object.fromEntries(Object.entries(labels).filter(([key]) => isOwn(key))),
    // The others come and go with a node's state.
    taints: taints.filter(({ key, value }) => value !== undefined && labelValue(labels, key) === value),
  }));
  const rank = (sort: Sort): number => sort.taints.length + Number(isSpot(sort));
  const [plainest] = present.sort((a, b) => rank(a) - rank(b));
  const requested = users.flatMap(({ spec }): Sort[] => {
    const wanted = Object.entries(labelsWanted(spec)).filter(([key]) => isOwn(key) && key !== OS_LABEL);
    if (wanted.length === 0 || given.some((node) => selectsNode(spec, node))) return [];
    return [{ ...plainest, labels: { ...plainest.labels, ...Object.fromEntries(wanted) } }];
  });
  const identityOf = (sort: Sort): string =>
    JSON.stringify([keys.map((key) => labelValue(sort.labels, key)), sort.taints, isSpot(sort)]);
  return [...groupBy([...present, ...requested], identityOf).values()].map(([first]) => first);
}

/** That of its largest node, or more where some pod needs more. */
function sizeOf({ supplies }: Provider, members: readonly NodeFacts[], { users, daemons }: PoolContext): ResourceList {
  const [ofUsers, ofDaemons] = [users, daemons].map((workloads) => workloads.map(({ spec }) => requestsOf(spec)));
  const names = new Set(['cpu', 'memory', 'pods', ...ofUsers.flatMap((amounts) => Object.keys(amounts))]);
  const sizes = [...names].map((name) => {
    const amountIn = (amounts: Amounts): number => amounts[name] ?? 0;
    const present = maxOf(members, ({ allocatable }) => amountOf(name, allocatable[name]));
    const size = Math.max(present, maxOf(ofUsers, amountIn) + sumOf(ofDaemons, amountIn));
    return [name, name === 'cpu' ? `${size}m` : size];
  });
  const pods = supplies === 'node-per-pod' && { pods: 1 };
  return { ...Object.fromEntries(sizes), 'ephemeral-storage': AMPLE_STORAGE, ...pods };
}

function zonesOf(provider: Provider, members: readonly NodeFacts[], { given }: PoolContext): string[] {
  const seen = [...new Set((provider === FARGATE ? members : given).flatMap((node) => cloudZoneOf(node) ?? []))].sort();
  const missing = seen.length === 0 ? 0 : Math.max(0, provider.zones - seen.length);
  return [...seen, ...Array.from({ length: missing }, (_, index) => `other-zone-${index + 1}`)];
}

function poolsOfProvider(provider: Provider, members: readonly NodeFacts[], context: PoolContext): OnDemandPool[] {
  const { given, users, topologyKey } = context;
  const name = provider.name.toLowerCase().replaceAll(' ', '-');
  const pool = { name, title: provider.name, limits: {}, used: {} };
  const allocatable = sizeOf(provider, members, context);
  const zones = zonesOf(provider, members, context);
  const what = provider.supplies === 'node-per-pod' ? 'a node for each of its pods' : 'any node that pods need';
  const where = zones.length === 0 ? '' : `, in whichever of ${listed(zones)} has the fewest`;
  const note = `${provider.name} is taken to start ${what}${where}.`;
  const itsUsers = new Set(users.filter((workload) => isOnFargate(workload) === (provider === FARGATE)));
  return sortsOf(members, context).map(({ labels: own, taints }) => {
    const groups = (zones.length === 0 ? [undefined] : zones).map((zone): NodeGroup => {
      const labels = { ...own, ...(zone !== undefined && zoneLabels(zone, given)) };
      return nodeGroup({ pool, provider, labels, taints, allocatable, capacity: {}, users: itsUsers }, topologyKey);
    });
    return { pool, groups, nodes: [], note };
  });
}

/** Auto Mode is Karpenter, so where the input has the NodePool of a node, that says more. */
export function onDemandPools(context: PoolContext): OnDemandPool[] {
  const nodePools = new Set(context.catalog.everything(KARPENTER_GROUP, 'NodePool').map(({ name }) => name));
  const members = context.given.filter(
    ({ provider, labels }) =>
      provider && provider.supplies !== 'virtual-node' && !nodePools.has(labels[NODE_POOL_LABEL]),
  );
  return [...groupBy(members, ({ provider }) => provider!)].flatMap(([provider, own]) =>
    poolsOfProvider(provider, own, context),
  );
}
