// kube-scheduler's default profile, written the slow way: it keeps nothing between two pods, and works every filter and
// score out for each node from the list of all pods. It knows no volumes.
import { hostPortsOf } from '../../src/kubernetes/host-ports';
import { matchesTerm, selectsNode } from '../../src/kubernetes/node-selection';
import { amountOf, podRequestsOf, type PodRequests } from '../../src/kubernetes/pod-requests';
import { isEmptySelector, matchesSelector, withLabelKeys } from '../../src/kubernetes/selectors';
import { CORDON, tolerates } from '../../src/kubernetes/tolerations';
import type { Labels, LabelSelector, PodSpec, Taint } from '../../src/kubernetes/types';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../src/kubernetes/well-known';
import { sumOf } from '../../src/support/collections';

export interface PlainPod {
  readonly namespace: string;
  readonly labels: Labels;
  readonly spec: PodSpec;
  readonly ownerSelector?: LabelSelector;
  readonly terminating?: boolean;

  /** The node for which a DaemonSet made it. */
  readonly onlyNode?: string;
}

export interface PlainNode {
  readonly name: string;
  readonly labels: Labels;
  readonly taints: readonly Taint[];
  readonly unschedulable: boolean;
  readonly allocatable: Record<string, string | number>;
  readonly pods: readonly PlainPod[];
}

export interface PlainCluster {
  /** In the order in which the search meets them. */
  readonly nodes: readonly PlainNode[];
  readonly namespaceLabels: Record<string, Labels>;
}

export interface PlainDecision {
  /** The fitting nodes that were scored, in the order in which they were found. */
  readonly candidates: string[];
  readonly best: string[];

  /** It found as many as it looked for, and left the other nodes alone. */
  readonly stoppedEarly: boolean;
}

type Filter = (node: PlainNode) => boolean;

const MAX = 100;
const required = (affinity) => affinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
const preferred = (affinity) => affinity?.preferredDuringSchedulingIgnoredDuringExecution ?? [];
const has = (node: PlainNode, key: string) => key in node.labels;
const shareDomain = (a: PlainNode, b: PlainNode, key: string) => has(a, key) && a.labels[key] === b.labels[key];
const toleratesNode = ({ spec }: PlainPod, { taints }: PlainNode) =>
  taints.every((taint) => taint.effect === 'PreferNoSchedule' || tolerates(spec, taint));

function amountIn(requests: PodRequests, resource: string): number {
  const { cpu, memory, others } = requests;
  return { cpu, memory, pods: 1, ...Object.fromEntries(others) }[resource] ?? 0;
}

const allocatable = (node: PlainNode, resource: string) => amountOf(resource, node.allocatable[resource]);
const withPod = (node: PlainNode, pod: PlainPod) => [...node.pods, pod].map(({ spec }) => podRequestsOf(spec));

function hasRoom(pod: PlainPod, node: PlainNode): boolean {
  const own = podRequestsOf(pod.spec);
  const all = withPod(node, pod);
  return ['pods', 'cpu', 'memory', ...own.others.map(([name]) => name)]
    .filter((resource) => amountIn(own, resource) > 0)
    .every((resource) => sumOf(all, (each) => amountIn(each, resource)) <= allocatable(node, resource));
}

function hasFreePorts(pod: PlainPod, node: PlainNode): boolean {
  const taken = node.pods.flatMap(({ spec }) => hostPortsOf(spec));
  return hostPortsOf(pod.spec).every(({ port, protocol, address }) =>
    taken.every(
      (other) =>
        other.port !== port || other.protocol !== protocol || (address && other.address && other.address !== address),
    ),
  );
}

/** Whether an affinity term of `holder` selects `other`. */
function selects(term, holder: PlainPod, other: PlainPod, { namespaceLabels }: PlainCluster): boolean {
  const { labelSelector, matchLabelKeys, mismatchLabelKeys, namespaces = [], namespaceSelector } = term;
  const named = namespaces.length > 0 || namespaceSelector ? namespaces : [holder.namespace];
  const inNamespace =
    named.includes(other.namespace) || matchesSelector(namespaceSelector, namespaceLabels[other.namespace]);
  const matching = withLabelKeys(labelSelector, matchLabelKeys, holder.labels);
  return (
    inNamespace && matchesSelector(withLabelKeys(matching, mismatchLabelKeys, holder.labels, 'NotIn'), other.labels)
  );
}

const boundPods = ({ nodes }: PlainCluster) => nodes.flatMap((at) => at.pods.map((other) => ({ other, at })));

function podAffinityFilter(pod: PlainPod, cluster: PlainCluster): Filter {
  const terms = required(pod.spec.affinity?.podAffinity);
  const meetsAll = (other: PlainPod) => terms.every((term) => selects(term, pod, other, cluster));
  const wanted = boundPods(cluster).filter(
    ({ other, at }) => meetsAll(other) && terms.some(({ topologyKey }) => has(at, topologyKey)),
  );
  const isFirst = wanted.length === 0 && meetsAll(pod);
  return (node) =>
    terms.every(({ topologyKey: key }) =>
      isFirst ? has(node, key) : wanted.some(({ at }) => shareDomain(node, at, key)),
    );
}

