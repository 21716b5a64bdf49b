import { STATEFUL_REVISION_LABEL } from './stateful-set';
import type { Container, KubeObject, Labels, ResourceRequirements } from '../../kubernetes/types';
import { withOperatorContainer } from '../containers';
import { nameOf } from '../kind-info';
import { type Layout, placementFieldsUnder, templateOf } from '../layout';
import type { PodSet } from '../pod-set';
import { statefulSetUpdate } from '../update';

// What Prometheus, Alertmanager and ThanosRuler have in common.

export const MONITORING_GROUP = 'monitoring.coreos.com';

export const MONITORING_LAYOUT: Layout = {
  ...placementFieldsUnder(['spec']),
  replicas: ['spec', 'replicas'],
  podLabels: ['spec', 'podMetadata', 'labels'],
  resources: ['spec', 'resources'],
};

/** The StatefulSet that the operator makes. `matchLabels` are the labels that single out its pods. */
export function monitoringPods(
  object: KubeObject,
  container: Container,
  matchLabels: Labels,
  otherLabels: Labels = {},
): PodSet {
  const { replicas, containers, initContainers, hostNetwork, storage, paused, updateStrategy, podManagementPolicy } =
    object.spec ?? {};
  const { metadata, spec } = templateOf(object, MONITORING_LAYOUT, {
    'app.kubernetes.io/managed-by': 'prometheus-operator',
    'app.kubernetes.io/instance': nameOf(object),
    ...otherLabels,
    ...matchLabels,
  });
  return {
    name: nameOf(object),
    controller: 'StatefulSet',
    replicas,
    selector: { matchLabels },
    template: {
      metadata,
      spec: { ...spec, containers: withOperatorContainer(container, containers), initContainers, hostNetwork },
    },
    revisionLabel: STATEFUL_REVISION_LABEL,
    update: paused ? undefined : statefulSetUpdate(updateStrategy),
    ordered: podManagementPolicy === 'OrderedReady',
    volumeClaims: Boolean(storage && !storage.emptyDir && !storage.ephemeral),
  };
}

/** The resources of an Alertmanager or a ThanosRuler, which ask for memory unless told how much. */
export function withDefaultMemory(object: KubeObject): ResourceRequirements {
  const resources: ResourceRequirements | undefined = object.spec?.resources;
  return { ...resources, requests: { memory: '200Mi', ...resources?.requests } };
}
