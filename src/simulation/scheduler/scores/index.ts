import { nodeAffinityScore } from './node-affinity';
import { podAffinityScore } from './pod-affinity';
import { ResourceScore } from './resources';
import type { Score } from './score';
import { taintScore } from './taints';
import { topologySpreadScore } from './topology-spread';
import type { MinorVersion } from '../../../kubernetes/version';
import { HOSTNAME_LABEL } from '../../../kubernetes/well-known';
import type { Cells, Cluster } from '../../state/cluster';
import type { PodClass } from '../../state/pods';
import type { DomainCounts } from '../../state/topology';
import type { AffinityState } from '../affinity';
import type { Spreads } from '../spread';

/** The scores of the scheduler's default profile that can differ between nodes for a class, but for image locality. */
export interface Scoring extends Cells {
  readonly scores: readonly Score[];
  readonly resources: ResourceScore;

  /** The counters by hostname. A node with a pod in one of them is scored on its own, and not with its cell. */
  readonly hostCounters: readonly DomainCounts[];
  readonly needsSizes: boolean;
}

export function scoringOf(
  podClass: PodClass,
  affinityState: AffinityState,
  spreads: Spreads,
  cluster: Cluster,
  version?: MinorVersion,
): Scoring {
  const { spec } = podClass;
  const scores = [
    taintScore(spec, cluster),
    nodeAffinityScore(spec, cluster),
    topologySpreadScore(spreads),
    podAffinityScore(affinityState),
  ].filter((score) => score !== undefined);
  const counters = [...new Set(scores.flatMap((score) => score.counters ?? []))];
  const onHosts = counters.filter(({ topology }) => topology.key === HOSTNAME_LABEL);
  const traits = counters.map(({ topology }) =>
    topology.key === HOSTNAME_LABEL ? topology.labelled : topology.domainOf,
  );
  return {
    scores,
    resources: new ResourceScore(podClass, cluster.nodeResources, version),
    needsSizes: scores.some((score) => score.needsSizes),
    ...cluster.cells([...new Set(traits), ...scores.flatMap(({ values }) => (values ? [values] : []))]),
    // Spread counts only some of the pods that affinity counts of the same group.
    hostCounters: onHosts.filter(
      ({ group, eligibleDomains }) =>
        !eligibleDomains || !onHosts.some((other) => other.group === group && !other.eligibleDomains),
    ),
  };
}
