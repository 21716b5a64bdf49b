import { isDeepStrictEqual } from 'node:util';
import type { ApiObject } from 'cdk8s';
import type { PodAffinity } from '../../kubernetes/types';

/** cdk8s-plus adds the terms of `spread: true` again at each serialization. Only a private field tells which workloads have it. */
export function changesWhenRead(object: ApiObject): boolean {
  return Reflect.get(object.node.scope!, 'spread') === true;
}

/** Takes those repeats out, so that the output does not depend on how often the workload was read. */
export function withoutRepeats(antiAffinity: PodAffinity): PodAffinity {
  const terms = antiAffinity.requiredDuringSchedulingIgnoredDuringExecution ?? [];
  const distinct = terms.filter((term, index) => terms.findIndex((other) => isDeepStrictEqual(other, term)) === index);
  return { ...antiAffinity, requiredDuringSchedulingIgnoredDuringExecution: distinct };
}
