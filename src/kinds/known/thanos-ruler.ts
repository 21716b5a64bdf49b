import { MONITORING_GROUP, MONITORING_LAYOUT, monitoringPods, withDefaultMemory } from './prometheus-operator';
import { nameOf, type KindInfo } from '../kind-info';

export const thanosRuler: KindInfo = {
  group: MONITORING_GROUP,
  kind: 'ThanosRuler',
  layout: MONITORING_LAYOUT,
  podSets: (object) => [
    monitoringPods(
      object,
      { name: 'thanos-ruler', resources: withDefaultMemory(object) },
      { 'app.kubernetes.io/name': 'thanos-ruler', 'thanos-ruler': nameOf(object) },
    ),
  ],
};
