import { MONITORING_GROUP, MONITORING_LAYOUT, monitoringPods, withDefaultMemory } from './prometheus-operator';
import { OPERATOR_PROBE } from '../containers';
import { nameOf, type KindInfo } from '../kind-info';

export const alertmanager: KindInfo = {
  group: MONITORING_GROUP,
  kind: 'Alertmanager',
  layout: MONITORING_LAYOUT,
  podSets: (object) => [
    monitoringPods(
      object,
      {
        name: 'alertmanager',
        resources: withDefaultMemory(object),
        readinessProbe: object.spec?.listenLocal ? undefined : OPERATOR_PROBE,
      },
      { 'app.kubernetes.io/name': 'alertmanager', alertmanager: nameOf(object) },
    ),
  ],
};
