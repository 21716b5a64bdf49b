import { isBarePod, isDaemon, isReported, type Workload } from '../../inventory/workload';
import { Severity } from '../finding';
import { eachWorkload, type Rule } from '../rule';

const DO_NOT_DISRUPT = 'karpenter.sh/do-not-disrupt';

function neverFinishes(workload: Workload): boolean {
  const { set, spec, replicas, maxReplicas } = workload;
  if (isBarePod(workload)) return (spec.restartPolicy ?? 'Always') === 'Always' && !spec.activeDeadlineSeconds;
  return isDaemon(workload) || (set.controller !== 'Job' && (maxReplicas ?? replicas) > 0);
}

export const blocksNodeRotation: Rule = {
  id: 'blocks-node-rotation',
  severity: Severity.WARNING,
  summary: 'Pods that never finish keep Karpenter from replacing their nodes.',
  check: eachWorkload(isReported, (workload) => {
    // Any other value is a duration, after which the pod may go.
    const isProtected = workload.set.template.metadata?.annotations?.[DO_NOT_DISRUPT] === 'true';
    if (!isProtected || !neverFinishes(workload)) return undefined;
    return {
      message:
        `Its pods have ${DO_NOT_DISRUPT} and never finish, so Karpenter neither consolidates nor upgrades their nodes, ` +
        "unless the NodePool's terminationGracePeriod ends the pods by force.",
      remedy: `Remove the annotation ${DO_NOT_DISRUPT}, and let a PodDisruptionBudget pace the evictions.`,
    };
  }),
};
