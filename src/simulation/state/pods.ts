import type { DomainCounts } from './topology';
import type { Workload } from '../../inventory/workload';
import type { Labelled } from '../../kubernetes/label-index';
import { bookedRequestsOf, type PodRequests, isSidecar } from '../../kubernetes/pod-requests';
import { labelValue } from '../../kubernetes/selectors';
import type { LabelSelector, Labels, PodSpec } from '../../kubernetes/types';
import type { MinorVersion } from '../../kubernetes/version';

export const NO_NODE = -1;

export interface HostPort {
  readonly port: number;
  readonly protocol: string;

  /** Undefined for all of the node's addresses. */
  readonly address?: string;
}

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

/** A selector narrowed to pods that share (`In`) or do not share (`NotIn`) these labels' values with a pod. */
export function withLabelKeys(
  selector: LabelSelector | undefined,
  keys: readonly string[] | undefined,
  labels: Labels,
  operator: 'In' | 'NotIn' = 'In',
): LabelSelector | undefined {
  if (selector === undefined || !keys?.length) return selector;
  const added = keys
    .filter((key) => labelValue(labels, key) !== undefined)
    .map((key) => ({ key, operator, values: [labels[key]] }));
  return { ...selector, matchExpressions: [...(selector.matchExpressions ?? []), ...added] };
}

function hostPortsOf({ containers = [], initContainers = [], hostNetwork }: PodSpec): HostPort[] {
  const found: HostPort[] = [];
  for (const { ports = [] } of initContainers.filter(isSidecar).concat(containers)) {
    for (const { hostPort, containerPort, protocol, hostIP } of ports) {
      const port = hostPort || (hostNetwork ? containerPort : undefined);
      if (port) {
        found.push({
          port,
          protocol: protocol || 'TCP',
          address: !hostIP || hostIP === '0.0.0.0' ? undefined : hostIP,
        });
      }
    }
  }
  return found;
}
