import { Api, objectUrl } from './api';
import { Mirror } from './mirror';
import { sleep, until } from './tools';

/** Stands in for every kubelet: a bound pod becomes ready, and a deleted one goes away. */
export class Kubelet {
  /** Nodes whose kubelet no longer answers. */
  readonly deadNodes = new Set<string>();

  paused = false;

  private readonly handled = new Set<string>();

  constructor(
    private readonly api: Api,
    private readonly mirror: Mirror,
  ) {
    mirror.on('Pod', (pod) => {
      const step = pod.metadata.deletionTimestamp ? 'stop' : 'start';
      const key = `${step} ${pod.metadata.uid}`;
      if (this.paused || !pod.spec.nodeName || this.deadNodes.has(pod.spec.nodeName) || this.handled.has(key)) return;
      this.handled.add(key);
      // A request fails only when the plane stops. Were it otherwise, the drill would time out on this pod.
      this[step](pod).catch(() => {});
    });
  }

  /** How long a pod takes to start and to stop, in milliseconds. A test may replace it. */
  pace = (_pod) => ({ startMs: 20, stopMs: 20 });

  private async start(pod) {
    await sleep(this.pace(pod).startMs);
    const now = new Date().toISOString();
    const conditions = ['PodScheduled', 'Initialized', 'ContainersReady', 'Ready'].map((type) => ({
      type,
      status: 'True',
      lastTransitionTime: now,
    }));
    await this.api.request('PATCH', `${objectUrl(pod)}/status`, {
      metadata: { uid: pod.metadata.uid },
      status: { phase: 'Running', startTime: now, conditions },
    });
  }

  private async stop(pod) {
    const { name, namespace, uid } = pod.metadata;
    await sleep(this.pace(pod).stopMs);
    // A budget that has not seen the eviction would hold it against the StatefulSet's next pod of that name for two minutes.
    const budgets = () => this.mirror.list('PodDisruptionBudget', [namespace]);
    await until(
      `the budgets to see ${name} go`,
      () => budgets().every((budget) => !budget.status.disruptedPods?.[name]),
      { timeoutMs: 10_000 },
    ).finally(() => this.api.request('DELETE', objectUrl(pod), { gracePeriodSeconds: 0, preconditions: { uid } }));
  }
}