function podAntiAffinityFilter(pod: PlainPod, cluster: PlainCluster): Filter {
  const termsAgainst = (holder: PlainPod, other: PlainPod) =>
    required(holder.spec.affinity?.podAntiAffinity).filter((term) => selects(term, holder, other, cluster));
  const bans = boundPods(cluster).flatMap(({ other, at }) =>
    [...termsAgainst(pod, other), ...termsAgainst(other, pod)].map(({ topologyKey }) => ({ topologyKey, at })),
  );
  return (node) => !bans.some(({ topologyKey, at }) => shareDomain(node, at, topologyKey));
}

const selectorOf = (constraint, pod: PlainPod) =>
  withLabelKeys(constraint.labelSelector, constraint.matchLabelKeys, pod.labels);

function countedOn(node: PlainNode, constraint, pod: PlainPod): number {
  const selector = selectorOf(constraint, pod);
  if (selector === undefined || isEmptySelector(selector)) return 0;
  return node.pods.filter(
    (other) => !other.terminating && other.namespace === pod.namespace && matchesSelector(selector, other.labels),
  ).length;
}

/** The pods in each domain of a constraint, on the nodes that have all the keys and that its policies let in. */
function podsByDomain(constraint, keys: string[], pod: PlainPod, { nodes }: PlainCluster): Map<string, number> {
  const counts = new Map<string, number>();
  for (const node of nodes) {
    if (!keys.every((key) => has(node, key))) continue;
    if (constraint.nodeAffinityPolicy !== 'Ignore' && !selectsNode(pod.spec, node)) continue;
    if (constraint.nodeTaintsPolicy === 'Honor' && !toleratesNode(pod, node)) continue;
    const domain = node.labels[constraint.topologyKey];
    counts.set(domain, (counts.get(domain) ?? 0) + countedOn(node, constraint, pod));
  }
  return counts;
}

const constraintsOf = ({ spec }: PlainPod, action: string) =>
  (spec.topologySpreadConstraints ?? []).filter(({ whenUnsatisfiable }) => whenUnsatisfiable === action);

function spreadFilters(pod: PlainPod, cluster: PlainCluster): Filter[] {
  const hard = constraintsOf(pod, 'DoNotSchedule');
  const keys = hard.map(({ topologyKey }) => topologyKey);
  return hard.map((constraint) => {
    const { topologyKey, maxSkew, minDomains = 1 } = constraint;
    const counts = podsByDomain(constraint, keys, pod, cluster);
    const least = counts.size < minDomains ? 0 : Math.min(...counts.values());
    const itself = Number(matchesSelector(selectorOf(constraint, pod), pod.labels));
    return (node) => has(node, topologyKey) && (counts.get(node.labels[topologyKey]) ?? 0) + itself - least <= maxSkew;
  });
}

function filtersOf(pod: PlainPod, cluster: PlainCluster): Filter[] {
  return [
    (node) => pod.onlyNode === undefined || pod.onlyNode === node.name,
    (node) => !node.unschedulable || tolerates(pod.spec, CORDON),
    (node) => toleratesNode(pod, node),
    (node) => selectsNode(pod.spec, node),
    (node) => hasFreePorts(pod, node),
    (node) => hasRoom(pod, node),
    podAffinityFilter(pod, cluster),
    podAntiAffinityFilter(pod, cluster),
    ...spreadFilters(pod, cluster),
  ];
}

function scaled(values: number[]): number[] {
  const greatest = Math.max(...values);
  return values.map((value) => (greatest === 0 ? 0 : Math.floor((MAX * value) / greatest)));
}

function taintScores(pod: PlainPod, nodes: PlainNode[]): number[] {
  const against = (taint: Taint) => taint.effect === 'PreferNoSchedule' && !tolerates(pod.spec, taint);
  return scaled(nodes.map(({ taints }) => taints.filter(against).length)).map((score) => MAX - score);
}

function nodeAffinityScores(pod: PlainPod, nodes: PlainNode[]): number[] {
  const terms: any[] = preferred(pod.spec.affinity?.nodeAffinity);
  return scaled(nodes.map((node) => sumOf(terms, (term) => (matchesTerm(term.preference, node) ? term.weight : 0))));
}

function leastAllocated(pod: PlainPod, node: PlainNode): number {
  const all = withPod(node, pod);
  const used = { cpu: sumOf(all, ({ scoredCpu }) => scoredCpu), memory: sumOf(all, (each) => each.scoredMemory) };
  const shares = Object.entries(used).map(([resource, amount]) => {
    const total = allocatable(node, resource);
    return amount > total ? 0 : Math.floor(((total - amount) * MAX) / total);
  });
  return Math.floor(sumOf(shares, Number) / shares.length);
}

