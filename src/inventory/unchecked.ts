import { isUnknownKind, signOfPods } from '../kinds';
import type { Catalog } from './catalog';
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
