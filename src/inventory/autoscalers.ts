import type { Catalog, Subject } from './catalog';
import { proportionalAutoscalersOf } from './proportional-autoscalers';
import { scalingOf } from '../kubernetes/scaling';
import type { NodeFacts } from './node-info';

export interface Autoscaler {
  readonly subject: Subject;

  /** `Kind name`, as written. */
  readonly reference: string;
  readonly target?: Subject;
  readonly min: number;
  readonly max: number;
}

export function autoscalersOf(catalog: Catalog, nodes: readonly NodeFacts[]): Autoscaler[] {
  const describe = (subject: Subject): Autoscaler => {
    const { kind, name, min, max } = scalingOf(subject.object);
    return { subject, reference: `${kind} ${name}`, target: catalog.find(kind, subject.namespace, name), min, max };
  };
  return [
    ...catalog.all('autoscaling', 'HorizontalPodAutoscaler').map(describe),
    ...catalog.all('keda.sh', 'ScaledObject').map(describe),
    ...proportionalAutoscalersOf(catalog, nodes),
  ];
}
