export const ZONE_LABEL = 'topology.kubernetes.io/zone';
export const HOSTNAME_LABEL = 'kubernetes.io/hostname';
export const POD_TEMPLATE_HASH_LABEL = 'pod-template-hash';
export const STATEFUL_REVISION_LABEL = 'controller-revision-hash';

/** Every release of Kubernetes puts this on a Job's pods, unless the Job has `manualSelector`. */
export const JOB_NAME_LABEL = 'job-name';

export const UNSCHEDULABLE_TAINT = 'node.kubernetes.io/unschedulable';
export const UNREACHABLE_TAINT = 'node.kubernetes.io/unreachable';
export const NOT_READY_TAINT = 'node.kubernetes.io/not-ready';

/** Written by the constructs and read by the check: the members need a majority. */
export const QUORUM_ANNOTATION = 'cdk8s-ha/quorum';

/** With a rule's id after it, the annotation that accepts that rule's findings. */
export const IGNORE_ANNOTATION_PREFIX = 'ignore.cdk8s-ha/';

/** The API server puts this on every namespace. */
export const NAMESPACE_NAME_LABEL = 'kubernetes.io/metadata.name';

/** Labels whose values differ between the pods of one StatefulSet or Job. */
export const PER_POD_LABELS = [
  'statefulset.kubernetes.io/pod-name',
  'apps.kubernetes.io/pod-index',
  'batch.kubernetes.io/job-completion-index',
];

/** What `pod-template-hash` is to a Deployment, for an Argo Rollout. */
export const ROLLOUT_HASH_LABEL = 'rollouts-pod-template-hash';

/** Stands in a dump for a Service's `clusterIP`, unless that is `None`. */
export const ASSIGNED_ADDRESS = 'assigned';

export const SYNC_WAVE_ANNOTATION = 'argocd.argoproj.io/sync-wave';
