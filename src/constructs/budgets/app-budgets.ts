import { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { Labelled } from '../../kubernetes/label-index';
import { selectorOfBudget } from '../../kubernetes/selectors';
import type { KubeObject, LabelSelector } from '../../kubernetes/types';
import { JOB_NAME_LABEL } from '../../kubernetes/well-known';
import type { KnownBudget } from '../../policy/budget-coverage';
import { isOurs, originalJson } from '../cdk8s/api-objects';
import { itemsOf } from '../list-items';

/** Where an object without a namespace is taken to land. */
export const DEFAULT_NAMESPACE = 'default';

const NO_POD: LabelSelector = { matchExpressions: [{ key: '', operator: 'In', values: [] }] };

/** The objects of these kinds that others wrote, list items too. Nothing else is serialized. */
function objectsOfKind(
  constructs: readonly IConstruct[],
  kinds: readonly string[],
): { json: KubeObject; path: string }[] {
  const holders = new Set([...kinds, ...kinds.map((kind) => `${kind}List`), 'List']);
  return constructs
    .filter(
      (construct): construct is ApiObject =>
        ApiObject.isApiObject(construct) && holders.has(construct.kind) && !isOurs(construct),
    )
    .flatMap((object) =>
      itemsOf(originalJson(object))
        .filter(({ json }) => kinds.includes(json.kind))
        .map(({ json }) => ({ json, path: object.node.path })),
    );
}

export function budgetsAmong(constructs: readonly IConstruct[]): KnownBudget[] {
  return objectsOfKind(constructs, ['PodDisruptionBudget']).map(({ json, path }) => ({
    name: json.metadata?.name ?? '',
    namespace: json.metadata?.namespace || DEFAULT_NAMESPACE,
    selector: selectorOfBudget(json) ?? NO_POD,
    path,
  }));
}

/** The pods of Jobs and CronJobs. A budget that selects one cannot work out its size, and then allows no eviction. */
export function jobPodsAmong(constructs: readonly IConstruct[]): Labelled[] {
  return objectsOfKind(constructs, ['Job', 'CronJob']).map(({ json }) => {
    const spec = json.kind === 'CronJob' ? json.spec?.jobTemplate?.spec : json.spec;
    return {
      namespace: json.metadata?.namespace || DEFAULT_NAMESPACE,
      labels: {
        ...(!spec?.manualSelector && { [JOB_NAME_LABEL]: json.metadata?.name ?? '' }),
        ...spec?.template?.metadata?.labels,
      },
    };
  });
}
