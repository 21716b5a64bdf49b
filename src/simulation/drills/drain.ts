import { type DrainRound, drainRounds } from '../../inventory/drain-plan';
import type { NodeInfo } from '../../inventory/node-info';
import { drainLimitOf } from '../../inventory/upgraders';
import { isBarePod, isDaemon } from '../../inventory/workload';
import { sumOf } from '../../support/collections';
import { DaemonSetController } from '../controllers/daemon-set';
import { diagnosisOf, runningNodes, waitingPods } from '../observe';
import type { Recorder } from '../recorder';
import type { BlockedDrain } from '../results';
import { DrainClock, timesOf, type WorkloadTime } from './drain-time';
import type { Drill } from './drill';
import { overlap } from '../state/budgets';
import { NodeState } from '../state/node-state';
import { Phase, Pod } from '../state/pods';
import type { Trial } from '../trial';
import { evictAll } from './eviction';

/** Starts new nodes ahead of a drain, and removes the drained ones. Only a surge or a NodePool gives it any. */
class Replacements {
  private readonly byName: ReadonlyMap<string | undefined, NodeInfo>;
  private readonly started = new Set<NodeInfo>();

  constructor(private readonly trial: Trial) {
    const { nodes } = trial.model.cluster;
    this.byName = new Map(nodes.filter(({ replaces }) => replaces !== undefined).map((node) => [node.replaces, node]));
  }

  public get any(): boolean {
    return this.byName.size > 0;
  }

  public startFor({ name }: NodeInfo): void {
    const replacement = this.byName.get(name);
    if (replacement === undefined || this.started.has(replacement)) return;
    this.started.add(replacement);
    this.trial.setNodeState(replacement.index, NodeState.UP);
  }

  /** Removes an empty node, if it has a replacement. */
  public replace(node: NodeInfo): void {
    if (!this.byName.has(node.name)) return;
    const { trial } = this;
    const { cluster, daemons } = trial.model;
    // A pod that tolerates the cordon may have come back. It goes with the node.
    for (const pod of cluster.podsOn[node.index].filter(isEvicted)) trial.loop.delete(pod);
    for (const daemon of daemons) (trial.controllerOf(daemon) as DaemonSetController).forget(node.index);
    trial.setNodeState(node.index, NodeState.ABSENT);
    this.startFor(node);
  }
}

/** As with `--ignore-daemonsets`, which passes over mirror pods too. */
function isEvicted({ owner, isActive }: Pod): boolean {
  return owner !== undefined && isActive && !isDaemon(owner.workload);
}

function isFaulty({ isActive, fault }: Pod): boolean {
  return isActive && fault !== undefined;
}

function blockageOf(trial: Trial, pod: Pod): BlockedDrain {
  const status = pod.budgets[0].status();
  const { covers } = pod.budgets[0].budget;
  const couldAllow = status.needed < status.expected && !overlap(pod.budgets);
  const workloads = (couldAllow ? covers : [pod.owner!]).map(({ workload }) => workload);
  const waiting = couldAllow ? workloads.find((workload) => waitingPods(trial, workload).length > 0) : undefined;
  return {
    node: trial.model.cluster.nodes[pod.node],
    budgets: pod.budgets.length === 1 ? pod.budgets[0].budgets : pod.budgets.flatMap(({ budgets }) => budgets),
    status,
    stuck: trial.model.cluster.podsOn[pod.node].filter(
      (each) => each.phase === Phase.READY && each.budgets[0] === pod.budgets[0],
    ).length,
    diagnosis: waiting && diagnosisOf(trial, waiting),
    unready: sumOf(workloads, (workload) => [...trial.controllerOf(workload).pods].filter(isFaulty).length),
  };
}

function recordShortages(trial: Trial, recorder: Recorder): void {
  for (const workload of trial.changed) {
    const sample = recorder.sampleOf(workload);
    if (isDaemon(workload) || isBarePod(workload) || runningNodes(trial, workload).length >= sample.start.pods) {
      continue;
    }
    sample.shortAfterUpgrade = true;
    const results = recorder.of(workload);
    results.afterUpgrade = recorder.worseOf(results.afterUpgrade, trial, workload);
  }
}

