import type { KubeObject } from '../../kubernetes/types';
import { findSibling, nameOf, selectorOf, type Siblings, type KindInfo } from '../kind-info';
import { REPLICATED_LAYOUT, templateOf } from '../layout';
import type { PodSet, UpdateStrategy } from '../pod-set';
import { deploymentUpdate } from '../update';

export const argoRollout: KindInfo = {
  group: 'argoproj.io',
  kind: 'Rollout',
  layout: REPLICATED_LAYOUT,
  borrowsTemplate: true,
  podSets: (object, siblings) => [rolloutPods(object, siblings)],
};

function rolloutPods(object: KubeObject, siblings: Siblings): PodSet {
  const { workloadRef, strategy, selector, replicas, paused } = object.spec ?? {};
  const supersedes = workloadRef ? { kind: workloadRef.kind ?? 'Deployment', name: workloadRef.name } : undefined;
  const source = supersedes ? findSibling(siblings, 'apps', supersedes.kind, supersedes.name) : object;
  const { canary, blueGreen } = strategy ?? {};
  const notSimulated = [
    source === undefined &&
      `the pod template of ${supersedes?.kind} ${supersedes?.name}, which is not among the manifests`,
    (canary ?? blueGreen)?.antiAffinity && 'the anti-affinity between the old and the new revision',
    canary?.trafficRouting &&
      !canary.dynamicStableScale &&
      'the stable pods that stay at full scale beside a canary with trafficRouting',
  ].filter((phrase): phrase is string => typeof phrase === 'string');
  // Without the template, the pods need some label that tells them from all others.
  const standIn = selector?.matchLabels ?? { rollout: nameOf(object) };
  return {
    name: nameOf(object),
    controller: 'Deployment',
    replicas,
    selector: selector ?? (source ? selectorOf(source) : { matchLabels: standIn }),
    template: source ? templateOf(source, REPLICATED_LAYOUT) : { metadata: { labels: standIn }, spec: {} },
    revisionLabel: 'rollouts-pod-template-hash',
    update: paused ? undefined : blueGreen ? BLUE_GREEN : deploymentUpdate({ rollingUpdate: canary }),
    supersedes,
    notSimulated,
  };
}

/** The whole new revision runs before the old one goes. */
const BLUE_GREEN: UpdateStrategy = { type: 'RollingUpdate', maxSurge: '100%', maxUnavailable: 0 };
