// Edits to the number of pods. None of them lowers it.
import { type Edit, editOf, Size } from './edit';
import type { Autoscaler } from '../../inventory/autoscaler';
import type { Workload } from '../../inventory/workload';
import { layoutOf } from '../../kinds';

const ONE_POD_AT_A_TIME = [{ type: 'Pods', value: 1, periodSeconds: 15 }];

const AUTOSCALER_FIELDS: Readonly<Record<string, { minimum: string; behavior: readonly string[] } | undefined>> = {
  HorizontalPodAutoscaler: { minimum: 'minReplicas', behavior: ['behavior'] },
  ScaledObject: { minimum: 'minReplicaCount', behavior: ['advanced', 'horizontalPodAutoscalerConfig', 'behavior'] },
};

function raiseMinimum({ subject, min, max }: Autoscaler, count: number): Edit[] {
  const field = AUTOSCALER_FIELDS[subject.object.kind]?.minimum;
  if (field === undefined || count <= min || count > max) return [];
  return editOf(subject, {
    words: `set ${field}: ${count} on autoscaler ${subject.name}`,
    size: Size.CONCESSION,
    changes: [{ path: ['spec', field], value: count }],
    settings: { minReplicas: count },
  });
}

/** Whether a second pod may run beside a single one is known only where an autoscaler or an operator allows for it. */
function mayNotRunTwice({ replicas, autoscaler, set }: Workload): boolean {
  return replicas < 2 && autoscaler === undefined && set.roles === undefined;
}

/** For pods that an objective asks for, so also beside a single one. */
export function addReplicas(workload: Workload, count: number): Edit[] {
  const { subject, replicas, autoscaler } = workload;
  if (autoscaler !== undefined) return raiseMinimum(autoscaler, count);
  const path = layoutOf(subject.object)?.replicas;
  if (path === undefined || count <= replicas) return [];
  return editOf(subject, {
    words: `set ${path.at(-1)}: ${count}`,
    size: Size.CONCESSION,
    caution: mayNotRunTwice(workload) ? 'See first that its program can run as several pods.' : undefined,
    changes: [{ path, value: count }],
    settings: { replicas: count },
  });
}

export function raiseReplicas(workload: Workload, count: number): Edit[] {
  return mayNotRunTwice(workload) ? [] : addReplicas(workload, count);
}

export function scaleInByOne({ subject }: Autoscaler): Edit[] {
  const behavior = AUTOSCALER_FIELDS[subject.object.kind]?.behavior;
  if (behavior === undefined || /^autoscaling\/(v1|v2beta1)$/.test(subject.object.apiVersion)) return [];
  return editOf(subject, {
    words: `let autoscaler ${subject.name} remove one pod every 15 seconds, in behavior.scaleDown.policies`,
    size: Size.SETTING,
    changes: [{ path: ['spec', ...behavior, 'scaleDown', 'policies'], value: ONE_POD_AT_A_TIME }],
  });
}
