import type { DomainCounts } from './topology';
import type { Workload } from '../../inventory/workload';
import type { Labelled } from '../../kubernetes/label-index';
import { bookedRequestsOf, type PodRequests } from '../../kubernetes/pod-requests';
import { type HostPort, hostPortsOf } from '../../kubernetes/host-ports';
import type { Labels, LabelSelector, PodSpec } from '../../kubernetes/types';
import type { MinorVersion } from '../../kubernetes/version';

export const NO_NODE = -1;

export interface PodFacts extends Labelled {
  readonly spec: PodSpec;
}

/** Pods that the scheduler cannot tell apart: one revision of a workload, or one existing pod. */
export class PodClass implements PodFacts {
  public readonly namespace: string;
  public readonly labels: Labels;
  public readonly spec: PodSpec;
  public readonly requests: PodRequests;
  public readonly hostPorts: readonly HostPort[];

  /** Those that count its pods. */
  public readonly counters: DomainCounts[] = [];

  /** `ownerSelector` is that of its ReplicaSet or StatefulSet, by which the scheduler spreads pods that have no constraints. */
  constructor(
    { namespace, labels, spec }: PodFacts,
    version: MinorVersion | undefined,
    public readonly ownerSelector?: LabelSelector,
  ) {
    this.namespace = namespace;
    this.labels = labels;
    this.spec = spec;
    this.requests = bookedRequestsOf(spec, version);
    this.hostPorts = hostPortsOf(spec);
  }
}

export enum Phase {
  PENDING,

  /** Bound, and not ready yet. */
  STARTING,
  READY,
  TERMINATING,
  GONE,
}

/** A zonal volume. It has no zone until the first pod that uses it is bound. */
export interface Volume {
  zone?: string;
}

export interface PodOwner {
  readonly workload: Workload;
  phaseChanged(pod: Pod, from: Phase): void;
}

export class Pod {
  public node = NO_NODE;
  public phase = Phase.PENDING;

  constructor(
    public readonly podClass: PodClass,
    public readonly owner?: PodOwner,
    public readonly volumes: readonly Volume[] = [],
    public readonly ordinal = 0,
  ) {}
}
