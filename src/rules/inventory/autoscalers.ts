import type { Catalog, Subject } from './catalog';
import { proportionalAutoscalersOf } from './proportional-autoscalers';
import type { NodeFacts } from '../../simulation/nodes';

export interface Autoscaler {
  readonly subject: Subject;

  /** `Kind name`, as written. */
  readonly reference: string;
  readonly target?: Subject;
  readonly min: number;
  readonly max: number;
}

const KEDA_DEFAULT_MAX = 100;

export function autoscalersOf(catalog: Catalog, nodes: readonly NodeFacts[]): Autoscaler[] {
  const describe = (subject: Subject, written: number | undefined, max: number | undefined): Autoscaler => {
    const { kind = 'Deployment', name = '' } = subject.object.spec?.scaleTargetRef ?? {};
    const min = Math.max(1, written ?? 1);
    return { subject, reference: `${kind} ${name}`, target: catalog.find(kind, subject.namespace, name), min, max: Math.max(min, max ?? min) };
  };
  return [
    ...catalog.all('autoscaling', 'HorizontalPodAutoscaler').map((each) => describe(each, each.object.spec?.minReplicas, each.object.spec?.maxReplicas)),
    ...catalog.all('keda.sh', 'ScaledObject')
      .map((each) => describe(each, each.object.spec?.minReplicaCount, each.object.spec?.maxReplicaCount ?? KEDA_DEFAULT_MAX)),
    ...proportionalAutoscalersOf(catalog, nodes),
  ];
}
