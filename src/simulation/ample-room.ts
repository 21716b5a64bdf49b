// A proof that in a drain or a loss every evicted pod comes back at once, wherever the others have gone.
import type { Model } from './model';
import { NodeState, statesOpenTo } from './state/node-state';
import { Phase, type Pod, type PodClass } from './state/pods';
import type { DomainCounts } from './state/topology';
import type { Trial } from './trial';
import { drainRounds } from '../inventory/drain-plan';
import type { NodeInfo } from '../inventory/node-info';
import { isBarePod, isDaemon } from '../inventory/workload';
import { amountOf, type PodRequests } from '../kubernetes/pod-requests';
import { cached, groupBy, includesSorted, maxOf, sumOf } from '../support/collections';

type Amounts = readonly (readonly [resource: string, amount: number])[];

function amountsOf({ cpu, memory, others }: PodRequests): Amounts {
  const amounts: Amounts = [['cpu', cpu], ['memory', memory], ['pods', 1], ...others];
  return amounts.filter(([, amount]) => amount > 0);
}

function isReplaced({ owner }: Pod): boolean {
  return owner !== undefined && !isDaemon(owner.workload) && !isBarePod(owner.workload);
}

/** Whether it is ready, and its eviction leaves every budget as it was once a successor has a node. */
function isSteady(trial: Trial, pod: Pod): boolean {
  const { phase, owner, budgets, disks, ordinal, podClass } = pod;
  if (phase !== Phase.READY) return false;
  if (!isReplaced(pod)) return budgets.length === 0 || !isBarePod(owner!.workload);
  const { workload } = owner!;
  const { template } = podClass;
  return (
    disks.length + workload.sharedClaims.length + workload.memberClaims(ordinal).length === 0 &&
    workload.set.roles === undefined &&
    trial.controllerOf(workload).isUpToDate(pod) &&
    budgets.length === template.budgets.length &&
    budgets.every((budget, place) => budget === template.budgets[place])
  );
}

/** Whether a new pod is admitted, keeps off lost nodes, and takes any other that has room and no pod that repels it. */
function asksOnlyForRoom({ scheduler }: Model, podClass: PodClass): boolean {
  const { rejection, charges, hostPorts, spec } = podClass;
  const { tiedToDomains, repelledBy } = scheduler.preFilterStateOf(podClass);
  return (
    rejection === undefined &&
    charges.length === 0 &&
    hostPorts.length === 0 &&
    statesOpenTo(spec)[NodeState.UNREACHABLE] === 0 &&
    !tiedToDomains &&
    repelledBy.every(({ topology }) => topology.hasOneNodeEach)
  );
}

/**
 * Weighs pods and nodes on one scale: as shares of what the cluster has of a resource. A pod weighs its largest share.
 * A node's room is its smallest share, less the pod to be placed. So a node that refuses that pod holds more weight
 * than it has room, and while all pods together weigh less than the open nodes have room, one of them takes it.
 */
class Scales {
  private readonly totals = new Map<string, number>();

  constructor(private readonly nodes: readonly NodeInfo[]) {}

  public weightOf({ requests }: PodClass): number {
    return maxOf(amountsOf(requests), ([resource, amount]) => amount / this.totalOf(resource));
  }

  public roomOn({ allocatable }: NodeInfo, needed: Amounts): number {
    const shares = needed.map(([name, amount]) => (amountOf(name, allocatable[name]) - amount) / this.totalOf(name));
    return Math.max(0, Math.min(...shares));
  }

  private totalOf(resource: string): number {
    return cached(this.totals, resource, () =>
      sumOf(this.nodes, ({ allocatable }) => amountOf(resource, allocatable[resource])),
    );
  }
}

/** The most of each resource that any of the classes asks for. */
function largestAmong(classes: readonly PodClass[]): Amounts {
  const byResource = groupBy(
    classes.flatMap(({ requests }) => amountsOf(requests)),
    ([resource]) => resource,
  );
  return [...byResource].map(([resource, all]) => [resource, maxOf(all, ([, amount]) => amount)]);
}

/** `counts` has the pods of each class, and `replacements` the classes of the pods that would take their places. */
function allFit(model: Model, counts: ReadonlyMap<PodClass, number>, replacements: ReadonlySet<PodClass>): boolean {
  const { cluster, inventory, scheduler } = model;
  const present = cluster.presentNodes();
  const scales = new Scales(present);
  const drainedAtOnce = maxOf(drainRounds(present, inventory.drain), ({ batchSize }) => batchSize);
  let weight = 0;
  const counted = new Map<DomainCounts, number>();
  for (const [podClass, pods] of counts) {
    const { counters, template } = podClass;
    weight += pods * Math.max(scales.weightOf(podClass), scales.weightOf(template));
    // A pod may still count while its replacement does.
    for (const counter of [...counters, ...template.counters]) counted.set(counter, (counted.get(counter) ?? 0) + pods);
  }

  const byEligible = groupBy(replacements, (podClass) => scheduler.preFilterStateOf(podClass).eligible);
  return [...byEligible].every(([eligible, classes]) => {
    const needed = largestAmong(classes);
    const rooms = present
      .filter(({ index }) => includesSorted(eligible, index))
      .map((node) => ({ node, room: scales.roomOn(node, needed) }));
    const roomIn = (some: typeof rooms): number => sumOf(some, ({ room }) => room);
    const largest = maxOf(rooms, ({ room }) => room);
    const lost = maxOf(inventory.losses, (loss) =>
      maxOf(
        groupBy(rooms, ({ node }) => loss.partOf(node)),
        ([part, some]) => (part === undefined ? 0 : roomIn(some)),
      ),
    );
    const repelling = maxOf(classes, (podClass) =>
      sumOf(scheduler.preFilterStateOf(podClass).repelledBy, (counter) => counted.get(counter) ?? 0),
    );
    return weight < roomIn(rooms) - Math.max(lost, drainedAtOnce * largest) - repelling * largest;
  });
}

/**
 * Where this holds of the starting state, no pod ever waits, preempts or gets a new node in a drain or a loss.
 * Their results are then the same whichever node each pod takes.
 */
export function hasAmpleRoom(trial: Trial): boolean {
  const { model } = trial;
  const { cluster, inventory } = model;
  if (inventory.drain.surge || cluster.downNodes.length > 0) return false;
  const counts = new Map<PodClass, number>();
  const replacements = new Set<PodClass>();
  const count = ({ podClass }: Pod): unknown => counts.set(podClass, (counts.get(podClass) ?? 0) + 1);
  for (const { pods } of trial.controllers.values()) {
    for (const pod of pods) {
      if (!isSteady(trial, pod)) return false;
      if (isReplaced(pod)) replacements.add(pod.podClass.template);
      count(pod);
    }
  }
  // The DaemonSets' pods on a node that a pool has started have no controller.
  for (const { index, spareOf } of cluster.nodes) {
    if (spareOf !== undefined) for (const pod of cluster.podsOn[index]) if (pod.owner === undefined) count(pod);
  }
  return [...replacements].every((podClass) => asksOnlyForRoom(model, podClass)) && allFit(model, counts, replacements);
}
