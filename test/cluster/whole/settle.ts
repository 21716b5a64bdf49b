// Waits until nothing more will happen in some namespaces. Silence proves nothing on a busy machine, so every part of
// the control plane must have answered, and a controller that stops short of its goal is asked whether it has more to do.
import { objectUrl } from '../harness/api';
import { ControlPlane } from '../harness/control-plane';
import { budgetOwed, isLive, isReady, ownedBy, podOwed } from '../harness/owed';
import { isBeingBound, waitsForOthersDisk } from '../harness/storage';
import { sleep, until } from '../harness/tools';

export const WORKLOAD_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet'];

const POLL_MS = 50;
const REMINDER_MS = 700;

/** A controller may answer from a cache that has yet to see a pod's last change. */
const CACHE_LAG_MS = 600;

/**
 * A refused pod backs off for a second, and that queue is swept once a second. Until then a probe would overtake it.
 * The scheduler also looks only once a second whether the claims of a pod that it has placed are bound.
 */
const BACKOFF_MS = 2100;

/** A workload's pods, as its status counts them. */
export function countsOf({ kind, spec, status }) {
  const [wanted = 0, present = 0, upToDate = 0, ready = 0] =
    kind === 'DaemonSet'
      ? [
          status.desiredNumberScheduled,
          status.currentNumberScheduled,
          status.updatedNumberScheduled,
          status.numberReady,
        ]
      : [spec.replicas, status.replicas, status.updatedReplicas, status.readyReplicas];
  return { wanted, present, upToDate, ready };
}

const isUnseen = ({ metadata, status }) => status.observedGeneration !== metadata.generation;

/** A quota stops counting a pod that has outstayed its grace period. One that is about to is waited for. */
function quotaOwed({ metadata, spec, status }, pods): boolean {
  const counted = pods.filter((pod) => pod.metadata.namespace === metadata.namespace && isLive(pod));
  if (spec.hard.pods === undefined) {
    throw new Error(`Give quota ${metadata.name} a limit on pods, to wait on its count.`);
  }
  return Number(status.used?.pods) !== counted.length || status.hard.services !== spec.hard.services;
}

/** Its status counts the pods that are being deleted too. */
function statefulSetLags(set, pods): boolean {
  const { present, ready } = countsOf(set);
  return (
    ready < pods.filter(isReady).length ||
    ready > pods.filter(({ status }) => status.phase === 'Running').length ||
    present < pods.length
  );
}

export class Settler {
  private written = [];
  private reminders = 0;

  constructor(
    private readonly plane: ControlPlane,
    private readonly namespaces: ReadonlySet<string>,
  ) {}

  /** A request whose effect `settle` waits for. */
  async write(method: string, url: string, body?) {
    this.expect(await this.plane.api.must(method, url, body));
  }

  /** Makes `settle` wait until the mirror has this version of an object. */
  expect(object) {
    this.written.push(object);
  }

  /** No version of an object that is removed will show. */
  forget(object) {
    this.written = this.written.filter((each) => objectUrl(each) !== objectUrl(object));
  }

  list(kind: string) {
    return this.plane.mirror.list(kind, this.namespaces);
  }

  /** The pods that are not being deleted. */
  podsOf(workload) {
    const owners = [workload, ...this.list('ReplicaSet').filter(ownedBy(workload))];
    return this.list('Pod').filter((pod) => isLive(pod) && owners.some((owner) => ownedBy(owner)(pod)));
  }

  /** Without those on dead nodes, which no rollout can replace. */
  podsOnNodesUp(workload) {
    return this.podsOf(workload).filter(({ spec }) => !this.plane.kubelet.deadNodes.has(spec.nodeName));
  }

  /** It has all its pods and no others, and each is ready and of the latest template. */
  isComplete(workload): boolean {
    const { wanted, ...counts } = countsOf(workload);
    const pods = this.podsOnNodesUp(workload);
    return [...Object.values(counts), pods.length, pods.filter(isReady).length].every((count) => count === wanted);
  }

  async settle() {
    for (let before; ;) {
      await this.untilAnswered();
      const unfinished = WORKLOAD_KINDS.flatMap((kind) => this.list(kind)).filter((each) => !this.isComplete(each));
      const pending = this.list('Pod').filter(({ spec }) => !spec.nodeName);
      const state = this.state();
      if (state === before || unfinished.length + pending.length === 0) return;
      before = state;
      if (!(await this.staysFor(pending.length > 0 ? BACKOFF_MS : CACHE_LAG_MS, state))) {
        before = undefined;
        continue;
      }
      await Promise.all(unfinished.map((workload) => this.askController(workload)));
      if (pending.length > 0) await this.plane.schedulerCaughtUp();
    }
  }

