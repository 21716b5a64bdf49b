import { LabelIndex } from '../../kubernetes/label-index';
import type { PodAffinityTerm, PodSpec } from '../../kubernetes/types';
import { cached } from '../../support/collections';
import type { Cluster } from '../state/cluster';
import type { PodCounts, PodQuery } from '../state/pod-counts';
import type { PodClass } from '../state/pods';
import type { DomainCounts } from '../state/topology';

/** All that pod affinity means for one class: its own terms, and those of other pods that select it. */
export interface AffinityState {
  /** Each must have a pod in the node's domain. */
  readonly needs: DomainCounts[];

  /** It meets its own required terms, so the first such pod may go anywhere. */
  matchesItself: boolean;

  /** None may have a pod in the node's domain. The value says whether the term is the class's own. */
  readonly antiAffinity: Map<DomainCounts, boolean>;

  /** Each pod in the node's domain adds this weight to the node's score. */
  readonly weights: Map<DomainCounts, number>;
}

/** A term and what it does: 'forbid', or a weight. */
type Effect = readonly [term: PodAffinityTerm, effect: 'forbid' | number];

/** A running pod's required affinity draws the pods that it selects this much. */
const HARD_AFFINITY_WEIGHT = 1;

function requiredTerms({ affinity }: PodSpec): readonly PodAffinityTerm[] {
  return affinity?.podAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
}

/** The terms that work the same in both directions. */
function mutualEffects({ affinity }: PodSpec): Effect[] {
  const { podAffinity, podAntiAffinity } = affinity ?? {};
  return [
    ...(podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? []).map((term): Effect => [term, 'forbid']),
    ...(podAntiAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map((each): Effect => [
      each.podAffinityTerm,
      -each.weight,
    ]),
    ...(podAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map((each): Effect => [
      each.podAffinityTerm,
      each.weight,
    ]),
  ];
}

function apply(affinityState: AffinityState, counter: DomainCounts, effect: Effect[1], own: boolean): void {
  if (effect === 'forbid') {
    affinityState.antiAffinity.set(counter, own || affinityState.antiAffinity.get(counter) === true);
  } else {
    affinityState.weights.set(counter, (affinityState.weights.get(counter) ?? 0) + effect);
  }
}

/** For each class that is to be scheduled, its own terms and the terms of `all` that select it. */
export function affinityStates(
  scheduled: readonly PodClass[],
  all: readonly PodClass[],
  podCounts: PodCounts,
  cluster: Cluster,
): Map<PodClass, AffinityState> {
  const states = new Map(scheduled.map((podClass) => [podClass, ownTerms(podClass, podCounts, cluster)]));

  const terms = new Map<string, { query: PodQuery; key: string; effect: Effect[1]; holders: PodClass[] }>();
  for (const holder of all.filter(({ spec }) => spec.affinity)) {
    const effects = [
      ...mutualEffects(holder.spec),
      ...requiredTerms(holder.spec).map((term): Effect => [term, HARD_AFFINITY_WEIGHT]),
    ];
    // The position keeps two equal terms of one pod apart, since their weights add up.
    effects.forEach(([term, effect], position) => {
      const entry = { query: podCounts.queryOf(term, holder), key: term.topologyKey, effect };
      cached(terms, position + JSON.stringify(entry), () => ({ ...entry, holders: [] as PodClass[] })).holders.push(
        holder,
      );
    });
  }

  const index = new LabelIndex(scheduled);
  for (const { query, key, effect, holders } of terms.values()) {
    const selected = query.namespaces.flatMap((namespace) => index.select(namespace, query.selector));
    if (selected.length === 0) continue;
    const counter = podCounts.counter(podCounts.group(holders), cluster.topology(key));
    for (const podClass of selected) apply(states.get(podClass)!, counter, effect, false);
  }
  return states;
}

function ownTerms(podClass: PodClass, podCounts: PodCounts, cluster: Cluster): AffinityState {
  const selectedBy = (term: PodAffinityTerm): readonly PodClass[] =>
    podCounts.select(podCounts.queryOf(term, podClass));
  const required = requiredTerms(podClass.spec);
  // The scheduler counts a pod towards any required term only when it meets them all.
  const [first = new Set<PodClass>(), ...rest] = required.map((term) => new Set(selectedBy(term)));
  const wanted = podCounts.group([...first].filter((other) => rest.every((selected) => selected.has(other))));
  const affinityState: AffinityState = {
    needs: required.map((term) => podCounts.counter(wanted, cluster.topology(term.topologyKey))),
    matchesItself: wanted.includes(podClass),
    antiAffinity: new Map(),
    weights: new Map(),
  };
  for (const [term, effect] of mutualEffects(podClass.spec)) {
    apply(affinityState, podCounts.counter(selectedBy(term), cluster.topology(term.topologyKey)), effect, true);
  }
  return affinityState;
}
