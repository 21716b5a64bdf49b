import { failureTolerations, isFor, timesNodeFailure } from '../../policy/failover';
import type { ResolvedPlacement } from '../../policy/resolve';

/**
 * The part of a placement that suits a DaemonSet. Its pod has no other node to go to, so it must not be evicted from a failed one.
 * Unless it is `named`, it gets no choice of nodes either: it would leave the nodes of every other environment.
 */
export function forNodeAgent(placement: ResolvedPlacement, named: boolean): ResolvedPlacement {
  const staying = failureTolerations();
  const tolerations = placement.tolerations.filter(
    (each) => !timesNodeFailure(each) || !staying.some((failure) => isFor(each, failure)),
  );
  return {
    ...placement,
    tolerations,
    // A timed toleration for every key keeps its meaning for other taints, behind these two.
    failover: tolerations.some(timesNodeFailure) ? { tolerations: staying } : undefined,
    ...(!named && { nodeSelector: {}, nodeAffinity: undefined, own: { ...placement.own, nodeSelector: {} } }),
  };
}
