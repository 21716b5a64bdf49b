import type { MinorVersion } from './version';

export interface RemovedApi {
  readonly apiVersion: string;
  readonly kinds: readonly string[];

  /** The first release that does not serve it. */
  readonly removedIn: MinorVersion;
  readonly replacement: string;
}

const APPS_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet'];
const WEBHOOK_KINDS = ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'];

function removed(
  apiVersion: string,
  kinds: readonly string[],
  removedIn: MinorVersion,
  replacement: string,
): RemovedApi {
  return { apiVersion, kinds, removedIn, replacement };
}

/** The versions that Kubernetes once served, of the kinds that the check reads. */
export const REMOVED_APIS: readonly RemovedApi[] = [
  removed('extensions/v1beta1', ['Deployment', 'DaemonSet', 'ReplicaSet'], 16, 'apps/v1'),
  removed('apps/v1beta1', ['Deployment', 'StatefulSet'], 16, 'apps/v1'),
  removed('apps/v1beta2', APPS_KINDS, 16, 'apps/v1'),
  removed('admissionregistration.k8s.io/v1beta1', WEBHOOK_KINDS, 22, 'admissionregistration.k8s.io/v1'),
  removed('scheduling.k8s.io/v1beta1', ['PriorityClass'], 22, 'scheduling.k8s.io/v1'),
  removed('storage.k8s.io/v1beta1', ['StorageClass'], 22, 'storage.k8s.io/v1'),
  removed('batch/v1beta1', ['CronJob'], 25, 'batch/v1'),
  removed('node.k8s.io/v1beta1', ['RuntimeClass'], 25, 'node.k8s.io/v1'),
  removed('policy/v1beta1', ['PodDisruptionBudget'], 25, 'policy/v1'),
  removed('autoscaling/v2beta1', ['HorizontalPodAutoscaler'], 25, 'autoscaling/v2'),
  removed('autoscaling/v2beta2', ['HorizontalPodAutoscaler'], 26, 'autoscaling/v2'),
];
