import type { KubeObject, PodSpec } from '../kubernetes/types';
import type { MinorVersion } from '../kubernetes/version';

/** A field or a value that so far works only with a feature gate. */
export interface GatedField {
  readonly field: string;
  readonly gate: string;

  /** The first release that has the gate. */
  readonly since: MinorVersion;

  /** What the drills leave out of it. */
  readonly leftOut: string;
}

const GANG = { gate: 'GenericWorkload', leftOut: 'that the pods of a gang start all together or not at all' };

/** Those that an object and its pods use. */
export function gatedFieldsOf({ apiVersion, kind, spec }: KubeObject, pod: PodSpec = {}): GatedField[] {
  const found: GatedField[] = [];
  const comparing = pod.tolerations?.find(({ operator }) => operator === 'Gt' || operator === 'Lt');
  if (comparing !== undefined) {
    found.push({
      field: `the toleration operator ${comparing.operator}`,
      gate: 'TaintTolerationComparisonOperators',
      since: 35,
      leftOut: 'whether the API server accepts its pods',
    });
  }
  if (pod.workloadRef !== undefined) found.push({ field: 'workloadRef on the pod', since: 35, ...GANG });
  if (pod.schedulingGroup !== undefined) found.push({ field: 'schedulingGroup', since: 36, ...GANG });
  if (apiVersion === 'apps/v1' && kind === 'StatefulSet' && spec?.updateStrategy?.type === 'Recreate') {
    found.push({
      field: 'updateStrategy.type: Recreate',
      gate: 'StatefulSetRecreateStrategy',
      since: 37,
      leftOut: 'its rollout, which stops every pod at once',
    });
  }
  return found;
}
