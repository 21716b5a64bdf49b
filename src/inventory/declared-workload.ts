// A workload whose object is in the input, and what applying the manifests does to its live pods.
import type { PodSet } from '../kinds';
import { valueAt } from '../kinds/layout';
import { hasLabels } from '../kubernetes/selectors';
import type { Condition, Labels, PodSpec } from '../kubernetes/types';
import type { Injections } from './admission/injection';
import type { Lesson } from './admission/learning';
import { mutate } from './admission/mutations';
import { daemonNodesOf, withDaemonTolerations } from './daemon-nodes';
import { claimsOfWorkload } from './disks/workload-claims';
import { claimNamesOf, type DumpedPod, podsWanted, type SetWithPods, waitsOfPod } from './live/dumped-pods';
import { type Health, healthOf } from './live/health';
import { labelsInCommon } from './live/inferred-workloads';
import { isActive, type LivePod, type PodTemplate } from './live/live-pod';
import type { Revisions } from './live/revisions';
import { schedulesAlike } from './live/scheduling-fields';
import { isStillRefused } from './live/waiting-pods';
import type { Rejection, Workload } from './workload';
import type { WorkloadContext } from './workload-context';
import { type PodWaits, podWaitsOf } from '../kubernetes/pod-waits';

interface Declaration extends SetWithPods, Pick<Workload, 'autoscaler' | 'lender' | 'lends'> {
  readonly lesson: Lesson;

  /** The dump may not have all its pods, or has some on nodes that it lacks. */
  readonly mayLackPods: boolean;
}

interface Context extends WorkloadContext {
  readonly revisions: Revisions;
  readonly injections: Injections;
}

function replicasOf(declaration: Declaration, now: number | undefined, peak: boolean): number {
  const { subject, set, autoscaler, lends } = declaration;
  // Another object's pods take the place of its own.
  if (lends) return 0;
  // An apply without a count leaves the cluster's, unless an earlier one had set that.
  const count = set.replicas ?? (subject.applying?.dropsCount === 'always' ? 1 : undefined);
  if (autoscaler === undefined) return count ?? now ?? 1;
  if (peak) return autoscaler.max;
  // A HorizontalPodAutoscaler leaves alone what someone has scaled to zero.
  if (now === 0 && !count && autoscaler.subject.object.kind === 'HorizontalPodAutoscaler') return 0;
  return Math.min(Math.max(now ?? 0, autoscaler.min), autoscaler.max);
}

/** A StatefulSet's pods have their ordinals in their names. An operator numbers its pods as it likes. */
function ordinalsOf({ subject, set, pods }: Declaration): Map<DumpedPod, number> {
  const suffixOf = ({ name }: DumpedPod): number => Number(/-(\d+)$/.exec(name)?.[1] ?? NaN);
  const start = set.firstOrdinal ?? 0;
  if (subject.object.kind === 'StatefulSet' && pods.every((pod) => suffixOf(pod) >= start)) {
    return new Map(pods.map((pod) => [pod, suffixOf(pod) - start]));
  }
  const sorted = [...pods].sort((a, b) => suffixOf(a) - suffixOf(b) || 0);
  return new Map(sorted.map((pod, ordinal) => [pod, ordinal]));
}

/** Whether the manifests change the pod template, as far as scheduling goes. */
function changesTemplate(
  { subject, set }: Declaration,
  liveSet: PodSet | undefined,
  newestPods: readonly PodTemplate[],
  admit: (set: PodSet) => PodTemplate,
): boolean {
  if (subject.fromCluster) return false;
  if (liveSet === undefined) return !newestPods.some((pod) => schedulesAlike(admit(set), pod));
  const [wanted, before] = [admit(set), admit(liveSet)];
  const claimsOf = ({ spec }: PodTemplate): string => claimNamesOf(spec).sort().join();
  return (
    !schedulesAlike(wanted, before) || !hasLabels(wanted.labels, before.labels) || claimsOf(wanted) !== claimsOf(before)
  );
}

function healthInDump(declaration: Declaration, newest: string, { revisions, nodes }: Context): Health | undefined {
  const { subject, set, pods, lends, mayLackPods } = declaration;
  const dumped = revisions.dumpedSetOf(declaration);
  if ((dumped === undefined && pods.length === 0) || lends || set.controller === 'Job') return undefined;
  const isDaemon = set.controller === 'DaemonSet';
  const wanted = dumped === undefined || isDaemon ? undefined : (dumped.replicas ?? 1);
  const seen = isDaemon ? undefined : podsWanted(pods, set.controller);
  const isRolling =
    pods.some((pod) => pod.state !== 'lingering' && revisions.of(declaration, pod.template) !== newest) ||
    (valueAt(subject.live, ['status', 'currentRevision']) ?? newest) !== newest;
  const conditions = valueAt<Condition[]>(subject.live, ['status', 'conditions']);
  const stalled = conditions?.some(({ type, status }) => type === 'Progressing' && status === 'False');
  const replicas = wanted === undefined || seen === undefined ? seen : Math.min(wanted, mayLackPods ? seen : wanted);
  const update = isRolling && !stalled ? (dumped ?? set).update : undefined;
  return { ...healthOf(pods, nodes, set.controller, replicas, update), stalled };
}

/** The labels that pods have and their template lacks, which the pods of the next template will get too. */
function labelsAddedTo(dumped: PodSet | undefined, ofPods: Labels): Labels {
  if (dumped?.update === undefined) return {};
  const written = dumped.template.metadata?.labels ?? {};
  return Object.fromEntries(Object.entries(ofPods).filter(([key]) => !(key in written)));
}

