import type { Autoscaler } from './autoscaler';
import { scaleDownRulesOf } from '../kubernetes/scale-down';
import type { Catalog, Subject } from './catalog';
import { proportionalAutoscalersOf } from './proportional-autoscalers';
import { scalingOf } from '../kubernetes/scaling';
import type { NodeFacts } from './node-info';

export function autoscalersOf(catalog: Catalog, nodes: readonly NodeFacts[]): Autoscaler[] {
  const describe = (subject: Subject): Autoscaler => {
    const { kind, name, min, max } = scalingOf(subject.object);
    return {
      subject,
      reference: `${kind} ${name}`,
      target: catalog.find(kind, subject.namespace, name),
      min,
      max,
      scaleDown: scaleDownRulesOf(subject.object),
    };
  };
  return [
    ...catalog.everything('autoscaling', 'HorizontalPodAutoscaler').map(describe),
    ...catalog.everything('keda.sh', 'ScaledObject').map(describe),
    ...proportionalAutoscalersOf(catalog, nodes),
  ];
}
