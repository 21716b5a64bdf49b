import type { Drill } from './drill';
import type { Failure } from './failure';
import { recordFailure, recordOutagesAtStart } from './loss-results';
import { NodeController } from './node-controller';
import { drillOfLoss, type LossKind } from '../../inventory/losses';
import type { NodeInfo } from '../../inventory/node-info';
import { isDaemon } from '../../inventory/workload';
import { groupBy, maxOf } from '../../support/collections';
import { NodeState } from '../state/node-state';
import { Phase, type Pod } from '../state/pods';
import type { Trial } from '../trial';

function podsOn({ model }: Trial, nodes: readonly NodeInfo[]): Pod[] {
  const pods: Pod[] = [];
  for (const { index } of nodes) {
    for (const pod of model.cluster.podsOn[index]) {
      if (pod.owner !== undefined && !isDaemon(pod.owner.workload)) pods.push(pod);
    }
  }
  return pods;
}

/** Pods whose tolerations run out while those of others have not even begun to are replaced first, and get the room. */
function evict(trial: Trial, pods: readonly Pod[], { queues }: Failure): void {
  const evicted = pods.filter(({ isActive, node }) => isActive && queues.has(node));
  const byDelay = [...groupBy(evicted, ({ podClass }) => podClass.evictionDelay)].sort(([a], [b]) => a - b);
  const taintsTake = maxOf(queues.values(), ({ nodes, interval }) => nodes * interval);
  let last = Infinity;
  for (const [delay, due] of byDelay) {
    if (delay === Infinity) break;
    if (delay > last + taintsTake) trial.settle();
    for (const pod of due) trial.loop.delete(pod);
    last = delay;
  }
}

/** Loses each domain in turn, and waits until all that can come back has. */
export function lossDrill(loss: LossKind): Drill<Failure> {
  return {
    name: drillOfLoss(loss.name),

    *act(trial, recorder) {
      const { cluster, inventory, dependencies, lowestJudgedPriority } = trial.model;
      const before = recordOutagesAtStart(trial, recorder);
      const present = cluster.presentNodes();
      const wasPresent = cluster.nodeStates.slice();
      const hasAllNodes = present.some(({ spareOf }) => spareOf === undefined);
      const nodeController = new NodeController(present, hasAllNodes, inventory.version);
      // A stranger's pod can take a pod from a judged workload only by preempting it.
      const matters = ({ owner, podClass }: Pod): boolean =>
        dependencies.judged.has(owner!.workload) || podClass.template.priority > lowestJudgedPriority;

      for (const [domain, nodes] of groupBy(present, (node) => loss.domainOf(node))) {
        if (domain === undefined) continue;
        const pods = podsOn(trial, nodes);
        const readyPods = pods.filter(({ phase, node }) => phase === Phase.READY && cluster.isReachable(node));
        const failure: Failure = {
          loss,
          domain,
          nodes: new Set(nodes.map(({ index }) => index)),
          readyPods,
          heldDisks: new Set(
            (loss.deletesNodes ? readyPods : []).flatMap(({ disks }) =>
              disks.filter(({ claim }) => claim.sharing !== 'many'),
            ),
          ),
          queues: loss.deletesNodes ? new Map() : nodeController.queuesFor(nodes),
          before,
          startedBy: (node) => (wasPresent[node] === NodeState.ABSENT ? cluster.nodes[node].spareOf : undefined),
        };
        if (loss.judgesAll || pods.some(matters)) {
          trial.lose(failure, nodes);
          if (loss.deletesNodes) for (const pod of pods) trial.loop.remove(pod);
          else evict(trial, pods, failure);
          trial.settle();
          yield failure;
          trial.restoreAll();
        } else {
          yield { ...failure, readyPods: [] };
        }
      }
    },

    record: recordFailure,
  };
}
