// The requests without which an autoscaler never scales.
import type { IConstruct } from 'constructs';
import { requestOf } from '../../kubernetes/pod-requests';
import type { Utilization } from '../../kubernetes/scaling';
import type { KubeObject, PodSpec } from '../../kubernetes/types';
import { mappingsIn } from '../../support/values';
import { refuse } from '../../validation/problems';
import { type AppObject, DEFAULT_NAMESPACE, objectsOfKind } from '../app-objects';
import { apiObjectsUnder } from '../cdk8s/api-objects';
import { oncePerSynth } from '../cdk8s/synthesis';

export interface NeededRequest extends Utilization {
  /** The target is no share of the request. KEDA refuses the trigger without one all the same, and looks at no sidecar. */
  readonly onlyForKeda?: boolean;
}

/** The API server fills a LimitRange's defaults in from its `max` and `min`. */
function givesRequest({ spec }: KubeObject, resource: string): boolean {
  return mappingsIn(spec?.limits).some(
    (limit) =>
      limit.type === 'Container' &&
      ['defaultRequest', 'default', 'max', 'min'].some((field) => limit[field]?.[resource] != null),
  );
}

function limitRangesIn(app: IConstruct): AppObject[] {
  return objectsOfKind(apiObjectsUnder(app), ['LimitRange']);
}

/** Reports the requests that a workload's pod lacks. A LimitRange of the app may supply them. */
export function checkRequests(
  workload: IConstruct,
  namespace: string | undefined,
  pod: PodSpec,
  needed: readonly NeededRequest[],
  errors: string[],
): void {
  const limitRanges = oncePerSynth(workload, limitRangesIn);
  const isSupplied = (resource: string): boolean =>
    limitRanges().some(
      (each) => each.namespace === (namespace || DEFAULT_NAMESPACE) && givesRequest(each.json, resource),
    );
  for (const { resource, container: only, onlyForKeda } of needed) {
    if (only === undefined && requestOf(pod.resources, resource) !== undefined) continue;
    const reason = onlyForKeda
      ? `KEDA refuses a ${resource} trigger without it`
      : `autoscaling follows the use of ${only === undefined ? 'every' : 'this'} container's ${resource} request`;
    const fix = `${reason}; set one, add a LimitRange that gives one to the app, or scale by another measure`;
    for (const list of ['containers', 'initContainers'] as const) {
      pod[list]?.forEach((container, index) => {
        const counts = list === 'containers' || (container.restartPolicy === 'Always' && !onlyForKeda);
        if (!counts || (only ?? container.name) !== container.name) return;
        if (requestOf(container.resources, resource) !== undefined || isSupplied(resource)) return;
        refuse(errors, `${list}[${index}].resources.${resource}.request`, undefined, fix);
      });
    }
  }
}
