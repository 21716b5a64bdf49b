// A case is a cluster's history and the drills that follow it. Each drill starts from what the last one left.
import { Cluster } from './cluster';
import { change, cordon, drain, rollout, running, scaleIn } from './drills';
import { busyNodes, cutOff, loseLabelled, loseSpot, nodesLabelled, spotNodes } from './losses';
import { countsOf } from './settle';
import type { DrainSettings } from '../../../src/inventory/input';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../../src/kubernetes/well-known';
import type { Outcomes } from '../differential/agreement';
import { ControlPlane } from '../harness/control-plane';
import { hasStarted, isReady } from '../harness/owed';

/** One thing that happened to the cluster. */
export interface Event {
  readonly apply?: any[];
  readonly remove?: any;
  readonly cordon?: string;
  readonly cutOff?: string;
  readonly unready?: { readonly id: string; readonly pods: number };
}

export type Drill =
  | { readonly name: 'rollout' | 'scaleIn'; readonly id: string }
  | { readonly name: 'drain'; readonly settings?: DrainSettings }
  | { readonly name: 'zoneLoss'; readonly zone: string }
  | { readonly name: 'labelLoss'; readonly key: string; readonly value: string }
  | { readonly name: 'spotLoss' }
  // It loses the nth of the nodes that then have pods, counting round.
  | { readonly name: 'nodeLoss'; readonly nth: number }
  | { readonly name: 'change'; readonly manifest: any };

export interface WholeCase {
  readonly history: Event[];
  readonly drills: Drill[];
}

/** A drill, the dump that was taken just before it, and what happened. */
export interface Recording {
  readonly drill: Drill;
  readonly dump: any[];
  readonly observed: Outcomes;
}

export async function build(cluster: Cluster, history: Event[]) {
  for (const event of history) {
    const { apply, remove, unready } = event;
    if (apply) await cluster.apply(...apply);
    if (remove) await cluster.remove(remove);
    if (unready) await cluster.breakPods(unready.id, unready.pods);
    if (event.cordon) await cordon(cluster, event.cordon);
    if (event.cutOff) await cutOff(cluster, [event.cutOff]);
  }
}

/** The check rolls no workload that is short of pods or in a rollout. Scaling in would first remove the unready pods. */
function isWhole(cluster: Cluster, drill: Drill & { id: string }): boolean {
  const workload = cluster.workload(drill.id);
  const pods = cluster.settler.podsOnNodesUp(workload);
  const { wanted, upToDate } = countsOf(workload);
  const isUp = drill.name === 'scaleIn' ? isReady : hasStarted;
  const hasAll = [pods, cluster.settler.podsOf(workload)].some(({ length }) => length === wanted);
  return wanted > 0 && upToDate === wanted && hasAll && pods.every(isUp);
}

function isPossible(cluster: Cluster, drill: Drill): boolean {
  switch (drill.name) {
    case 'rollout':
    case 'scaleIn':
      return isWhole(cluster, drill);
    case 'labelLoss':
      return nodesLabelled(cluster, drill.key, drill.value).length > 0;
    case 'spotLoss':
      return spotNodes(cluster).length > 0;
    case 'nodeLoss':
      return busyNodes(cluster).length > 0;
    default:
      return true;
  }
}

function perform(cluster: Cluster, drill: Drill): Promise<Outcomes> {
  switch (drill.name) {
    case 'rollout':
      return rollout(cluster, drill.id);
    case 'scaleIn':
      return scaleIn(cluster, drill.id);
    case 'drain':
      return drain(cluster, drill.settings);
    case 'zoneLoss':
      return loseLabelled(cluster, ZONE_LABEL, drill.zone);
    case 'labelLoss':
      return loseLabelled(cluster, drill.key, drill.value);
    case 'spotLoss':
      return loseSpot(cluster);
    case 'nodeLoss': {
      const names = busyNodes(cluster);
      return loseLabelled(cluster, HOSTNAME_LABEL, names[drill.nth % names.length]);
    }
    case 'change':
      return change(cluster, drill.manifest);
  }
}

/** Runs a drill. Unless it is a change, the pods that ran before it are observed too. */
export async function observeDrill(cluster: Cluster, drill: Drill): Promise<Outcomes> {
  const observed = drill.name === 'change' ? {} : running(cluster);
  for (const [id, outcome] of Object.entries(await perform(cluster, drill))) {
    observed[id] = { ...observed[id], ...outcome };
  }
  return observed;
}

export function record(plane: ControlPlane, { history, drills }: WholeCase): Promise<Recording[]> {
  return Cluster.run(plane, async (cluster) => {
    await build(cluster, history);
    const recordings: Recording[] = [];
    for (const drill of drills) {
      if (!isPossible(cluster, drill)) continue;
      const dump = cluster.dump();
      recordings.push({ drill, dump, observed: await observeDrill(cluster, drill) });
    }
    return recordings;
  });
}
