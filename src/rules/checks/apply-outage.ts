import { serviceGoesDark } from './service-goes-dark';
import type { Subject } from '../../inventory/catalog';
import type { Service } from '../../inventory/services';
import { hasReplicas, isDaemon, type Workload } from '../../inventory/workload';
import { isUnknownKind, layoutOf, podSetsOf } from '../../kinds';
import { valueAt } from '../../kinds/layout';
import { namespaceOf } from '../../kubernetes/objects';
import { formatSelector, hasLabels } from '../../kubernetes/selectors';
import { differences } from '../../kubernetes/stored';
import { SYNC_WAVE_ANNOTATION } from '../../kubernetes/well-known';
import { groupBy } from '../../support/collections';
import { listed } from '../../support/words';
import { type Before, inBase } from '../before';
import { Severity } from '../finding';
import { type Advice, type Problem, problemsOf, type Rule, type RuleContext } from '../rule';
import { earlierService, servedBefore, withoutRunTimeLabels } from '../served';
import { type Update, updatesIn } from '../updates';

function droppedCount({ subject, autoscaler }: Workload, before: Before): Advice | undefined {
  const dropsCount = subject.applying?.dropsCount;
  // Without an autoscaler the count stays at 1, and the drills tell what comes of that.
  if (dropsCount === undefined || (dropsCount === 'always' && autoscaler === undefined)) return undefined;
  const path = layoutOf(subject.object)!.replicas!;
  const now = valueAt<number>(subject.live ?? inBase(before, subject), path) ?? 1;
  if (now <= 1) return undefined;

  const field = path.join('.');
  const falls = `${now} pods fall to 1${autoscaler ? ` until autoscaler ${autoscaler.subject.name} acts` : ''}`;
  // The manual's other way, to wait for the autoscaler, fails where each apply forces conflicts, as Argo CD's does.
  // `stepsToRemove` in replicas-fight-autoscaler.ts names the pages.
  const remedy =
    `Keep ${field} until the deployer is no longer its only manager. With a client-side apply, remove it with kubectl apply ` +
    'edit-last-applied; with a server-side one, apply the present count alone under another --field-manager.';
  if (dropsCount === 'always') return { message: `The manifest drops ${field}, so its ${falls}.`, remedy };
  return {
    severity: Severity.WARNING,
    message:
      `The manifest drops ${field}. With a client-side apply its ${falls}. ` +
      'A server-side apply leaves a count that another has set, and the input does not show which is used.',
    remedy,
  };
}

function madeAgain({ versions, refused, remadeBy }: Update): Advice | undefined {
  const { wanted, base } = versions;
  if (remadeBy === undefined || (base !== undefined && differences(base, wanted).length === 0)) return undefined;
  const cause = refused.length > 0 ? `, since ${listed(refused)} cannot change` : ' whenever it is applied';
  return {
    // Only a base shows for certain that there is something to apply.
    ...(base === undefined && refused.length === 0 && { severity: Severity.WARNING }),
    message: `${remadeBy} deletes it and makes it again${cause}, so all its pods stop before a new one is ready.`,
    remedy:
      refused.length > 0
        ? `Make a ${wanted.kind} of another name beside it, and remove this one in a later change.`
        : `Remove the annotation that tells ${remadeBy} to replace it, so that its pods are rolled.`,
  };
}

/** Argo CD waits until one wave is healthy before it applies the next. */
function comesAfter({ subject }: Service, backends: readonly Workload[]): boolean {
  const waveOf = ({ object }: Subject): number => Number(object.metadata?.annotations?.[SYNC_WAVE_ANNOTATION] ?? 0);
  const deployers = subject.applying?.deployers ?? [];
  const mayBeArgo = deployers.length === 0 || deployers.includes('Argo CD');
  return mayBeArgo && backends.some((each) => waveOf(each.subject) < waveOf(subject));
}

/** The dump may be older than the base, whose pods then run by now. */
function isInBase({ subject }: Workload, { selector }: Service, before: Before): boolean {
  const earlier = inBase(before, subject);
  const sets = (earlier && podSetsOf(earlier, before.catalog.siblingsIn(subject.namespace))) ?? [];
  return sets.some(({ template, replicas }) => replicas !== 0 && hasLabels(template.metadata?.labels ?? {}, selector));
}

