import { collectionUrl, isNamespaced, objectUrl } from './api';
import { ControlPlane } from './control-plane';
import { firstOwed, isLive, isReady, ownedBy } from './owed';
import { until } from './tools';

const QUIET_MS = 120;
// A refused pod is tried again within its backoff, of a second, plus the second between two sweeps of that queue.
const QUIET_WITH_PENDING_MS = 2200;
const POD_OWNERS = ['Deployment', 'StatefulSet', 'ReplicaSet', 'DaemonSet', 'Job'];

export const isWorkload = (object) => ['Deployment', 'StatefulSet'].includes(object.kind);

/** Nodes and objects on a control plane, for the length of one test. */
export class Stage {
  /** Sets up the nodes and objects, runs the body and removes them again. */
  static async run<T>(plane: ControlPlane, nodes, objects, body: (stage: Stage) => T | Promise<T>): Promise<T> {
    const stage = new Stage(plane, nodes);
    try {
      await Promise.all(nodes.map((node) => plane.api.must('POST', '/api/v1/nodes', node)));
      await plane.schedulerCaughtUp();
      await stage.deploy(objects);
      return await body(stage);
    } finally {
      await stage.clear();
    }
  }

  /** The Deployments and StatefulSets that `deploy` created. */
  readonly workloads = [];
  private readonly created = [];
  private readonly namespaces = new Set<string>();
  private readonly written = new Map<string, any>();

  private constructor(
    readonly plane: ControlPlane,
    readonly nodes,
  ) {}

  /** Creates the objects, the workloads last and one after the other, and lets each settle. */
  async deploy(objects) {
    for (const object of objects.filter((each) => each.kind === 'Namespace')) {
      await this.enter(object.metadata.name, object.metadata.labels);
    }
    const rest = objects.filter((each) => each.kind !== 'Namespace');
    for (const object of [...rest.filter((each) => !isWorkload(each)), ...rest.filter(isWorkload)]) {
      if (isNamespaced(object)) await this.enter(object.metadata.namespace ?? 'default');
      const live = await this.write('POST', collectionUrl(object), object);
      this.created.push(live);
      if (isWorkload(object)) this.workloads.push(live);
      if (isWorkload(object)) await this.settle();
    }
    await this.settle();
  }

  /** Watches a namespace, which is created when missing. Call it for one that kubectl is to fill. */
  async enter(name: string, labels?) {
    if (this.namespaces.has(name)) return;
    this.namespaces.add(name);
    await this.plane.api.request('POST', '/api/v1/namespaces', { metadata: { name, labels } });
    await this.plane.api.request('POST', `/api/v1/namespaces/${name}/serviceaccounts`, {
      metadata: { name: 'default' },
    });
  }

  /** A request whose effect `settle` waits for. */
  async write(method: string, url: string, body?) {
    const live = await this.plane.api.must(method, url, body);
    if (isWorkload(live) || ['Pod', 'PodDisruptionBudget'].includes(live.kind)) {
      this.written.set(live.metadata.uid, live);
    }
    return live;
  }

  /** Waits until nothing more will happen by itself. */
  async settle() {
    const { api, mirror, kubelet } = this.plane;
    const start = Date.now();
    const mirrored = ({ kind, metadata }) =>
      this.list(kind).some(
        (each) =>
          each.metadata.uid === metadata.uid &&
          Number(each.metadata.resourceVersion) >= Number(metadata.resourceVersion),
      );
    const owed = () =>
      [...this.written.values()].find((object) => !mirrored(object)) ??
      firstOwed((kind) => this.list(kind), kubelet.deadNodes);
    await until('the stage to settle', async () => {
      const changedAt = mirror.changedAt(this.namespaces);
      const pending = this.pending().length > 0;
      if (Date.now() - Math.max(start, changedAt) < (pending ? QUIET_WITH_PENDING_MS : QUIET_MS)) return false;
      const waiting = owed();
      // Of two budgets on one pod, the controller updates only one when the pod changes. A touch makes it look at the other.
      if (waiting?.kind === 'PodDisruptionBudget') {
        await api.request('PATCH', objectUrl(waiting), { metadata: { annotations: { touched: `${Date.now()}` } } });
      }
      if (waiting) return false;
      if (pending) await this.plane.schedulerCaughtUp();
      return mirror.changedAt(this.namespaces) === changedAt;
    }).catch((error) => {
      throw new Error(
        `${error.message}. Still owed: ${JSON.stringify({ name: owed()?.metadata.name, kind: owed()?.kind, status: owed()?.status })}`,
      );
    });
    this.written.clear();
  }

  list(kind: string) {
    return this.plane.mirror.list(kind, this.namespaces);
  }

  /** The pods that are not being deleted: all, or one workload's. */
  pods(workload?) {
    const owners = workload && [workload, ...this.list('ReplicaSet').filter(ownedBy(workload))];
    return this.list('Pod').filter((pod) => isLive(pod) && (owners?.some((owner) => ownedBy(owner)(pod)) ?? true));
  }

  running(workload?) {
    return this.pods(workload).filter((pod) => isReady(pod) && !this.plane.kubelet.deadNodes.has(pod.spec.nodeName));
  }

  pending(workload?) {
    return this.pods(workload).filter((pod) => !pod.spec.nodeName);
  }

  /** Running pods by the value of a node label, for the values that have any. */
  countBy(label: string, workload?): Record<string, number> {
    const counts = {};
    for (const pod of this.running(workload)) {
      const value = this.nodes.find((node) => node.metadata.name === pod.spec.nodeName).metadata.labels[label];
      counts[value] = (counts[value] ?? 0) + 1;
    }
    return counts;
  }

  /** Namespaces stay, since no controller empties them. Owners go before what they own, or they would make it again. */
  private async clear() {
    const { api, kubelet } = this.plane;
    const now = { gracePeriodSeconds: 0, propagationPolicy: 'Background' };
    for (const object of this.created) await api.request('DELETE', objectUrl(object), now);
    await until(
      'the stage to empty',
      async () => {
        const left = [...POD_OWNERS, 'PodDisruptionBudget', 'Pod'].flatMap((kind) => this.list(kind));
        for (const object of left) await api.request('DELETE', objectUrl(object), now);
        return left.length === 0;
      },
      { everyMs: 100 },
    );
    await Promise.all(this.nodes.map((node) => api.request('DELETE', objectUrl(node))));
    for (const node of this.nodes) kubelet.deadNodes.delete(node.metadata.name);
  }
}
