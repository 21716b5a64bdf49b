import { cached } from '../support/collections';
import { ClusterAutoscaler } from './controllers/cluster-autoscaler';
import type { Controller } from './controllers/controller';
import { DeploymentController } from './controllers/deployment';
import { StatefulSetController } from './controllers/stateful-set';
import type { Model } from './model';
import type { SimNode } from './nodes';
import type { Order } from './order';
import { Phase, type Pod, type Volume } from './pods';
import { type Refusal, refusalOf } from './refusal';
import type { Workload } from './workload';
import { World } from './world';

/** The workloads on a model's cluster, under one order. They are deployed once; after each drill, those that it changed are put back. */
export class Rehearsal {
  public readonly world: World;
  public readonly autoscaler: ClusterAutoscaler;

  /** The workloads that take part in drills. */
  public readonly controllers = new Map<Workload, Controller>();

  /** The running pods of workloads that did not come up whole. */
  private readonly stranded = new Map<Workload, readonly Pod[]>();
  private readonly deployed = new Map<Workload, readonly Pod[]>();
  private readonly changed = new Set<Workload>();
  private readonly volumes = new Map<string, Volume>();
  private poolNodesAtDeploy = 0;

  constructor(public readonly model: Model, order: Order) {
    this.world = new World(model.cluster, model.scheduler, order);
    this.autoscaler = new ClusterAutoscaler(this.world, model.daemons);
  }

  public deploy(workload: Workload): void {
    this.newController(workload).scaleUp(workload.rejection ? 0 : workload.replicas);
    this.settle();
  }

  /**
   * Makes the present state the one to come back to. A workload that is short of pods keeps those that run and takes no further part:
   * its waiting pods would take the room that a drill frees, and so be blamed on other workloads.
   */
  public markDeployed(): void {
    for (const [workload, controller] of this.controllers) {
      const running = controller.runningPods();
      if (running.length === workload.replicas) {
        this.deployed.set(workload, running);
        continue;
      }
      for (const pod of controller.pods) {
        if (pod.phase !== Phase.READY) this.world.discard(pod);
      }
      this.stranded.set(workload, running);
      this.controllers.delete(workload);
    }
    this.changed.clear();
    this.poolNodesAtDeploy = this.autoscaler.startedNodes;
  }

  public settle(): void {
    do this.world.run(); while (this.autoscaler.grow());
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
  public runningNodes(workload: Workload): SimNode[] {
    return this.nodesOf(this.controllers.get(workload)!.runningPods());
  }

  /** The node of each pod as the deploy left it. */
  public deployedNodes(workload: Workload): SimNode[] {
    return this.nodesOf(this.deployed.get(workload)!);
  }

  /** Why one of the workload's pods has no node. Undefined when none waits. */
  public refusal(workload: Workload): Refusal | undefined {
    const pod = [...this.controllers.get(workload)?.pods ?? []].find(({ phase }) => phase === Phase.PENDING);
    return pod && refusalOf(pod, this.model.scheduler.profileOf(pod.podClass), this.model.cluster);
  }

  /** Puts one workload's pods back where the deploy left them. */
  public restore(workload: Workload): void {
    for (const pod of this.controllers.get(workload)!.pods) this.world.discard(pod);
    this.newController(workload).resume(this.deployed.get(workload)!);
    this.changed.delete(workload);
  }

  public restoreAll(): void {
    for (const workload of [...this.changed]) this.restore(workload);
    this.autoscaler.shrinkTo(this.poolNodesAtDeploy);
    this.world.run();
  }

  /** Leaves the model as it was. */
  public clear(): void {
    for (const pods of [...this.stranded.values(), ...[...this.controllers.values()].map((controller) => controller.pods)]) {
      for (const pod of pods) this.world.discard(pod);
    }
    this.autoscaler.shrinkTo(0);
  }

  private nodesOf(pods: readonly Pod[]): SimNode[] {
    return pods.map(({ node }) => this.model.cluster.nodes[node]);
  }

  private newController(workload: Workload): Controller {
    const context = {
      world: this.world,
      workload,
      revisions: this.model.revisions.get(workload)!,
      sharedVolumes: workload.sharedClaims.map((claim) => cached(this.volumes, `${workload.namespace}/${claim}`, () => ({}))),
      onChange: () => void this.changed.add(workload),
    };
    const controller = workload.set.controller === 'StatefulSet' ? new StatefulSetController(context) : new DeploymentController(context);
    this.controllers.set(workload, controller);
    return controller;
  }
}
