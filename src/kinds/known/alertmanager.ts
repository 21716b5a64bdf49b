import {
  declaredPorts,
  MONITORING_GROUP,
  MONITORING_LAYOUT,
  monitoringPods,
  RELOADER_PORT,
  withDefaultMemory,
} from './prometheus-operator';
import { OPERATOR_PROBE } from '../containers';
import { nameOf, type KindInfo } from '../kind-info';

const WEB_PORT = 9093;
const MESH_PORT = 9094;

export const alertmanager: KindInfo = {
  group: MONITORING_GROUP,
  kind: 'Alertmanager',
  layout: MONITORING_LAYOUT,
  podSets(object, _siblings, circumstances) {
    const container = {
      name: 'alertmanager',
      resources: withDefaultMemory(object),
      ports: declaredPorts(object, [WEB_PORT, RELOADER_PORT], [MESH_PORT]),
      readinessProbe: object.spec?.listenLocal ? undefined : OPERATOR_PROBE,
    };
    const matchLabels = { 'app.kubernetes.io/name': 'alertmanager', alertmanager: nameOf(object) };
    return [monitoringPods(object, { container, matchLabels, volumeSuffix: 'db' }, circumstances)];
  },
};
