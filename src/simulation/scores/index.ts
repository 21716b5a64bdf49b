import { nodeAffinityScore } from './node-affinity';
import { podAffinityScore } from './pod-affinity';
import { ResourceScore } from './resources';
import type { Score } from './score';
import { taintScore } from './taints';
import { topologySpreadScore } from './topology-spread';
import type { MinorVersion } from '../../kubernetes/version';
import { HOSTNAME_LABEL } from '../../kubernetes/well-known';
import type { AffinityTies } from '../affinity';
import type { Cells, Cluster } from '../cluster';
import type { PodClass } from '../pods';
import type { Spreads } from '../spread';
import type { Tally } from '../topology';

/** The default profile's scores, as far as they can tell nodes apart for a class. Image locality is not among them. */
export interface Scoring extends Cells {
  readonly scores: readonly Score[];
  readonly resources: ResourceScore;

  /** Nodes of one cell look alike to `scores`, but for those with a pod in one of these. */
  readonly hostTallies: readonly Tally[];
  readonly needsSizes: boolean;
}

export function scoringOf(podClass: PodClass, ties: AffinityTies, spreads: Spreads, cluster: Cluster, version?: MinorVersion): Scoring {
  const { spec } = podClass;
  const scores = [taintScore(spec, cluster), nodeAffinityScore(spec, cluster), topologySpreadScore(spreads), podAffinityScore(ties)]
    .filter((score) => score !== undefined);
  const tallies = [...new Set(scores.flatMap((score) => score.tallies ?? []))];
  const onHosts = tallies.filter(({ topology }) => topology.key === HOSTNAME_LABEL);
  const traits = tallies.map(({ topology }) => topology.key === HOSTNAME_LABEL ? topology.labelled : topology.domainOf);
  return {
    scores,
    resources: new ResourceScore(podClass, cluster.ledger, version),
    needsSizes: scores.some((score) => score.needsSizes),
    ...cluster.cells([...new Set(traits), ...scores.flatMap(({ values }) => values ? [values] : [])]),
    // Spread counts only some of the pods that affinity counts of the same group.
    hostTallies: onHosts.filter(({ group, membership }) => !membership || !onHosts.some((other) => other.group === group && !other.membership)),
  };
}
