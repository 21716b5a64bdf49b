import type { BudgetCount } from './budgets';
import type { Disk } from './disks';
import type { DomainCounts } from './topology';
import type { QuotaCharge } from '../../inventory/admission/quotas';
import type { Explanation } from '../../inventory/explanation';
import type { PodTemplate } from '../../inventory/live/live-pod';
import type { Workload } from '../../inventory/workload';
import { DEFAULT_TOLERATION_SECONDS } from '../../kubernetes/failure-waits';
import { type HostPort, hostPortsOf } from '../../kubernetes/host-ports';
import type { Labelled } from '../../kubernetes/label-index';
import { bookedRequestsOf, type PodRequests } from '../../kubernetes/pod-requests';
import { tolerationFor, UNREACHABLE_NO_EXECUTE } from '../../kubernetes/tolerations';
import type { Labels, LabelSelector, PodSpec } from '../../kubernetes/types';
import type { MinorVersion } from '../../kubernetes/version';

export const NO_NODE = -1;

export interface PodClassProps extends PodTemplate {
  readonly namespace: string;
  readonly version?: MinorVersion;

  /** That of its ReplicaSet or StatefulSet, by which the scheduler spreads pods that have no constraints. */
  readonly ownerSelector?: LabelSelector;
  readonly charges: readonly QuotaCharge[];

  /** Why the API server refuses every new pod of the class. */
  readonly rejection?: Explanation;

  /** The class of the pod that replaces one of these, if it is another. */
  readonly template?: PodClass;
}

function evictionDelayOf(spec: PodSpec): number {
  const toleration = tolerationFor(spec, UNREACHABLE_NO_EXECUTE);
  // The API server gives every pod one, so only a dump that was cut down or written by hand lacks it.
  return toleration === undefined ? DEFAULT_TOLERATION_SECONDS : Math.max(0, toleration.tolerationSeconds ?? Infinity);
}

/** Pods that the scheduler cannot tell apart: those of one revision of a workload. */
export class PodClass implements Labelled {
  public readonly namespace: string;
  public readonly labels: Labels;
  public readonly spec: PodSpec;
  public readonly requests: PodRequests;
  public readonly hostPorts: readonly HostPort[];
  public readonly priority: number;

  /** The seconds for which its pods stay on an unreachable node that has the taint. */
  public readonly evictionDelay: number;
  public readonly ownerSelector?: LabelSelector;
  public readonly charges: readonly QuotaCharge[];
  public readonly rejection?: Explanation;

  /** The class of the pod that replaces one of these. A live pod can differ from what its owner would make now. */
  public readonly template: PodClass;

  /** The spread and affinity counters that count its pods. */
  public readonly counters: DomainCounts[] = [];

  /** The budgets that select its pods. */
  public readonly budgets: BudgetCount[] = [];

  constructor(props: PodClassProps) {
    this.namespace = props.namespace;
    this.labels = props.labels;
    this.spec = props.spec;
    this.requests = bookedRequestsOf(props.spec, props.version);
    this.hostPorts = hostPortsOf(props.spec);
    this.priority = props.spec.priority ?? 0;
    this.evictionDelay = evictionDelayOf(props.spec);
    this.ownerSelector = props.ownerSelector;
    this.charges = props.charges;
    this.rejection = props.rejection;
    this.template = props.template ?? this;
  }
}

export enum Phase {
  /** Its controller wants it, and the API server refuses it. */
  REFUSED,
  PENDING,

  /** Bound, and not ready. */
  STARTING,
  READY,
  TERMINATING,
  GONE,
}

/** What is wrong with a pod of the dump. It never becomes ready, and neither does its replacement. */
export type Fault = 'unready' | 'unstarted' | 'unscheduled';

export interface PodOwner {
  readonly workload: Workload;
  phaseChanged(pod: Pod, from: Phase): void;
}

/** What a pod is made from. */
export interface PodProps {
  readonly podClass: PodClass;
  readonly disks?: readonly Disk[];
  readonly ordinal?: number;

  /** The node for which a DaemonSet made it. */
  readonly onlyNode?: number;
  readonly fault?: Fault;
}

/** All of a pod that it takes to put it back. */
export interface SavedPod extends PodProps {
  readonly node: number;
  readonly phase: Phase;
}

const NO_DISKS: readonly Disk[] = [];

export class Pod implements SavedPod {
  public readonly podClass: PodClass;
  public readonly disks: readonly Disk[];
  public readonly ordinal: number;
  public readonly onlyNode?: number;
  public readonly fault?: Fault;
  public node = NO_NODE;
  public phase = Phase.PENDING;
  public budgets: readonly BudgetCount[];

  /** It was made during a drill, and so is younger than the pods of the starting state. */
  public young = false;

  /** The quotas of its namespace count it. */
  public charged = false;

  /** Its disks are attached to its node. */
  public attached = false;

  /** The scheduler does not notice when its victims have gone, and tries it again only after a time. */
  public overlooked = false;

  /** What it was in the starting state, if it was there. */
  public saved?: SavedPod = undefined;

  /** It is among its controller's `touched`. */
  public touched = false;

  constructor(
    { podClass, disks = NO_DISKS, ordinal = 0, onlyNode, fault }: PodProps,
    public readonly owner?: PodOwner,
  ) {
    this.podClass = podClass;
    this.disks = disks;
    this.ordinal = ordinal;
    this.onlyNode = onlyNode;
    this.fault = fault;
    this.budgets = podClass.budgets;
  }

  public get isActive(): boolean {
    return this.phase < Phase.TERMINATING;
  }

  public save(): SavedPod {
    const { podClass, disks, ordinal, onlyNode, fault, node, phase } = this;
    return { podClass, disks, ordinal, onlyNode, fault, node, phase };
  }
}
