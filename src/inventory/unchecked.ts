import { isUnknownKind, signOfPods } from '../kinds';
import { namesOfFields } from './admission/mutations';
import type { Priorities } from './admission/priorities';
import type { Catalog } from './catalog';
import type { MissingClaims } from './disks/missing-claims';
import { isDrained } from './drain-plan';
import type { DrainSettings } from './input';
import { schedulesAlike } from './live/scheduling-fields';
import type { NodeFacts } from './node-info';
import { upgraderOf } from './upgraders';
import { isJudged, type Workload } from './workload';
import { FARGATE_SCHEDULER } from '../kubernetes/providers';
import type { Unchecked } from '../kubernetes/unchecked';
import { cloudZoneOf } from '../kubernetes/zones';
import { counted, listed } from '../support/words';

/** The objects among the manifests for which an operator will make pods that the check knows nothing of. */
export function unknownOperands(catalog: Catalog): Unchecked[] {
  return catalog.subjects.flatMap(({ id, object, fromCluster }) => {
    const sign = !fromCluster && isUnknownKind(object) ? signOfPods(object) : undefined;
    if (sign === undefined) return [];
    const reason =
      `By its ${sign}, an operator will make pods for it, and the check does not know the kind. ` +
      'Once they run, cdk8s-ha audit judges them.';
    return [{ what: id, reason }];
  });
}

function unshownClaims(names: readonly string[]): string | undefined {
  if (names.length === 0) return undefined;
  return (
    `The input does not show whether claim ${listed(names)} exists, so it was taken to. ` +
    "Without it the pods stay Pending. Give a dump that has the cluster's PersistentVolumeClaims."
  );
}

/** The live pods do not settle what admission will give the next ones. */
function uncertainAdmission({ admitted }: Workload): string | undefined {
  if (!admitted?.uncertain.length) return undefined;
  return (
    `Something changes the ${namesOfFields(admitted.uncertain)} of its pods as they are made, and the live pods do ` +
    'not show what the next will get: they differ, or the template has changed there. The drills went by the template.'
  );
}

/** Where the input lists the cluster's classes, pods-refused tells of one that is not among them. */
function unshownClass({ spec: { priorityClassName: name }, live }: Workload, known: Priorities): string | undefined {
  if (!name || !known.mayLack(name)) return undefined;
  if (live.some(({ template }) => template.spec.priorityClassName === name)) return undefined;
  return (
    `The input does not show the PriorityClass ${name}. If the cluster lacks it, the API server refuses every pod. ` +
    'Add the class to the manifests or with TestCluster.withObjects, or check against a snapshot.'
  );
}

/** Where a template names the scheduler itself, not-simulated tells its author. */
function otherScheduler({ spec: { schedulerName }, set }: Workload): string | undefined {
  const isModelled = [undefined, 'default-scheduler', FARGATE_SCHEDULER].includes(schedulerName);
  if (isModelled || set.template.spec?.schedulerName === schedulerName) return undefined;
  return `Admission hands the pods to the scheduler ${schedulerName}, for which the default one stood in.`;
}

/** With `OnDelete`, a partition or a pause, old pods stay. A new template that changes no placement raises no doubt. */
function unrolledTemplate({ set, spec, live }: Workload): string | undefined {
  if (set.update !== undefined || set.controller === 'Job') return undefined;
  const old = live.filter(({ upToDate, template }) => !upToDate && !schedulesAlike({ labels: {}, spec }, template));
  if (old.length === 0) return undefined;
  return (
    `Its template differs from ${counted(old.length, 'live pod')} in requests or placement, and its controller does ` +
    'not replace them by itself. No drill showed that the new pods all find a node. A check with --fresh does.'
  );
}

export function uncheckedIn(workloads: readonly Workload[], claims: MissingClaims, classes: Priorities): Unchecked[] {
  const ask = (reasonFor: (workload: Workload) => string | undefined, among = workloads): Unchecked[] =>
    among.flatMap((workload) => {
      const reason = reasonFor(workload);
      return reason === undefined ? [] : { what: workload.subject.id, reason };
    });
  return [
    ...ask((each) => unshownClaims(claims.unshown(each))),
    ...ask(uncertainAdmission),
    ...ask((each) => unshownClass(each, classes)),
    ...ask(otherScheduler, workloads.filter(isJudged)),
    ...ask(unrolledTemplate),
  ];
}

/** What the drain drill does not do as the cluster's provider would. */
export function uncheckedDrains(nodes: readonly NodeFacts[], drain: DrainSettings): Unchecked[] {
  const ofAks = drain.surge ? nodes.filter((node) => isDrained(node, drain) && upgraderOf(node) === 'AKS') : [];
  const reason =
    'AKS promises no zone for a surge node, and the drill started each in the zone of the node that it replaces. ' +
    'A pod that its disk or a hard spread ties to a zone may wait longer. A node pool for each zone avoids that.';
  return new Set(ofAks.map(cloudZoneOf)).size > 1 ? [{ what: 'drain', reason }] : [];
}
