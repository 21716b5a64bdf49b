import { EventEmitter } from 'node:events';
import { Api } from './api';

const COLLECTIONS = {
  Pod: '/api/v1/pods',
  ReplicaSet: '/apis/apps/v1/replicasets',
  Deployment: '/apis/apps/v1/deployments',
  StatefulSet: '/apis/apps/v1/statefulsets',
  PodDisruptionBudget: '/apis/policy/v1/poddisruptionbudgets',
};

/** A live copy of the objects that drills wait on. Emits each changed object under its kind. */
export class Mirror extends EventEmitter {
  static async start(api: Api) {
    const mirror = new Mirror();
    await Promise.all(
      Object.entries(COLLECTIONS).map(([kind, url]) =>
        api.watch(url, (type, object) => mirror.record(kind, type, object)),
      ),
    );
    return mirror;
  }

  private readonly namespaces = new Map<string, { changedAt: number; objects: Map<string, any> }>();

  list(kind: string, namespaces: Iterable<string>) {
    return [...namespaces]
      .flatMap((name) => [...(this.namespaces.get(name)?.objects.values() ?? [])])
      .filter((object) => object.kind === kind);
  }

  changedAt(namespaces: Iterable<string>) {
    return Math.max(0, ...[...namespaces].map((name) => this.namespaces.get(name)?.changedAt ?? 0));
  }

  private record(kind, type, object) {
    const { namespace, uid } = object.metadata;
    const objects = this.namespaces.get(namespace)?.objects ?? new Map();
    // A refused pod's message counts the nodes, so it is rewritten whenever another stage comes or goes.
    const refusedAgain =
      type === 'MODIFIED' && kind === 'Pod' && !object.spec.nodeName && objects.get(uid)?.status.conditions;
    if (!refusedAgain) this.namespaces.set(namespace, { changedAt: Date.now(), objects });
    if (type === 'DELETED') {
      objects.delete(uid);
    } else {
      objects.set(uid, object);
      this.emit(kind, object);
    }
  }
}
