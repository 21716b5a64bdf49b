// What a Placement tells the check about a workload, and what it can rule out without the check.
import { type FieldWrite, readField } from './edits';
import { readNodeAffinity } from './field-edits';
import type { PodSet } from '../../kinds';
import { MUST_SURVIVE_ANNOTATION } from '../../kubernetes/objectives';
import { SPOT_LABEL_ANNOTATION } from '../../kubernetes/own-keys';
import type { Labels, PodSpec } from '../../kubernetes/types';
import { QUORUM_ANNOTATION } from '../../kubernetes/well-known';
import { objectivesAnnotation } from '../../policy/annotations';
import { checkArithmetic, unlessInGroup } from '../../policy/arithmetic';
import { placementFields } from '../../policy/pod-fields';
import type { ResolvedPlacement } from '../../policy/resolve';
import { sharedDiskOf } from '../shared-disks';
import { Taken } from './taking';

const ANNOTATIONS = ['metadata', 'annotations'];

/** The edits of the object that runs the pods, with paths from its own root. */
export function annotationEdits(
  { workload, quorum }: Taken,
  placement: ResolvedPlacement,
  errors: string[],
): FieldWrite[] {
  const { owner, target } = workload;
  const { objectives, spotLabel } = placement;
  if (target.unscalable || (objectives.length === 0 && (quorum ?? spotLabel) === undefined)) return [];
  const theirs = readField<Labels>(owner.json, ANNOTATIONS, 'a map', errors);
  const values = {
    [MUST_SURVIVE_ANNOTATION]: objectivesAnnotation(objectives, theirs, errors),
    [QUORUM_ANNOTATION]: quorum?.toString(),
    [SPOT_LABEL_ANNOTATION]: spotLabel,
  };
  return Object.entries(values).flatMap(([key, value]) =>
    value === undefined ? [] : { path: [...ANNOTATIONS, key], value },
  );
}

/** The pod as others wrote it, without a node affinity that cannot be read. */
export function podOf({ template: { spec = {} } }: PodSet): PodSpec {
  const nodeAffinity = readNodeAffinity(spec, ['affinity', 'nodeAffinity'], []);
  return { ...spec, affinity: { ...spec.affinity, nodeAffinity } };
}

export function checkCount({ workload, fewest, quorum }: Taken, placement: ResolvedPlacement, errors: string[]): void {
  const { owner, pods, target } = workload;

  if (target.unscalable || (placement.objectives.length === 0 && !quorum)) return;
  // Where an operator's kind states no count, only the operator knows it.
  const replicas = fewest ?? (target.group === 'apps' ? 1 : undefined);
  const count = {
    replicas: typeof replicas === 'number' ? replicas : undefined,
    prop: 'its replicas',
    quorum,
    disks: pods.volumeClaims,
    sharedDisk: sharedDiskOf(owner.holder, owner.namespace, pods.template.spec ?? {}),
  };
  const theirs = podOf(pods);
  const pod = { ...theirs, ...placementFields(placement, theirs, undefined, []) };
  const labels = { ...owner.json.metadata?.labels, ...pods.template.metadata?.labels };
  checkArithmetic(placement, unlessInGroup(count, labels, pod), pod, errors);
}