  /** Changes a field that does not matter, so that the controller must look again and acknowledge it. */
  async askController(workload) {
    const revisionHistoryLimit = workload.spec.revisionHistoryLimit + 1;
    await this.write('PATCH', objectUrl(workload), { spec: { revisionHistoryLimit } });
  }

  private async staysFor(ms: number, state: string): Promise<boolean> {
    for (const end = Date.now() + ms; Date.now() < end;) {
      await sleep(3 * POLL_MS);
      if (this.state() !== state) return false;
    }
    return true;
  }

  private state(): string {
    return JSON.stringify([
      this.list('Pod').map((pod) => [pod.metadata.uid, pod.spec.nodeName, pod.status.nominatedNodeName, isReady(pod)]),
      this.list('ReplicaSet').map(({ spec }) => spec.replicas),
    ]);
  }

  private async untilAnswered() {
    let owed;
    let remindedAt = Date.now();
    const answered = async () => {
      const changedAt = this.plane.mirror.changedAt(this.namespaces);
      if (Date.now() - changedAt < POLL_MS) return false;
      owed = this.firstOwed();
      const isOverdue = Date.now() - Math.max(remindedAt, changedAt) > REMINDER_MS;
      if (owed === undefined) owed = await this.firstShortOwner();
      if (owed !== undefined && isOverdue) {
        remindedAt = Date.now();
        await this.remind(owed);
      }
      return owed === undefined && changedAt === this.plane.mirror.changedAt(this.namespaces);
    };
    await sleep(POLL_MS);
    await until('the cluster to settle', answered, { everyMs: POLL_MS }).catch((error) => {
      throw new Error(
        `${error.message}. Still owed: ${owed?.kind} ${owed?.metadata.name} ${JSON.stringify(owed?.status)}`,
      );
    });
  }

  private firstOwed() {
    const { mirror, kubelet } = this.plane;
    const pods = this.list('Pod');
    this.written = this.written.filter(({ kind, metadata: { name, namespace, resourceVersion } }) => {
      const mirrored = mirror.get(kind, name, namespace)?.metadata.resourceVersion ?? 0;
      return Number(mirrored) < Number(resourceVersion);
    });
    const waitsForDisk = (pod) => isLive(pod) && pod.spec.nodeName && waitsForOthersDisk(mirror, pod);
    const miscounts = (owner) => {
      const own = this.podsOf(owner);
      const { present, ready } = countsOf(owner);
      return present !== own.length || ready !== own.filter(isReady).length;
    };
    return (
      this.written[0] ??
      pods.find((pod) => podOwed(pod, kubelet.deadNodes) && !waitsForDisk(pod)) ??
      ['ReplicaSet', ...WORKLOAD_KINDS].flatMap((kind) => this.list(kind)).find(isUnseen) ??
      this.list('ReplicaSet').find((set) => miscounts(set) || this.podsOf(set).length > set.spec.replicas) ??
      this.list('Deployment').find(miscounts) ??
      this.list('StatefulSet').find((set) => statefulSetLags(set, pods.filter(ownedBy(set)))) ??
      this.list('PodDisruptionBudget').find((budget) => isUnseen(budget) || budgetOwed(budget, pods)) ??
      this.list('ResourceQuota').find((quota) => quotaOwed(quota, pods)) ??
      this.list('PersistentVolumeClaim').find((claim) => isBeingBound(mirror, claim))
    );
  }

  /** A ReplicaSet or Job that lacks a pod which the API server would admit. After a refusal it backs off for minutes. */
  private async firstShortOwner() {
    for (const owner of [...this.list('ReplicaSet'), ...this.list('Job')]) {
      const { metadata, spec } = owner;
      if (this.podsOf(owner).length >= (spec.replicas ?? spec.parallelism)) continue;
      const pod = { ...spec.template, metadata: { ...spec.template.metadata, name: 'trial' } };
      const url = `/api/v1/namespaces/${metadata.namespace}/pods?dryRun=All`;
      const { code } = await this.plane.api.request('POST', url, pod);
      if (code !== 403 && code !== 422) return owner;
    }
    return undefined;
  }

  /** Wakes a controller that has backed off, or that would look only at its next full pass. */
  private async remind(object) {
    const count = `${++this.reminders}`;
    const touch = { metadata: { annotations: { reminded: count } } };
    const patch = {
      ReplicaSet: touch,
      Job: touch,
      PodDisruptionBudget: touch,
      ResourceQuota: { spec: { hard: { services: count } } },
    }[object.kind];
    if (patch !== undefined) await this.plane.api.request('PATCH', objectUrl(object), patch);
  }
}
