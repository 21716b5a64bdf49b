// Applies and prunes as a GitOps controller does.
import { collectionUrl, mergePatch, objectUrl } from '../harness/api';
import { ownedBy } from '../harness/owed';
import { Cluster, idOf } from '../whole/cluster';

/** No controller of the plane acts on these, so there is nothing to wait for. */
export const UNWATCHED = [
  { apiVersion: 'v1', kind: 'Service' },
  { apiVersion: 'v1', kind: 'LimitRange' },
];
const isWatched = ({ kind }) => !UNWATCHED.some((each) => each.kind === kind);

/** Stands in for the garbage collector too. */
async function removeWithDependents(cluster: Cluster, object) {
  if (!isWatched(object)) return cluster.plane.api.must('DELETE', objectUrl(object));
  const live = cluster.plane.mirror.get(object.kind, object.metadata.name, object.metadata.namespace);
  await cluster.remove(object);
  const dependents = () => ['ReplicaSet', 'Pod'].flatMap((kind) => cluster.list(kind)).filter(ownedBy(live));
  while (dependents().length > 0) await removeWithDependents(cluster, dependents()[0]);
}

/** Policy goes before the workloads that it bears on, and pruning comes last. Gives the ids of the objects refused. */
export async function sync(cluster: Cluster, from: any[], to: any[]): Promise<string[]> {
  const { api } = cluster.plane;
  const earlier = new Map(from.map((object) => [idOf(object), object]));
  const refused = [];
  const hasPods = (object) => object.spec?.template !== undefined;
  for (const batch of [to.filter((object) => !hasPods(object)), to.filter(hasPods)]) {
    for (const object of batch) {
      const old = earlier.get(idOf(object));
      if (old === undefined) {
        await (isWatched(object) ? cluster.write(object) : api.must('POST', collectionUrl(object), object));
      } else if (JSON.stringify(old) !== JSON.stringify(object)) {
        const { code, body } = await api.request('PATCH', objectUrl(object), mergePatch(old, object));
        if (code === 422) refused.push(idOf(object));
        else if (code >= 300) throw new Error(body.message);
        else if (isWatched(object)) cluster.settler.expect(body);
      }
    }
    await cluster.settle();
  }
  const staying = new Set(to.map(idOf));
  for (const object of from.filter((each) => !staying.has(idOf(each))).reverse()) {
    await removeWithDependents(cluster, object);
  }
  await cluster.settle();
  return refused;
}
