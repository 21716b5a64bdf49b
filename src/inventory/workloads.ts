import { type PodSet, podSetsOf, workloadKindOf } from '../kinds';
import { Injections } from './admission/injection';
import { Learning } from './admission/learning';
import type { Autoscaler } from './autoscaler';
import type { Subject } from './catalog';
import { declaredWorkload } from './declared-workload';
import { noteOnDroppedPods } from './live/dropped-pods';
import { describePods, hasFinished } from './live/dumped-pods';
import { inferredWorkload } from './live/inferred-workloads';
import { type DeclaredSet, resolveOwners } from './live/owners';
import { Revisions } from './live/revisions';
import type { Workload } from './workload';
import type { WorkloadContext } from './workload-context';
import type { Pod } from '../kubernetes/types';

/** Every set of pods: those of the manifests in input order, then the cluster's. */
export function workloadsOf(
  context: WorkloadContext,
  autoscalers: readonly Autoscaler[],
): { workloads: Workload[]; notes: string[] } {
  const { input, catalog, nodes, patch } = context;
  const setsBySubject = new Map<Subject, readonly PodSet[]>();
  for (const subject of catalog.everySubject) {
    // What the cluster holds has been through its API server, so every field that is left works.
    const version = subject.fromCluster ? undefined : context.version;
    const sets = podSetsOf(subject.object, catalog.siblingsIn(subject.namespace), { version, patch, peak: input.peak });
    if (sets !== undefined) setsBySubject.set(subject, sets);
  }
  const { sets, podsOf, orphans } = resolveOwners(catalog, setsBySubject, input);
  const found = sets.map((declared) => ({
    ...declared,
    pods: describePods(podsOf.get(declared.set)!, nodes, declared.set.controller === 'DaemonSet'),
  }));

  const autoscalerOf = new Map(autoscalers.map((each) => [each.target, each]));
  const lenderOf = ({ subject, set: { supersedes } }: DeclaredSet): Subject | undefined =>
    supersedes && catalog.find(supersedes.kind, subject.namespace, supersedes.name);
  const lenders = new Set(sets.map(lenderOf));
  const revisions = new Revisions(catalog);
  const learning = new Learning(found, catalog, revisions, context.admission.priorities);
  const shared = { ...context, revisions, injections: new Injections(found, catalog) };
  const isHomeless = (pod: Pod): boolean =>
    Boolean(pod.spec?.nodeName) && !nodes.has(pod.spec!.nodeName!) && !hasFinished(pod);
  const lacksPods = input.pods.length === 0 || input.mayLack?.has('workloads') === true;
  const workloads: Workload[] = [];
  const notes: string[] = [];
  for (const each of found) {
    const { subject, pods } = each;
    const autoscaler = workloadKindOf(subject.object)?.scalesShards ? undefined : autoscalerOf.get(subject);
    const mayLackPods = lacksPods || podsOf.get(each.set)!.some(isHomeless);
    const lending = { lender: lenderOf(each), lends: lenders.has(subject) };
    const lesson = learning.about(each);
    const workload = declaredWorkload({ ...each, ...lending, autoscaler, mayLackPods, lesson }, shared);
    workloads.push(workload);
    if (workload.live.length === 0) notes.push(...noteOnDroppedPods(workload, pods, context));
  }
  orphans.forEach((group, index) => {
    const workload = inferredWorkload(group, catalog.everySubject.length + index, context);
    if (workload !== undefined) workloads.push(workload);
  });
  return { workloads, notes };
}
