import type { Container, ContainerPort, KubeObject, Labels, ResourceRequirements } from '../../kubernetes/types';
import { STATEFUL_REVISION_LABEL } from '../../kubernetes/well-known';
import { claimTemplateOf, READ_WRITE_ONCE } from '../claim-templates';
import { OPERATOR_PROBE, withOperatorContainer } from '../containers';
import { type Circumstances, type KindInfo, nameOf } from '../kind-info';
import { type Layout, placementFieldsUnder, templateOf } from '../layout';
import type { PodSet } from '../pod-set';
import { statefulSetUpdate } from '../update';

// The kinds of the Prometheus operator. The shards of a Prometheus are in prometheus.ts.

/** Of the config-reloader, which runs beside the main container. */
const RELOADER_PORT = 8080;
const ALERTMANAGER_WEB_PORT = 9093;
const ALERTMANAGER_MESH_PORT = 9094;

const MONITORING_LAYOUT: Layout = {
  ...placementFieldsUnder(['spec']),
  replicas: ['spec', 'replicas'],
  podLabels: ['spec', 'podMetadata', 'labels'],
  resources: ['spec', 'resources'],
};

export const MONITORING_KIND = { group: 'monitoring.coreos.com', layout: MONITORING_LAYOUT };

/** What sets the pods of one of these kinds apart. */
export interface MonitoringPods {
  readonly container: Container;

  /** The labels that single out its pods. */
  readonly matchLabels: Labels;
  readonly otherLabels?: Labels;

  /** The name of the data volume ends in this, unless its claim template has one. */
  readonly volumeSuffix: string;
}

/** The StatefulSet that the operator makes. */
export function monitoringPods(
  object: KubeObject,
  { container, matchLabels, otherLabels, volumeSuffix }: MonitoringPods,
  circumstances?: Circumstances,
): PodSet {
  const { replicas, containers, initContainers, hostNetwork, storage, paused, updateStrategy, podManagementPolicy } =
    object.spec ?? {};
  const { metadata, spec } = templateOf(object, MONITORING_LAYOUT, {
    'app.kubernetes.io/managed-by': 'prometheus-operator',
    'app.kubernetes.io/instance': nameOf(object),
    ...otherLabels,
    ...matchLabels,
  });
  const volumeClaims = Boolean(storage && !storage.emptyDir && !storage.ephemeral);
  const claim = claimTemplateOf(storage?.volumeClaimTemplate ?? {});
  // The StatefulSet has the object's name after that of its main container.
  const volume = claim.name || `${container.name}-${nameOf(object)}-${volumeSuffix}`;
  const claimTemplate = {
    ...claim,
    name: `${volume}-${container.name}`,
    accessModes: claim.accessModes ?? READ_WRITE_ONCE,
  };
  return {
    name: nameOf(object),
    controller: 'StatefulSet',
    replicas,
    selector: { matchLabels },
    template: {
      metadata,
      spec: { ...spec, containers: withOperatorContainer(container, containers), initContainers, hostNetwork },
    },
    completedByOperator: true,
    revisionLabel: STATEFUL_REVISION_LABEL,
    update: paused ? undefined : statefulSetUpdate(updateStrategy, circumstances),
    ordered: podManagementPolicy === 'OrderedReady',
    volumeClaims,
    claimTemplates: volumeClaims ? [claimTemplate] : undefined,
  };
}

/** On the host's network, each port that the operator declares is a host port. `listenLocal` hides the web ones. */
export function declaredPorts(object: KubeObject, web: number, others: readonly number[]): ContainerPort[] {
  return [...(object.spec?.listenLocal ? [] : [web, RELOADER_PORT]), ...others].map((containerPort) => ({
    containerPort,
  }));
}

/** The resources of an Alertmanager or a ThanosRuler, which ask for memory unless told how much. */
function withDefaultMemory(object: KubeObject): ResourceRequirements {
  const resources: ResourceRequirements | undefined = object.spec?.resources;
  return { ...resources, requests: { memory: '200Mi', ...resources?.requests } };
}

export const alertmanager: KindInfo = {
  ...MONITORING_KIND,
  kind: 'Alertmanager',
  podSets(object, _siblings, circumstances) {
    const container = {
      name: 'alertmanager',
      resources: withDefaultMemory(object),
      ports: declaredPorts(object, ALERTMANAGER_WEB_PORT, [ALERTMANAGER_MESH_PORT]),
      readinessProbe: object.spec?.listenLocal ? undefined : OPERATOR_PROBE,
    };
    const matchLabels = { 'app.kubernetes.io/name': 'alertmanager', alertmanager: nameOf(object) };
    return [monitoringPods(object, { container, matchLabels, volumeSuffix: 'db' }, circumstances)];
  },
};

export const thanosRuler: KindInfo = {
  ...MONITORING_KIND,
  kind: 'ThanosRuler',
  podSets(object, _siblings, circumstances) {
    const container = { name: 'thanos-ruler', resources: withDefaultMemory(object) };
    const matchLabels = { 'app.kubernetes.io/name': 'thanos-ruler', 'thanos-ruler': nameOf(object) };
    return [monitoringPods(object, { container, matchLabels, volumeSuffix: 'data' }, circumstances)];
  },
};
