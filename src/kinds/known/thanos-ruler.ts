import { MONITORING_GROUP, MONITORING_LAYOUT, monitoringPods, withDefaultMemory } from './prometheus-operator';
import { nameOf, type KindInfo } from '../kind-info';

export const thanosRuler: KindInfo = {
  group: MONITORING_GROUP,
  kind: 'ThanosRuler',
  layout: MONITORING_LAYOUT,
  podSets(object, _siblings, circumstances) {
    const container = { name: 'thanos-ruler', resources: withDefaultMemory(object) };
    const matchLabels = { 'app.kubernetes.io/name': 'thanos-ruler', 'thanos-ruler': nameOf(object) };
    return [monitoringPods(object, { container, matchLabels, volumeSuffix: 'data' }, circumstances)];
  },
};
