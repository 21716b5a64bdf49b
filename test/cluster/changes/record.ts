// What a change does on a real control plane.
import { ChangeCase } from './generate';
import { sync, UNWATCHED } from './sync';
import { collectionUrl, objectUrl } from '../harness/api';
import { ControlPlane } from '../harness/control-plane';
import { isReady } from '../harness/owed';
import { Cluster, idOf } from '../whole/cluster';
import { drain, rollout } from '../whole/drills';
import { countsOf } from '../whole/settle';

/** What is wrong, as `sort object`, and how badly. */
export type Faults = Record<string, number>;

export interface Recording extends Pick<ChangeCase, 'title' | 'base' | 'manifests'> {
  /** The cluster just before the change. */
  readonly dump: any[];
  readonly before: Faults;
  readonly after: Faults;
}

async function unwatchedIn(cluster: Cluster, namespaces: string[]) {
  const lists = namespaces.flatMap((namespace) =>
    UNWATCHED.map(async (type) => {
      const { items } = await cluster.plane.api.must('GET', collectionUrl({ ...type, metadata: { namespace } }));
      return items.map((item) => ({ ...type, ...item, metadata: { ...item.metadata, managedFields: undefined } }));
    }),
  );
  return (await Promise.all(lists)).flat();
}

async function darkServices(cluster: Cluster, namespaces: string[]): Promise<Faults> {
  const faults = {};
  for (const service of (await unwatchedIn(cluster, namespaces)).filter(({ kind }) => kind === 'Service')) {
    const selector = Object.entries(service.spec.selector).map((pair) => pair.join('='));
    const url = `/api/v1/namespaces/${service.metadata.namespace}/pods?labelSelector=${encodeURIComponent(selector.join())}`;
    if (!(await cluster.plane.api.must('GET', url)).items.some(isReady)) faults[`dark ${idOf(service)}`] = 1;
  }
  return faults;
}

function missingPods(cluster: Cluster): Faults {
  const missing = cluster.workloads().map((workload) => {
    const wanted = Math.max(countsOf(workload).wanted, Number(workload.kind === 'DaemonSet'));
    return [`short ${idOf(workload)}`, wanted - cluster.running(workload).length] as const;
  });
  return Object.fromEntries(missing.filter(([, pods]) => pods > 0));
}

/** A budget refuses an eviction with 429. With 500 the server refuses to weigh it at all, whatever any budget allows. */
async function isUnevictable({ plane }: Cluster, pod): Promise<boolean> {
  const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name: pod.metadata.name } };
  return (await plane.api.request('POST', `${objectUrl(pod)}/eviction?dryRun=All`, eviction)).code === 500;
}

/** What shows without a drill. */
async function atRest(cluster: Cluster, namespaces: string[]): Promise<Faults> {
  const faults = { ...missingPods(cluster), ...(await darkServices(cluster, namespaces)) };
  for (const workload of cluster.workloads()) {
    const pods = cluster.running(workload);
    if (countsOf(workload).upToDate < pods.length) faults[`stuck ${idOf(workload)}`] = 1;
    if (pods.length > 0 && (await isUnevictable(cluster, pods[0]))) faults[`unevictable ${idOf(workload)}`] = 1;
    if (pods.length > 1 && pods.every(({ spec }) => spec.nodeName === pods[0].spec.nodeName)) {
      faults[`one-node ${idOf(workload)}`] = 1;
    }
  }
  return faults;
}

async function inRollouts(cluster: Cluster): Promise<Faults> {
  const faults = {};
  for (const workload of cluster.list('Deployment').filter((each) => cluster.settler.isComplete(each))) {
    const id = idOf(workload);
    if ((await rollout(cluster, id))[id].rollout === 'stuck') faults[`stuck ${id}`] = 1;
  }
  return faults;
}

/** A drain also shows whether pods come back. */
async function inDrain(cluster: Cluster): Promise<Faults> {
  // Pods that a budget held before are no new fault under a new name.
  const appOf = (id: string) => cluster.workload(id).spec.template.metadata.labels.app;
  const blocked = Object.entries(await drain(cluster)).filter(([, outcome]) => outcome.drain === 'blocked');
  return { ...Object.fromEntries(blocked.map(([id]) => [`blocked ${appOf(id)}`, 1])), ...missingPods(cluster) };
}

/** The faults that are new or greater. */
export function harmIn({ before, after }: Pick<Recording, 'before' | 'after'>): string[] {
  return Object.keys(after).filter((fault) => after[fault] > (before[fault] ?? 0));
}

/**
 * The drills go on until one finds harm. The base gets none, but for a drain where it is built to block one:
 * a fault that it had unseen would count against the check, as harm that the check missed.
 */
export function record(plane: ControlPlane, change: ChangeCase): Promise<Recording> {
  const { title, nodes, others, base, manifests, blocksDrain } = change;
  const namespaces = base.filter(({ kind }) => kind === 'Namespace').map(({ metadata }) => metadata.name);
  return Cluster.run(plane, async (cluster) => {
    await cluster.addNodes(nodes);
    await sync(cluster, [], [...base, ...others]);
    const before = { ...(blocksDrain && (await inDrain(cluster))), ...(await atRest(cluster, namespaces)) };
    const dump = [...cluster.dump(), ...(await unwatchedIn(cluster, namespaces))];

    const refused = await sync(cluster, base, manifests);
    const after = {
      ...Object.fromEntries(refused.map((id) => [`refused ${id}`, 1])),
      ...(await atRest(cluster, namespaces)),
    };
    for (const drill of [inRollouts, inDrain]) {
      if (harmIn({ before, after }).length === 0) Object.assign(after, await drill(cluster));
    }
    return { title, base, manifests, dump, before, after };
  });
}
