// Edits to pod anti-affinity.
import { type Edit, editOf, Size } from './edit';
import { podFieldEdit } from './pod-fields';
import type { Inventory } from '../../inventory';
import type { Workload } from '../../inventory/workload';
import { layoutOf } from '../../kinds';
import { valueAt } from '../../kinds/layout';
import { topologyName } from '../../kubernetes/phrases';
import { formatSelector } from '../../kubernetes/selectors';
import type { PodAffinity } from '../../kubernetes/types';
import { HOSTNAME_LABEL } from '../../kubernetes/well-known';

const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';
const FULL_WEIGHT = 100;

/** CloudNativePG writes a term of its own, and has a switch for it. */
function loosenOperatorsTerm({ subject }: Workload): Edit[] {
  const path = ['spec', 'affinity', 'podAntiAffinityType'];
  if (valueAt(subject.object, path) !== 'required') return [];
  const words = 'set affinity.podAntiAffinityType: preferred';
  return editOf(subject, { words, size: Size.CONCESSION, changes: [{ path, value: 'preferred' }] });
}

/** Makes each required term a preferred one. */
export function loosenAntiAffinity(workload: Workload, inventory: Inventory): Edit[] {
  const { object } = workload.subject;
  const terms = valueAt<PodAffinity>(object, layoutOf(object)?.podAntiAffinity)?.[REQUIRED] ?? [];
  const ofTerms = terms.flatMap((podAffinityTerm, index) =>
    podFieldEdit(workload, inventory, 'podAntiAffinity', {
      words: `make the required anti-affinity on ${topologyName(podAffinityTerm.topologyKey)} a preferred one, of weight ${FULL_WEIGHT}`,
      size: Size.CONCESSION,
      changes: [
        { path: terms.length === 1 ? [REQUIRED] : [REQUIRED, index] },
        { path: [PREFERRED, '-'], value: { weight: FULL_WEIGHT, podAffinityTerm } },
      ],
    }),
  );
  return [...ofTerms, ...loosenOperatorsTerm(workload)];
}

/** It works on nodes without a zone too, where soft constraints do not. */
export function preferOtherNodes(workload: Workload, inventory: Inventory): Edit[] {
  const podAffinityTerm = { topologyKey: HOSTNAME_LABEL, labelSelector: workload.set.selector };
  return podFieldEdit(workload, inventory, 'podAntiAffinity', {
    words: `add a preferred anti-affinity on ${HOSTNAME_LABEL} against ${formatSelector(workload.set.selector)}`,
    size: Size.PREFERENCE,
    changes: [{ path: [PREFERRED, '-'], value: { weight: FULL_WEIGHT, podAffinityTerm } }],
  });
}
