import type { Autoscaler } from './autoscaler';
import type { Catalog, Subject } from './catalog';
import { controllerOf } from './live/owners';
import type { NodeFacts } from './node-info';
import { proportionalAutoscalersOf } from './proportional-autoscalers';
import { scaleDownRulesOf } from '../kubernetes/scale-down';
import { isPaused, rangeInForce, scalingOf } from '../kubernetes/scaling';

export function autoscalersOf(catalog: Catalog, nodes: readonly NodeFacts[]): Autoscaler[] {
  // The ScaledObject says all that its HorizontalPodAutoscaler does.
  const isMadeByKeda = ({ object, namespace }: Subject): boolean => {
    const owner = controllerOf(object);
    return owner?.kind === 'ScaledObject' && catalog.find(owner.kind, namespace, owner.name) !== undefined;
  };
  const describe = (subject: Subject): Autoscaler[] => {
    const range = rangeInForce(subject.object);
    if (range === undefined || isMadeByKeda(subject)) return [];
    const { kind, name } = scalingOf(subject.object);
    const target = catalog.find(kind, subject.namespace, name);
    const scaleDown = scaleDownRulesOf(subject.object);
    // With scale-out paused it stays at or below the count that it has.
    const now = Math.max(range.min, target?.live?.spec?.replicas ?? target?.object.spec?.replicas ?? 1);
    const max = isPaused(subject.object, 'paused-scale-out') ? Math.min(range.max, now) : range.max;
    return [{ subject, reference: `${kind} ${name}`, target, min: range.min, max, scaleDown }];
  };
  return [
    ...catalog.everything('autoscaling', 'HorizontalPodAutoscaler').flatMap(describe),
    ...catalog.everything('keda.sh', 'ScaledObject').flatMap(describe),
    ...proportionalAutoscalersOf(catalog, nodes),
  ];
}
