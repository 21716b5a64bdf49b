import { EventEmitter } from 'node:events';
import { Api } from './api';
import { cached } from '../../../src/support/collections';

const COLLECTIONS = {
  Pod: '/api/v1/pods',
  ReplicaSet: '/apis/apps/v1/replicasets',
  Deployment: '/apis/apps/v1/deployments',
  StatefulSet: '/apis/apps/v1/statefulsets',
  PodDisruptionBudget: '/apis/policy/v1/poddisruptionbudgets',
};

const WHOLE_CLUSTER_COLLECTIONS = {
  ...COLLECTIONS,
  DaemonSet: '/apis/apps/v1/daemonsets',
  Job: '/apis/batch/v1/jobs',
  HorizontalPodAutoscaler: '/apis/autoscaling/v2/horizontalpodautoscalers',
  ResourceQuota: '/api/v1/resourcequotas',
  PersistentVolumeClaim: '/api/v1/persistentvolumeclaims',
  Node: '/api/v1/nodes',
  Namespace: '/api/v1/namespaces',
  PersistentVolume: '/api/v1/persistentvolumes',
  StorageClass: '/apis/storage.k8s.io/v1/storageclasses',
  VolumeAttachment: '/apis/storage.k8s.io/v1/volumeattachments',
  PriorityClass: '/apis/scheduling.k8s.io/v1/priorityclasses',
};

/** A live copy of the objects that drills wait on. Emits each changed object under its kind. */
export class Mirror extends EventEmitter {
  static async start(api: Api, wholeClusters = false) {
    const mirror = new Mirror().setMaxListeners(0);
    await Promise.all(
      Object.entries(wholeClusters ? WHOLE_CLUSTER_COLLECTIONS : COLLECTIONS).map(([kind, url]) =>
        api.watch(url, (type, object) => mirror.record(kind, type, object)),
      ),
    );
    return mirror;
  }

  /** By kind and namespace, and then by name. */
  private readonly collections = new Map<string, Map<string, any>>();
  private readonly changes = new Map<string, number>();

  /** Without namespaces, the objects of a cluster-scoped kind. */
  list(kind: string, namespaces: Iterable<string> = ['']) {
    return [...namespaces].flatMap((namespace) => [...this.collection(kind, namespace).values()]);
  }

  get(kind: string, name: string, namespace = '') {
    return this.collection(kind, namespace).get(name);
  }

  changedAt(namespaces: Iterable<string>) {
    return Math.max(0, ...[...namespaces].map((name) => this.changes.get(name) ?? 0));
  }

  private collection(kind: string, namespace: string) {
    return cached(this.collections, `${kind}/${namespace}`, () => new Map<string, any>());
  }

  private record(kind, type, object) {
    const { namespace = '', name } = object.metadata;
    const objects = this.collection(kind, namespace);
    // A refused pod's message counts the nodes, so it is rewritten whenever another stage comes or goes.
    const refusedAgain =
      type === 'MODIFIED' && kind === 'Pod' && !object.spec.nodeName && objects.get(name)?.status.conditions;
    if (!refusedAgain) this.changes.set(namespace, Date.now());
    if (type === 'DELETED') {
      objects.delete(name);
    } else {
      objects.set(name, object);
      this.emit(kind, object);
    }
  }
}