function recordTime({ workload, ...time }: WorkloadTime, { model }: Trial, recorder: Recorder): void {
  const results = recorder.of(workload);
  if (time.seconds > (results.longestDrain?.seconds ?? -1)) results.longestDrain = time;
  if (time.seconds <= (drainLimitOf(time.node, model.inventory.drain)?.seconds ?? Infinity)) return;
  recorder.sampleOf(workload).drainLate = true;
  if (time.seconds > (results.lateDrain?.seconds ?? 0)) results.lateDrain = time;
}

/** A blocked drain does more harm where it ends in force, so that one is told of. */
function recordBlockage(pod: Pod, trial: Trial, recorder: Recorder): void {
  const { workload } = pod.owner!;
  const { cluster, inventory } = trial.model;
  const results = recorder.of(workload);
  const forces = (node: NodeInfo): boolean => drainLimitOf(node, inventory.drain)?.forces === true;
  if (results.blockedDrain === undefined || (forces(cluster.nodes[pod.node]) && !forces(results.blockedDrain.node))) {
    results.blockedDrain = blockageOf(trial, pod);
  }
  recorder.sampleOf(workload).drainBlocked = true;
}

/** A pod that no eviction gets rid of, the time that others took, or the end of a drain that has replaced its nodes. */
type Moment = Pod | WorkloadTime | 'upgraded';

/** Cordons the nodes a few at a time and evicts their pods. Each is then uncordoned or replaced. */
function* drainRound(
  trial: Trial,
  round: DrainRound<NodeInfo>,
  replacements: Replacements,
  clock: DrainClock,
): Iterable<Moment> {
  const { cluster, inventory } = trial.model;
  const { batchSize, ahead, cordonsAll } = round;
  const nodes = cordonsAll ? trial.loop.order.random.shuffled(round.nodes) : round.nodes;
  // A fresh install must not pass only because the drain destroys somebody's bare pod, and so frees its room.
  const mayFreeItsRoom = ({ owner }: Pod): boolean => inventory.start === 'live' || !isBarePod(owner!.workload);
  for (const { index } of cordonsAll ? nodes : []) trial.setNodeState(index, NodeState.CORDONED);
  for (let from = 0; from < nodes.length; from += batchSize) {
    const batch = nodes.slice(from, from + batchSize);
    for (const node of nodes.slice(from, from + ahead)) replacements.startFor(node);
    const found = batch.flatMap(({ index }) => cluster.podsOn[index].filter(isEvicted)).filter(mayFreeItsRoom);
    if (found.length === 0 && ahead === 0) continue;

    for (const { index } of batch) trial.setNodeState(index, NodeState.CORDONED);
    const queues = clock.queuesOf(found);
    const poolNodes = trial.provisioner.startedNodes;
    const left = evictAll(trial, found);
    yield* left;
    yield* timesOf(queues, { count: trial.provisioner.startedNodes - poolNodes, seconds: inventory.nodeStartSeconds });
    const blocked = new Set(left.map(({ node }) => node));
    for (const node of batch) {
      trial.setNodeState(node.index, NodeState.UP);
      if (!blocked.has(node.index)) replacements.replace(node);
    }
    trial.settle();
  }
}

function* drain(trial: Trial): Iterable<Moment> {
  const { cluster, inventory } = trial.model;
  const replacements = new Replacements(trial);
  const clock = new DrainClock(cluster.nodes);
  for (const round of drainRounds(cluster.presentNodes(), inventory.drain)) {
    yield* drainRound(trial, round, replacements, clock);
  }
  if (replacements.any) yield 'upgraded';
}

export const drainDrill: Drill<Moment> = {
  name: 'drain',
  act: drain,
  record(moment, trial, recorder) {
    if (moment === 'upgraded') recordShortages(trial, recorder);
    else if (moment instanceof Pod) recordBlockage(moment, trial, recorder);
    else recordTime(moment, trial, recorder);
  },
};
