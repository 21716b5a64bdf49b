import { randomUUID } from 'node:crypto';
import { objectUrl } from './api';
import { Stage } from './stage';
import { sleep } from './tools';
import { UNREACHABLE_TAINT, UNSCHEDULABLE_TAINT, ZONE_LABEL } from '../../../src/kubernetes/well-known';

/** Changes a workload's pod template. It completes when every replica is new and running. */
export async function rollout(stage: Stage, workload = stage.workloads[0]) {
  const revision = randomUUID();
  const { spec } = await stage.write('PATCH', objectUrl(workload), {
    spec: { template: { metadata: { annotations: { revision } } } },
  });
  await stage.settle();
  const fresh = stage.running(workload).filter((pod) => pod.metadata.annotations?.revision === revision);
  return fresh.length === spec.replicas && stage.pods(workload).length === spec.replicas ? 'completes' : 'stuck';
}

async function changeNode(stage: Stage, node, spec) {
  await stage.plane.api.must('PATCH', objectUrl(node), { spec });
  await stage.plane.schedulerCaughtUp();
}

/** Asks for each pod's eviction, and tells whether any was granted. */
export async function evictAny({ plane }: Pick<Stage, 'plane'>, pods) {
  let evicted = false;
  for (const pod of pods) {
    const { name, namespace, uid } = pod.metadata;
    const { code } = await plane.api.request('POST', `${objectUrl(pod)}/eviction`, {
      apiVersion: 'policy/v1',
      kind: 'Eviction',
      metadata: { name, namespace },
      deleteOptions: { preconditions: { uid } },
    });
    evicted ||= code < 300;
  }
  return evicted;
}

/** Cordons each node in turn, evicts the workloads' pods found there and uncordons it. Gives the workloads whose pods stayed. */
export async function blockedInDrain(stage: Stage) {
  const blocked = new Set();
  for (const node of stage.nodes) {
    const found = new Set(
      stage.workloads
        .flatMap((workload) => stage.running(workload))
        .filter((pod) => pod.spec.nodeName === node.metadata.name)
        .map((pod) => pod.metadata.uid),
    );
    if (found.size === 0) continue;
    const left = (workload?) => stage.running(workload).filter((pod) => found.has(pod.metadata.uid));
    const { taints = [], unschedulable = false } = node.spec ?? {};
    const cordon = { key: UNSCHEDULABLE_TAINT, effect: 'NoSchedule' };
    await changeNode(stage, node, {
      unschedulable: true,
      taints: [...taints.filter(({ key }) => key !== cordon.key), cordon],
    });
    // A pass that evicts nothing is repeated once, in case a budget's status was a moment behind.
    while (
      left().length > 0 &&
      ((await evictAny(stage, left())) || (await sleep(300).then(() => evictAny(stage, left()))))
    ) {
      await stage.settle();
    }
    for (const workload of stage.workloads.filter((each) => left(each).length > 0)) blocked.add(workload);
    await changeNode(stage, node, { unschedulable, taints });
    await stage.settle();
  }
  return blocked;
}

export const drain = async (stage: Stage) => ((await blockedInDrain(stage)).size === 0 ? 'completes' : 'blocked');

export function staysForever(pod) {
  const toleration = pod.spec.tolerations.find(
    ({ key, effect }) => (!key || key === UNREACHABLE_TAINT) && (!effect || effect === 'NoExecute'),
  );
  return toleration.tolerationSeconds === undefined;
}

/** Makes a zone's nodes unreachable for good, as the node controller would once tolerations have run out. Gives the pods that run. */
export async function loseZone(stage: Stage, zone: string, key = ZONE_LABEL) {
  const { api, kubelet } = stage.plane;
  for (const node of stage.nodes.filter((each) => each.metadata.labels[key] === zone)) {
    kubelet.deadNodes.add(node.metadata.name);
    const taints = ['NoSchedule', 'NoExecute'].map((effect) => ({ key: UNREACHABLE_TAINT, effect }));
    await changeNode(stage, node, { taints: [...(node.spec?.taints ?? []), ...taints] });
  }
  const stranded = stage.workloads
    .flatMap((workload) => stage.pods(workload))
    .filter((pod) => kubelet.deadNodes.has(pod.spec.nodeName));
  await Promise.all(stranded.filter((pod) => !staysForever(pod)).map((pod) => api.must('DELETE', objectUrl(pod))));
  await stage.plane.schedulerCaughtUp();
  await stage.settle();
  return stage.running().length;
}
