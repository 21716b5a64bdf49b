// Silence proves nothing on a busy machine, so a drill waits until no part of the control plane owes a reaction.
import { matchesSelector } from '../../../src/kubernetes/selectors';

export const isLive = (pod) => !pod.metadata.deletionTimestamp;
export const hasCondition = ({ status }, type: string, value = 'True'): boolean =>
  status.conditions?.some((each) => each.type === type && each.status === value) ?? false;
export const hasStarted = (pod) => isLive(pod) && pod.status.phase === 'Running';
export const isReady = (pod) => hasStarted(pod) && hasCondition(pod, 'Ready');
export const ownedBy = (owner) => (object) => object.metadata.ownerReferences?.[0].uid === owner.metadata.uid;

export function podOwed(pod, deadNodes) {
  if (!pod.spec.nodeName) return !hasCondition(pod, 'PodScheduled', 'False');
  return !deadNodes.has(pod.spec.nodeName) && !hasStarted(pod);
}

function replicaSetOwed({ spec, status }, pods) {
  if (status.conditions?.some(({ type }) => type === 'ReplicaFailure')) return false;
  const live = pods.filter(isLive).length;
  return (
    live !== spec.replicas || status.replicas !== live || (status.readyReplicas ?? 0) !== pods.filter(isReady).length
  );
}

function deploymentOwed({ spec, status }, replicaSets, pods) {
  // Only a pod that waits for a node can hold a rollout up, also between the two halves of a Recreate.
  const active = replicaSets.filter((set) => set.spec.replicas > 0);
  const midway = active.length > 1 || (active[0]?.spec.replicas ?? 0) !== spec.replicas;
  if (midway && !spec.paused && pods.every((pod) => pod.spec.nodeName)) return true;
  const sum = (field) => replicaSets.reduce((total, set) => total + (set.status[field] ?? 0), 0);
  return ['replicas', 'readyReplicas'].some((field) => (status[field] ?? 0) !== sum(field));
}

function statefulSetOwed({ spec, status }, pods) {
  if (status.replicas !== pods.length) return true;
  if (pods.length < spec.replicas) return spec.podManagementPolicy === 'Parallel' || pods.every(isReady);
  const rolling = spec.updateStrategy.type === 'RollingUpdate' && !spec.updateStrategy.rollingUpdate?.partition;
  return (
    rolling &&
    pods.every(isReady) &&
    pods.some((pod) => pod.metadata.labels['controller-revision-hash'] !== status.updateRevision)
  );
}

export function budgetOwed({ metadata, spec, status }, pods) {
  const covered = pods.filter(
    (pod) => pod.metadata.namespace === metadata.namespace && matchesSelector(spec.selector, pod.metadata.labels),
  );
  return status.currentHealthy !== covered.filter(isReady).length;
}

/** The first object that still waits for a controller, the scheduler or a kubelet. */
export function firstOwed(list: (kind: string) => any[], deadNodes: Set<string>) {
  const [pods, replicaSets] = [list('Pod'), list('ReplicaSet')];
  const unseen = (object) => object.status.observedGeneration !== object.metadata.generation;
  return (
    pods.find((pod) => podOwed(pod, deadNodes)) ??
    replicaSets.find((set) => unseen(set) || replicaSetOwed(set, pods.filter(ownedBy(set)))) ??
    list('Deployment').find((each) => unseen(each) || deploymentOwed(each, replicaSets.filter(ownedBy(each)), pods)) ??
    list('StatefulSet').find((set) => unseen(set) || statefulSetOwed(set, pods.filter(ownedBy(set)))) ??
    list('PodDisruptionBudget').find((budget) => unseen(budget) || budgetOwed(budget, pods))
  );
}