function balancedAllocation(pod: PlainPod, node: PlainNode): number {
  const own = podRequestsOf(pod.spec);
  if (own.cpu + own.memory === 0) return 0;
  const [cpu, memory] = ['cpu', 'memory'].map((resource) =>
    Math.min(1, sumOf(withPod(node, pod), (each) => amountIn(each, resource)) / allocatable(node, resource)),
  );
  return Math.floor((1 - Math.abs((cpu - memory) / 2)) * MAX);
}

function spreadScores(pod: PlainPod, nodes: PlainNode[], cluster: PlainCluster): number[] {
  const isBuiltIn = !pod.spec.topologySpreadConstraints?.length && pod.ownerSelector !== undefined;
  const builtIn = (topologyKey: string, maxSkew: number) => ({
    topologyKey,
    maxSkew,
    labelSelector: pod.ownerSelector,
  });
  const soft = isBuiltIn ? [builtIn(HOSTNAME_LABEL, 3), builtIn(ZONE_LABEL, 5)] : constraintsOf(pod, 'ScheduleAnyway');
  const keys = isBuiltIn ? [] : soft.map(({ topologyKey }) => topologyKey);
  const scored = nodes.filter((node) => keys.every((key) => has(node, key)));

  const parts = soft.map((constraint) => {
    const { topologyKey: key, maxSkew } = constraint;
    const counts = podsByDomain(constraint, keys, pod, cluster);
    const domains = key === HOSTNAME_LABEL ? scored.length : new Set(scored.map(({ labels }) => labels[key])).size;
    return (node: PlainNode) => {
      if (!has(node, key)) return 0;
      const pods = key === HOSTNAME_LABEL ? countedOn(node, constraint, pod) : (counts.get(node.labels[key]) ?? 0);
      return pods * Math.log(domains + 2) + (maxSkew - 1);
    };
  });
  const penalties = new Map(scored.map((node) => [node, Math.round(sumOf(parts, (part) => part(node)))]));
  const [least, most] = [Math.min(...penalties.values()), Math.max(...penalties.values())];
  return nodes.map((node) => {
    if (!penalties.has(node)) return 0;
    return most === 0 ? MAX : Math.floor((MAX * (most + least - penalties.get(node))) / most);
  });
}

function podAffinityScores(pod: PlainPod, nodes: PlainNode[], cluster: PlainCluster): number[] {
  const wishesOf = ({ spec: { affinity } }: PlainPod) => [
    ...preferred(affinity?.podAffinity).map(({ podAffinityTerm: term, weight }) => ({ term, weight })),
    ...preferred(affinity?.podAntiAffinity).map(({ podAffinityTerm: term, weight }) => ({ term, weight: -weight })),
  ];
  const needsOf = ({ spec }: PlainPod) => required(spec.affinity?.podAffinity).map((term) => ({ term, weight: 1 }));
  const pulls = boundPods(cluster).flatMap(({ other, at }) =>
    [
      ...wishesOf(pod).filter(({ term }) => selects(term, pod, other, cluster)),
      ...[...wishesOf(other), ...needsOf(other)].filter(({ term }) => selects(term, other, pod, cluster)),
    ].map(({ term, weight }) => ({ key: term.topologyKey, weight, at })),
  );
  const sums = nodes.map((node) => sumOf(pulls, ({ key, weight, at }) => (shareDomain(node, at, key) ? weight : 0)));
  const [least, most] = [Math.min(...sums), Math.max(...sums)];
  return sums.map((sum) => (most === least ? 0 : Math.floor(MAX * ((sum - least) / (most - least)))));
}

function totalScores(pod: PlainPod, nodes: PlainNode[], cluster: PlainCluster): number[] {
  const weighted: [weight: number, scores: number[]][] = [
    [3, taintScores(pod, nodes)],
    [2, nodeAffinityScores(pod, nodes)],
    [2, spreadScores(pod, nodes, cluster)],
    [2, podAffinityScores(pod, nodes, cluster)],
    [1, nodes.map((node) => leastAllocated(pod, node))],
    [1, nodes.map((node) => balancedAllocation(pod, node))],
  ];
  return nodes.map((_, i) => sumOf(weighted, ([weight, scores]) => weight * scores[i]));
}

/** Half of the nodes, less a percent for each 125 of them, but at least 5% and at least 100. */
function nodesToFind(nodes: number): number {
  const percent = Math.max(5, 50 - Math.floor(nodes / 125));
  return Math.max(100, Math.floor((nodes * percent) / 100));
}

export function plainDecision(pod: PlainPod, cluster: PlainCluster): PlainDecision {
  const filters = filtersOf(pod, cluster);
  const wanted = nodesToFind(cluster.nodes.length);
  const candidates = cluster.nodes.filter((node) => filters.every((passes) => passes(node))).slice(0, wanted);
  const totals = totalScores(pod, candidates, cluster);
  const top = Math.max(...totals);
  return {
    candidates: candidates.map(({ name }) => name),
    best: candidates.filter((_, i) => totals[i] === top).map(({ name }) => name),
    stoppedEarly: candidates.length === wanted,
  };
}
