import { scaledToGreatest, type Score } from './score';
import { tolerates } from '../../../kubernetes/tolerations';
import type { PodSpec } from '../../../kubernetes/types';
import type { Cluster } from '../../state/cluster';

const WEIGHT = 3;

/** Each `PreferNoSchedule` taint that the pod does not tolerate counts against a node. */
export function taintScore(spec: PodSpec, cluster: Cluster): Score | undefined {
  const untolerated = cluster.measure(
    JSON.stringify(['taints', spec.tolerations]),
    ({ taints }) => taints.filter((taint) => taint.effect === 'PreferNoSchedule' && !tolerates(spec, taint)).length,
  );
  return untolerated && scaledToGreatest(untolerated, -WEIGHT);
}