/** Of the pods that an operator completes, only a live one tells. */
function waitsOf({ subject, lender: source = subject, set, pods }: Declaration): PodWaits | undefined {
  if (set.completedByOperator) return pods.length > 0 ? waitsOfPod(pods[0]) : undefined;
  return (source.fromCluster ? source.object.waits : undefined) ?? podWaitsOf(set.template.spec);
}

export function declaredWorkload(declaration: Declaration, context: Context): Workload {
  const { subject, lender, lends, set, autoscaler, lesson } = declaration;
  const { input, admission, revisions, injections } = context;
  const { namespace } = subject;
  const isDaemonSet = set.controller === 'DaemonSet';
  const isFresh = input.start !== 'live' && (input.audit === true || !subject.fromCluster);
  const pods = isFresh ? [] : declaration.pods;
  // The set as the cluster has it before the manifests are applied.
  const liveSet = subject.fromCluster ? set : revisions.dumpedSetOf(declaration);
  const admittedPods = admission.ofLivePods(declaration.pods, isDaemonSet);

  const injected = injections.into(declaration, liveSet);
  const mutated = ({ template }: PodSet): PodSpec => mutate(template.spec ?? {}, lesson.mutations).spec;
  const admit = (each: PodSet): PodTemplate => {
    const written = injected.addTo(mutated(each));
    const spec = admission.withDefaults(
      isDaemonSet ? withDaemonTolerations(written) : admission.asScheduled(written),
      namespace,
    );
    return { labels: each.template.metadata?.labels ?? {}, spec };
  };
  // Pod Security judges what the mutations leave. An injector is taken to know the level.
  const rejectionOf = (each: PodSet, pod: PodTemplate): Rejection | undefined =>
    admission.rejectionOf({ ...each, template: { ...each.template, spec: mutated(each) } }, pod, namespace);
  const template = admit(set);
  const newest = revisions.newest(declaration, pods, (pod) =>
    schedulesAlike(admit(liveSet ?? set), admittedPods.get(pod)!),
  );
  const isNewest = (pod: PodTemplate): boolean => revisions.of(declaration, pod) === newest;
  const newestPods = pods.length === 0 ? [] : [...admittedPods.values()].filter(isNewest);
  const restarted = input.restart?.includes(subject.id) ?? false;
  // A paused Deployment holds a change back: its pods still come from the ReplicaSet of the template before it.
  const heldBack =
    liveSet?.controller === 'Deployment' &&
    liveSet.update === undefined &&
    !newestPods.some((pod) => schedulesAlike(admit(liveSet), pod));
  const rolls = pods.length > 0 && (restarted || heldBack || changesTemplate(declaration, liveSet, newestPods, admit));
  const isPaused = rolls && set.controller === 'Deployment' && set.update === undefined;

  const ordinals = set.controller === 'StatefulSet' ? ordinalsOf(declaration) : undefined;
  const activePods = pods.filter(isActive).length;
  const countNow = isFresh ? undefined : (liveSet?.replicas ?? (activePods || undefined));
  const wanted = replicasOf(declaration, countNow, input.peak ?? false);
  const claims = claimsOfWorkload(declaration, ordinals, Math.max(wanted, autoscaler?.max ?? 0), context.claims);
  const olderRejections = new Map<PodTemplate, Rejection | undefined>();
  for (const pod of new Set(pods.map((each) => each.template))) {
    if (!rolls && isNewest(pod)) continue;
    const current = liveSet ?? set;
    const older = { ...current, template: revisions.templateOf(declaration, pod) ?? current.template };
    olderRejections.set(pod, rejectionOf(older, admit(older)));
  }
  const live = pods.map((pod): LivePod => ({
    template: admittedPods.get(pod.template)!,
    state: pod.state,
    nodeName: pod.nodeName,
    claims: claims.ofPod(pod),
    refused: isStillRefused(pod, context),
    ordinal: ordinals?.get(pod) ?? 0,
    upToDate: !rolls && isNewest(pod.template),
    rejection: olderRejections.get(pod.template),
  }));

  // No real label has a value like the stand-in, so no other workload's pods share the revision.
  const revision = pods.length > 0 && !rolls && newest ? newest : `${subject.id}/${set.name}`;
  // Where there are roles, the pods differ in those labels, unless there is only one.
  const commonLabels = set.roles ? {} : labelsInCommon(newestPods);
  const addedLabels = rolls ? labelsAddedTo(revisions.dumpedSetOf(declaration), commonLabels) : commonLabels;
  const labels = { ...addedLabels, ...template.labels, ...(set.revisionLabel && { [set.revisionLabel]: revision }) };
  const daemonNodes = isDaemonSet ? daemonNodesOf(template.spec, live, context, true) : undefined;
  const replicas = daemonNodes?.size ?? wanted;
  const isNew = pods.length === 0 && (isFresh || !subject.fromCluster);
  return {
    subject,
    lender,
    lends,
    namespace,
    set,
    spec: template.spec,
    labels,
    replicas,
    autoscaler,
    maxReplicas: autoscaler && autoscaler.max > replicas ? autoscaler.max : undefined,
    rejection: isPaused
      ? [...olderRejections.values()].find(Boolean)
      : rejectionOf(set, { labels, spec: template.spec }),
    admitted: {
      learnt: lesson.mutations,
      uncertain: [...lesson.disputed, ...mutate(set.template.spec ?? {}, lesson.mutations).contested],
    },
    assumedMesh: injected.assumedMesh,
    waits: waitsOf(declaration),
    live,
    health: isFresh ? undefined : healthInDump(declaration, newest, context),
    applied: isNew || rolls || (!isDaemonSet && countNow !== undefined && replicas !== countNow),
    inferred: false,
    sharedClaims: claims.shared,
    unknownClaims: claims.unknown,
    daemonNodes,
    memberClaims: claims.ofMember,
  };
}
