import { isUnknownKind, signOfPods } from '../kinds';
import { namesOfFields } from './admission/mutations';
import type { Catalog } from './catalog';
import type { Workload } from './workload';
import type { Unchecked } from '../kubernetes/unchecked';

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

/** The workloads of which the live pods do not settle what admission will give the next ones. */
export function uncertainAdmission(workloads: readonly Workload[]): Unchecked[] {
  return workloads.flatMap(({ subject, admitted }) => {
    if (!admitted?.uncertain.length) return [];
    const reason =
      `Something changes the ${namesOfFields(admitted.uncertain)} of its pods as they are made, and the live pods do ` +
      'not show what the next will get: they differ, or the template has changed there. The drills went by the template.';
    return [{ what: subject.id, reason }];
  });
}
