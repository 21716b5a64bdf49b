import { STATEFUL_REVISION_LABEL } from './stateful-set';
import type { Container, ContainerPort, KubeObject, Labels, ResourceRequirements } from '../../kubernetes/types';
import { claimTemplateOf, READ_WRITE_ONCE } from '../claim-templates';
import { withOperatorContainer } from '../containers';
import { type Circumstances, nameOf } from '../kind-info';
import { type Layout, placementFieldsUnder, templateOf } from '../layout';
import type { PodSet } from '../pod-set';
import { statefulSetUpdate } from '../update';

// What Prometheus, Alertmanager and ThanosRuler have in common.

export const MONITORING_GROUP = 'monitoring.coreos.com';

/** Of the config-reloader, which runs beside the main container. */
export const RELOADER_PORT = 8080;

export const MONITORING_LAYOUT: Layout = {
  ...placementFieldsUnder(['spec']),
  replicas: ['spec', 'replicas'],
  podLabels: ['spec', 'podMetadata', 'labels'],
  resources: ['spec', 'resources'],
};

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
export function declaredPorts(object: KubeObject, web: readonly number[], others: readonly number[]): ContainerPort[] {
  return [...(object.spec?.listenLocal ? [] : web), ...others].map((containerPort) => ({ containerPort }));
}

/** The resources of an Alertmanager or a ThanosRuler, which ask for memory unless told how much. */
export function withDefaultMemory(object: KubeObject): ResourceRequirements {
  const resources: ResourceRequirements | undefined = object.spec?.resources;
  return { ...resources, requests: { memory: '200Mi', ...resources?.requests } };
}
