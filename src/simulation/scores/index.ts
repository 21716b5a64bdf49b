import { nodeAffinityScore } from './node-affinity';
import { podAffinityScore } from './pod-affinity';
import { resourceScore } from './resources';
import type { Score } from './score';
import { taintScore } from './taints';
import { topologySpreadScore } from './topology-spread';
import type { MinorVersion } from '../../kubernetes/version';
import type { AffinityTies } from '../affinity';
import type { Cluster } from '../cluster';
import type { PodClass } from '../pods';
import type { Spreads } from '../spread';

/** The default profile's scores that can tell nodes apart for a class. Image locality is not among them. */
export function scoresOf({ spec, demand }: PodClass, ties: AffinityTies, spreads: Spreads, cluster: Cluster, version?: MinorVersion): Score[] {
  return [
    taintScore(spec, cluster),
    nodeAffinityScore(spec, cluster),
    topologySpreadScore(spreads),
    podAffinityScore(ties),
    resourceScore(demand, cluster.ledger, version),
  ].filter((score) => score !== undefined);
}
