import { startDaemons } from './controllers/daemon-set';
import { NodeState } from './state/node-state';
import { cached } from '../support/collections';
import type { Controller } from './controllers/controller';
import { DeploymentController } from './controllers/deployment';
import { StatefulSetController } from './controllers/stateful-set';
import { EventLoop } from './event-loop';
import type { Model } from './model';
import { NodeProvisioner } from './nodes/provisioner';
import type { Order } from './order';
import { diagnose, type Diagnosis } from './scheduler/diagnosis';
import { Phase, type Pod, type Volume } from './state/pods';
import type { NodeInfo } from '../inventory/node-info';
import type { Workload } from '../inventory/workload';

/** The workloads on a model's cluster, under one order. They are start once; after each drill, those that it changed are put back. */
export class Trial {
  public readonly loop: EventLoop;
  public readonly provisioner: NodeProvisioner;

  /** The workloads that take part in drills. */
  public readonly controllers = new Map<Workload, Controller>();

  /** The running pods of workloads that did not come up whole. */
  private readonly stranded = new Map<Workload, readonly Pod[]>();
  private readonly start = new Map<Workload, readonly Pod[]>();
  private readonly changed = new Set<Workload>();
  private readonly volumes = new Map<string, Volume>();
  private poolNodesAtDeploy = 0;

  constructor(
    public readonly model: Model,
    order: Order,
  ) {
    const { cluster, scheduler } = model;
    this.loop = new EventLoop(cluster, scheduler, order);
    this.provisioner = new NodeProvisioner({
      cluster,
      scheduler,
      random: order.random,
      unschedulablePods: () => this.loop.refusedPods(),
      startNode: (node) => {
        cluster.setNodeState(node, NodeState.UP);
        startDaemons(model.daemons, node, cluster, scheduler);
      },
      stopNode: (node) => {
        for (const daemon of [...cluster.podsOn[node]]) cluster.unbind(daemon);
        cluster.setNodeState(node, NodeState.ABSENT);
      },
    });
  }

  public deploy(workload: Workload): void {
    this.newController(workload).scaleUp(workload.rejection ? 0 : workload.replicas);
    this.settle();
  }

  /**
   * Makes the present state the one to come back to. A workload that is short of pods keeps those that run and takes no further part:
   * its waiting pods would take the room that a drill frees, and so be blamed on other workloads.
   */
  public markStart(): void {
    for (const [workload, controller] of this.controllers) {
      const running = controller.runningPods();
      if (running.length === workload.replicas) {
        this.start.set(workload, running);
        continue;
      }
      for (const pod of controller.pods) {
        if (pod.phase !== Phase.READY) this.loop.discard(pod);
      }
      this.stranded.set(workload, running);
      this.controllers.delete(workload);
    }
    this.changed.clear();
    this.poolNodesAtDeploy = this.provisioner.startedNodes;
  }

  public settle(): void {
    do this.loop.run();
    while (this.provisioner.grow());
  }

  public allTakePart(): boolean {
    return this.stranded.size === 0;
  }

  /** Whether drills may move a pod. */
  public takesPart({ owner }: Pod): boolean {
    return owner !== undefined && this.controllers.has(owner.workload);
  }

  public readyPods(workload: Workload): number {
    return this.controllers.get(workload)?.ready ?? this.stranded.get(workload)?.length ?? 0;
  }

  /** The node of each pod that runs now. */
  public runningNodes(workload: Workload): NodeInfo[] {
    return this.nodesOf(this.controllers.get(workload)!.runningPods());
  }

  /** The node of each pod as the deploy left it. */
  public startNodes(workload: Workload): NodeInfo[] {
    return this.nodesOf(this.start.get(workload)!);
  }

  /** Why one of the workload's pods has no node. Undefined when none waits. */
  public diagnosis(workload: Workload): Diagnosis | undefined {
    const pod = [...(this.controllers.get(workload)?.pods ?? [])].find(({ phase }) => phase === Phase.PENDING);
    if (pod === undefined) return undefined;
    const { scheduler, cluster } = this.model;
    return this.provisioner.explain(pod, diagnose(pod, scheduler.preFilterStateOf(pod.podClass), cluster));
  }

  /** Puts one workload's pods back where the deploy left them. */
  public restore(workload: Workload): void {
    for (const pod of this.controllers.get(workload)!.pods) this.loop.discard(pod);
    this.newController(workload).resume(this.start.get(workload)!);
    this.changed.delete(workload);
  }

  public restoreAll(): void {
    for (const workload of [...this.changed]) this.restore(workload);
    this.provisioner.shrinkTo(this.poolNodesAtDeploy);
    this.loop.run();
  }

  /** Leaves the model as it was. */
  public clear(): void {
    for (const pods of [
      ...this.stranded.values(),
      ...[...this.controllers.values()].map((controller) => controller.pods),
    ]) {
      for (const pod of pods) this.loop.discard(pod);
    }
    this.provisioner.shrinkTo(0);
  }

  private nodesOf(pods: readonly Pod[]): NodeInfo[] {
    return pods.map(({ node }) => this.model.cluster.nodes[node]);
  }

  private newController(workload: Workload): Controller {
    const context = {
      loop: this.loop,
      workload,
      revisions: this.model.revisions.get(workload)!,
      sharedVolumes: workload.sharedClaims.map((claim) =>
        cached(this.volumes, `${workload.namespace}/${claim}`, () => ({})),
      ),
      onChange: () => void this.changed.add(workload),
    };
    const controller =
      workload.set.controller === 'StatefulSet'
        ? new StatefulSetController(context)
        : new DeploymentController(context);
    this.controllers.set(workload, controller);
    return controller;
  }
}
