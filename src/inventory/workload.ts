import type { PodSet } from '../kinds';
import type { Mutation } from './admission/mutations';
import type { Autoscaler } from './autoscaler';
import type { Subject } from './catalog';
import type { Explanation } from './explanation';
import type { Labels, PodSpec } from '../kubernetes/types';
import type { Claim } from './disks/claim';
import type { Labelled } from '../kubernetes/label-index';
import type { Health } from './live/health';
import type { LivePod } from './live/live-pod';
import { SPARE_CAPACITY_LABEL } from '../kubernetes/objectives';
import { objectId } from '../kubernetes/objects';
import type { PodWaits } from '../kubernetes/pod-waits';
import { labelValue } from '../kubernetes/selectors';

/** A set of pods to run. Its `labels` and `spec` are those of a pod that is made now, with its revision. */
export interface Workload extends Labelled {
  /** The object that makes the pods. For one that is `inferred`, a stand-in with the owner's kind and name. */
  readonly subject: Subject;

  /** The object whose template a Rollout takes. What that states of its pods holds for the Rollout, and not for the one that `lends`. */
  readonly lender?: Subject;
  readonly lends?: boolean;
  readonly set: PodSet;

  /** As the API server admits it, with injected containers and whatever else its live pods were given. */
  readonly spec: PodSpec;

  /** The count once the manifests are applied. For a DaemonSet, that of its nodes. */
  readonly replicas: number;
  readonly autoscaler?: Autoscaler;

  /** Set when an autoscaler may go above `replicas`. */
  readonly maxReplicas?: number;

  /** Why the API server would refuse every new pod, whatever else runs. */
  readonly rejection?: Rejection;

  /** The service mesh whose proxy it is taken to get, where no live pod shows what that requests. */
  readonly assumedMesh?: string;

  /** What admission changes in its pods, as the live pods show, and what they leave open. */
  readonly admitted?: { readonly learnt: readonly Mutation[]; readonly uncertain: readonly Mutation[] };

  /** Absent for a group, and for an operator's pods until one runs. */
  readonly waits?: PodWaits;

  /** Its pods in the cluster, with which the drills begin. */
  readonly live: readonly LivePod[];

  /** Absent where the drills do not begin from the cluster, and for a workload that is not in it. */
  readonly health?: Health;

  /** The manifests deploy, roll or scale it. Otherwise it stays as the cluster has it. */
  readonly applied: boolean;

  /** It is known from its pods alone, as the input lacks their owner. Each pod is replaced by its like. */
  readonly inferred: boolean;

  /** The claims that all its pods mount. */
  readonly sharedClaims: readonly Claim[];

  /** Claims of which it is not known whether they tie its pods to a zone. */
  readonly unknownClaims: readonly string[];

  /** For a DaemonSet, the names of the nodes that should run its pod. */
  readonly daemonNodes?: ReadonlySet<string>;

  /** Set on a DaemonSet or a mirror pod that a node gets when a pool adds it. */
  readonly onPoolNodes?: boolean;

  /** The claims of one member of a StatefulSet, or of its like, apart from the shared ones. */
  memberClaims(ordinal: number): readonly Claim[];
}

/**
 * Workloads that are one service split over zones, and are judged as one. It has no pods of its own: its counts are the
 * sums of theirs, and its subject and template those of the first.
 */
export interface Group extends Workload {
  readonly members: readonly Workload[];
}

export function isGroup(unit: object): unit is Group {
  return 'members' in unit;
}

export interface Rejection extends Explanation {
  /** `validation` is a mistake in the spec itself. The others are admission plugins. */
  readonly by: 'validation' | 'pod-security' | 'priority-class' | 'limit-range' | 'quota';
}

export function isDaemon({ set }: Workload): boolean {
  return set.controller === 'DaemonSet';
}

/** A pod that no controller owns. Nothing replaces it. */
export function isBarePod({ subject }: Workload): boolean {
  return subject.object.kind === 'Pod';
}

/** Static pods, which the kubelet runs from files, and which their Node owns. */
export function isMirror({ subject, inferred }: Workload): boolean {
  return inferred && subject.object.kind === 'Node';
}

/** Whether it has replicas to keep up. Jobs end, DaemonSets are everywhere anyway, and zero replicas are meant. */
export function hasReplicas({ set, replicas }: Workload): boolean {
  return set.controller !== 'Job' && set.controller !== 'DaemonSet' && replicas > 0;
}

/** The report is about it. */
export function isReported(workload: Workload): boolean {
  return workload.subject.reported && !isMirror(workload);
}

/** The rules judge its replicas. */
export function isJudged(workload: Workload): boolean {
  return isReported(workload) && hasReplicas(workload);
}

/** The report has a row for it. */
export function hasRow(workload: Workload): boolean {
  return isReported(workload) && (hasReplicas(workload) || isDaemon(workload));
}

/** It has no pod now, and its autoscaler starts some when load comes. */
export function isIdle({ replicas, autoscaler }: Workload): boolean {
  return replicas === 0 && autoscaler?.min === 0 && autoscaler.max > 0;
}

/** Whether the drills have pods of it. Of a Job they have only those that run in the cluster. */
export function hasPods(workload: Workload): boolean {
  return workload.live.length > 0 || isDaemon(workload) || hasReplicas(workload) || isIdle(workload);
}

/** The workloads of a group, or else the workload itself. */
export function membersOf(workload: Workload): readonly Workload[] {
  return isGroup(workload) ? workload.members : [workload];
}

/** What reports call it. An operator's object may make several workloads, each with a name of its own. */
export function rowIdOf({ subject, namespace, set }: Workload): string {
  return objectId(subject.object.kind, namespace, set.name);
}

/** The labels of its new pods, and of each sort of live pod that the manifests do not replace. */
function lastingLabelsOf({ labels, live, applied }: Workload): Labels[] {
  const staying = live.filter(({ upToDate }) => upToDate || !applied).map(({ template }) => template.labels);
  return [...new Set([labels, ...staying])];
}

export type Role = 'primary' | 'replica';

/** Labels that some pods of a workload have. */
export interface PodLabels extends Labelled {
  readonly workload: Workload;
  readonly role?: Role;
}

/** Its lasting labels, and those of each role that its pods have. */
export function podLabelsOf(workload: Workload): PodLabels[] {
  const { namespace, labels, set } = workload;
  const roles = Object.entries(set.roles ?? {}) as [Role, Labels][];
  return [
    ...lastingLabelsOf(workload).map((each) => ({ namespace, labels: each, workload })),
    ...roles.map(([role, own]) => ({ namespace, labels: { ...labels, ...own }, workload, role })),
  ];
}

/** A label of the object, or else of its pods. */
export function ownOrPodLabel({ subject, labels }: Workload, key: string): string | undefined {
  return labelValue(subject.object.metadata?.labels, key) ?? labelValue(labels, key);
}

/** Its pods only hold room for others, and are meant to give way. */
export function isPlaceholder(workload: Workload): boolean {
  return ownOrPodLabel(workload, SPARE_CAPACITY_LABEL) === 'true';
}
