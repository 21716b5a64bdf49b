import { scaledToGreatest, type Score } from './score';
import { matchesTerm } from '../../../kubernetes/node-selection';
import type { PodSpec } from '../../../kubernetes/types';
import { sumOf } from '../../../support/collections';
import type { Cluster } from '../../state/cluster';

const WEIGHT = 2;

export function nodeAffinityScore({ affinity }: PodSpec, cluster: Cluster): Score | undefined {
  const terms = affinity?.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? [];
  const preferred = cluster.measure(JSON.stringify(['preferences', terms]), (node) =>
    sumOf(terms, ({ weight, preference }) => (matchesTerm(preference, node) ? weight : 0)),
  );
  return preferred && scaledToGreatest(preferred, WEIGHT);
}