function servicesWithoutPods(context: RuleContext, before: Before): Problem[] {
  const { services, catalog } = context;
  const isMoving = (workload: Workload): boolean => !workload.subject.fromCluster && workload.applied;
  const awaiting = services.all.filter((service) => {
    const backends = services.backendsOf(service);
    const isDeployed = (each: Workload): boolean => isMoving(each) && !isInBase(each, service, before);
    return backends.length > 0 && backends.every(isDeployed) && !comesAfter(service, backends);
  });
  if (awaiting.length === 0) return [];
  const servedBy = servedBefore(before, context);
  return problemsOf(awaiting, (service) => {
    const earlier = earlierService(service, before);
    const now = earlier && servedBy(earlier);
    if (now === undefined || now.pods.length === 0) return undefined;
    const next = listed(services.backendsOf(service).map(({ subject }) => subject.id));
    const { pods, makers } = servedBy({ ...service, selector: withoutRunTimeLabels(service, now, context) });
    if (pods.length === 0) {
      return {
        message:
          `It has ${now.words}, and none with the labels ${formatSelector({ matchLabels: service.selector })}, ` +
          `so it has no endpoints until a new pod of ${next} is ready.`,
        remedy: "Give the pods those labels in one change, and change the Service's selector in the next.",
      };
    }
    const removed = makers.map(({ id }) => id);
    if (removed.length === 0 || removed.some((id) => catalog.findById(id) !== undefined)) return undefined;
    return {
      severity: Severity.WARNING,
      message: `Unless the deployer waits before it prunes, the pods of ${listed(removed)} stop before one of ${next} is ready.`,
      remedy: `Add ${next} in one change, and remove ${listed(removed)} in the next.`,
    };
  });
}

/** A Namespace takes all that is in it, and nothing can be made there afterwards. */
function inPrunedNamespaces({ catalog }: RuleContext, before: Before): Problem[] {
  const isRemoved = ({ id }: Subject): boolean => catalog.findById(id) === undefined;
  const pruned = before.catalog.all('', 'Namespace').filter(isRemoved);
  if (pruned.length === 0) return [];
  const isWorkload = ({ object }: Subject): boolean => layoutOf(object) !== undefined;
  const isOthersWorkload = (subject: Subject): boolean => {
    const { fromCluster, object } = subject;
    const runs = object.kind !== 'Job' && object.spec?.replicas !== 0 && !object.metadata?.ownerReferences?.length;
    return fromCluster && runs && isWorkload(subject) && isRemoved(subject);
  };
  const byNamespace = groupBy(
    [...catalog.subjects, ...before.catalog.everySubject.filter(isOthersWorkload)],
    (subject) => namespaceOf(subject.object, subject.namespace),
  );
  // A chart's release or an operator's object may stand for the workloads that go.
  const removesMakers = before.catalog.subjects.some((each) => isUnknownKind(each.object) && isRemoved(each));
  return pruned.flatMap(({ name }) => {
    const all = (byNamespace.get(name) ?? []).filter((each) => isWorkload(each) || each.object.apiVersion === 'v1');
    return (all.some(isWorkload) ? all.filter(isWorkload) : all).map((subject) => ({
      subject,
      ...(subject.fromCluster && removesMakers && { severity: Severity.WARNING }),
      message: `The change removes Namespace ${name}, which takes this ${subject.object.kind} with it.`,
      remedy: `Keep the Namespace among the manifests. To hand it over, first mark it so that it is not pruned.`,
    }));
  });
}

export const applyOutage: Rule = {
  id: 'apply-outage',
  severity: Severity.ERROR,
  impact: 'outage',
  takesDown: true,
  summary: 'The apply itself takes pods out of service.',
  yieldsTo: [serviceGoesDark],
  check(context) {
    const { before, workloads } = context;
    if (before === undefined) return [];
    const running = workloads.filter((each) => !each.subject.fromCluster && (hasReplicas(each) || isDaemon(each)));
    const subjects = new Set(running.map(({ subject }) => subject));
    return [
      ...inPrunedNamespaces(context, before),
      ...problemsOf(updatesIn(context), (update) => (subjects.has(update.subject) ? madeAgain(update) : undefined)),
      ...problemsOf(running, (workload) => droppedCount(workload, before)),
      ...servicesWithoutPods(context, before),
    ];
  },
};
