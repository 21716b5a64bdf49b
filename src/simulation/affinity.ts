import type { Census, PodQuery } from './census';
import type { Cluster } from './cluster';
import type { PodClass } from './pods';
import type { Tally } from './topology';
import { LabelIndex } from '../kubernetes/label-index';
import type { PodAffinityTerm, PodSpec } from '../kubernetes/types';
import { cached } from '../support/collections';

/** All that pod affinity means for one class: its own terms, and those of other pods that select it. */
export interface AffinityTies {
  /** Each must have a pod in the node's domain. */
  readonly needs: Tally[];

  /** It meets its own required terms, so the first such pod may go anywhere. */
  founder: boolean;

  /** None may have a pod in the node's domain. The value says whether the term is the class's own. */
  readonly shuns: Map<Tally, boolean>;

  /** Each pod in the node's domain adds this weight to the node's score. */
  readonly weights: Map<Tally, number>;
}

/** A term and what it does: 'shun', or a weight. */
type Effect = readonly [term: PodAffinityTerm, effect: 'shun' | number];

/** A running pod's required affinity draws the pods that it selects this much. */
const HARD_AFFINITY_WEIGHT = 1;

function requiredTerms({ affinity }: PodSpec): readonly PodAffinityTerm[] {
  return affinity?.podAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
}

/** The terms that work the same in both directions. */
function mutualEffects({ affinity }: PodSpec): Effect[] {
  const { podAffinity, podAntiAffinity } = affinity ?? {};
  return [
    ...(podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? []).map((term): Effect => [term, 'shun']),
    ...(podAntiAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map((each): Effect => [each.podAffinityTerm, -each.weight]),
    ...(podAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map((each): Effect => [each.podAffinityTerm, each.weight]),
  ];
}

function apply(ties: AffinityTies, tally: Tally, effect: Effect[1], own: boolean): void {
  if (effect === 'shun') ties.shuns.set(tally, own || ties.shuns.get(tally) === true);
  else ties.weights.set(tally, (ties.weights.get(tally) ?? 0) + effect);
}

/** The ties of each class that is to be scheduled, among all classes. */
export function affinityTies(
  scheduled: readonly PodClass[], all: readonly PodClass[], census: Census, cluster: Cluster,
): Map<PodClass, AffinityTies> {
  const ties = new Map(scheduled.map((podClass) => [podClass, ownTies(podClass, census, cluster)]));

  const terms = new Map<string, { query: PodQuery; key: string; effect: Effect[1]; holders: PodClass[] }>();
  for (const holder of all.filter(({ spec }) => spec.affinity)) {
    const effects = [...mutualEffects(holder.spec), ...requiredTerms(holder.spec).map((term): Effect => [term, HARD_AFFINITY_WEIGHT])];
    // The position keeps two equal terms of one pod apart, since their weights add up.
    effects.forEach(([term, effect], position) => {
      const entry = { query: census.queryOf(term, holder), key: term.topologyKey, effect };
      cached(terms, position + JSON.stringify(entry), () => ({ ...entry, holders: [] as PodClass[] })).holders.push(holder);
    });
  }

  const index = new LabelIndex(scheduled);
  for (const { query, key, effect, holders } of terms.values()) {
    const selected = query.namespaces.flatMap((namespace) => index.select(namespace, query.selector));
    if (selected.length === 0) continue;
    const tally = census.tally(census.group(holders), cluster.topology(key));
    for (const podClass of selected) apply(ties.get(podClass)!, tally, effect, false);
  }
  return ties;
}

function ownTies(podClass: PodClass, census: Census, cluster: Cluster): AffinityTies {
  const selectedBy = (term: PodAffinityTerm): readonly PodClass[] => census.select(census.queryOf(term, podClass));
  const required = requiredTerms(podClass.spec);
  // The scheduler counts a pod towards any required term only when it meets them all.
  const [first = new Set<PodClass>(), ...rest] = required.map((term) => new Set(selectedBy(term)));
  const wanted = census.group([...first].filter((other) => rest.every((selected) => selected.has(other))));
  const ties: AffinityTies = {
    needs: required.map((term) => census.tally(wanted, cluster.topology(term.topologyKey))),
    founder: wanted.includes(podClass),
    shuns: new Map(),
    weights: new Map(),
  };
  for (const [term, effect] of mutualEffects(podClass.spec)) {
    apply(ties, census.tally(selectedBy(term), cluster.topology(term.topologyKey)), effect, true);
  }
  return ties;
}
