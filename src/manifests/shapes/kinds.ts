import { limitRangeSpec, resourceQuotaSpec, webhooks } from './admission';
import { horizontalPodAutoscalerSpec, scaledObjectSpec } from './autoscalers';
import {
  conditionStatus,
  countOrPercent,
  labels,
  labelSelector,
  metadata,
  METADATA_FIELDS,
  readyCondition,
  resourceList,
} from './common';
import { ec2NodeClassSpec, ec2NodeClassStatus, karpenterNodePoolSpec } from './karpenter';
import {
  cnpgClusterSpec,
  cnpgPoolerSpec,
  kafkaNodePoolSpec,
  kafkaSpec,
  monitoringSpec,
  rolloutSpec,
} from './operators';
import { PLACEMENT_FIELDS } from './placement';
import { runnablePodSpec } from './pod';
import { claimSpec, csiDriverSpec, csiNodeSpec, persistentVolumeSpec, STORAGE_CLASS_FIELDS } from './storage';
import { cronJobSpec, daemonSetSpec, deploymentSpec, jobSpec, replicaSetSpec, statefulSetSpec } from './workloads';
import { isDefaultClass } from '../../kubernetes/storage-classes';
import type { Condition, KubeObject, ObjectMeta, PodDisruptionBudgetSpec } from '../../kubernetes/types';
import { ASSIGNED_ADDRESS } from '../../kubernetes/well-known';
import { checked, FieldError, flag, integer, listOf, oneOf, refine, type Shape, text } from '../../validation/shape';
import { type Fields, struct } from '../../validation/struct';

/** A kind whose fields the check reads. */
export interface KnownKind {
  readonly group: string;
  readonly kind: string;
  readonly shape: Shape<KubeObject>;

  /** For built-in kinds, the versions that are read beside those of `REMOVED_APIS`. The first is the one to suggest. */
  readonly apiVersions?: readonly string[];

  /** No drill reads it, so a dump that lacks it is whole all the same. */
  readonly isOptional?: boolean;
}

const budgetSpec = checked(
  struct<PodDisruptionBudgetSpec>(
    {
      selector: labelSelector,
      minAvailable: countOrPercent(100),
      maxUnavailable: countOrPercent(100),
      unhealthyPodEvictionPolicy: oneOf('IfHealthyBudget', 'AlwaysAllow'),
    },
    { misplaced: { fields: ['matchLabels', 'matchExpressions'], home: 'under selector' } },
  ),
  ({ minAvailable, maxUnavailable }) => {
    if (minAvailable !== undefined && maxUnavailable !== undefined) {
      throw new FieldError('cannot be set together with minAvailable. Keep one of them.', 'maxUnavailable');
    }
  },
);

function named(shape: Shape<ObjectMeta>): Shape<ObjectMeta> {
  return checked(shape, ({ name, generateName }) => {
    if (name === undefined && generateName === undefined) throw new FieldError('is required.', 'name');
  });
}

const namedMetadata = named(metadata);

/** Of several default StorageClasses the newest counts. No other object's age does. */
const datedMetadata = refine(
  named(struct({ ...METADATA_FIELDS, creationTimestamp: text })),
  ({ creationTimestamp, ...rest }) =>
    creationTimestamp && isDefaultClass(rest.annotations) ? { ...rest, creationTimestamp } : rest,
);

function object(fields: Fields, required: readonly string[] = []): Shape<KubeObject> {
  return struct(
    { apiVersion: text, kind: text, metadata: namedMetadata, ...fields },
    { required: ['apiVersion', 'metadata', ...required] },
  );
}

function withSpec(spec: Shape): Shape<KubeObject> {
  return object({ spec }, ['spec']);
}

function builtIn(kind: string, shape: Shape<KubeObject>, ...apiVersions: string[]): KnownKind {
  return { group: apiVersions[0].replace(/\/?v\w+$/, ''), kind, shape, apiVersions };
}

function custom(group: string, kind: string, spec: Shape, status?: Shape): KnownKind {
  return { group, kind, shape: object({ spec, ...(status && { status }) }) };
}

/** Of a Deployment's status, only that its rollout has missed its deadline. */
const stalledStatus = refine(
  struct({ conditions: listOf(struct({ type: text, status: conditionStatus })) }, { lenient: true }),
  ({ conditions = [] }: { conditions?: Partial<Condition>[] }) => {
    const isStalled = conditions.some(({ type, status }) => type === 'Progressing' && status === 'False');
    return isStalled ? { conditions: [{ type: 'Progressing', status: 'False' }] } : undefined;
  },
);

/** Of a Service's address, a dump keeps only whether it has one. */
const clusterIP: Shape<string> = (value, written) => {
  const address = text(value, written);
  return written || ['', 'None'].includes(address) ? address : ASSIGNED_ADDRESS;
};

const targetPort: Shape = (value, written) => (typeof value === 'number' ? value : text(value, written));

const { nodeSelector, tolerations } = PLACEMENT_FIELDS;

export const KNOWN_KINDS: readonly KnownKind[] = [
  builtIn('Deployment', object({ spec: deploymentSpec, status: stalledStatus }, ['spec']), 'apps/v1'),
  builtIn(
    'StatefulSet',
    object({ spec: statefulSetSpec, status: struct({ currentRevision: text, updateRevision: text }) }, ['spec']),
    'apps/v1',
  ),
  builtIn('DaemonSet', withSpec(daemonSetSpec), 'apps/v1'),
  builtIn('ReplicaSet', withSpec(replicaSetSpec), 'apps/v1'),
  builtIn('Job', withSpec(jobSpec), 'batch/v1'),
  builtIn('CronJob', withSpec(cronJobSpec), 'batch/v1'),
  builtIn('Pod', withSpec(runnablePodSpec), 'v1'),
  builtIn('PodDisruptionBudget', object({ spec: budgetSpec }), 'policy/v1'),
  builtIn('HorizontalPodAutoscaler', withSpec(horizontalPodAutoscalerSpec), 'autoscaling/v2', 'autoscaling/v1'),
  builtIn(
    'Service',
    object({
      spec: struct({
        selector: labels,
        type: text,
        clusterIP,
        ports: listOf(struct({ name: text, port: integer(), targetPort }, { lenient: true })),
        trafficDistribution: text,
        internalTrafficPolicy: text,
        publishNotReadyAddresses: flag,
      }),
    }),
    'v1',
  ),
  builtIn('Namespace', object({}), 'v1'),
  builtIn('LimitRange', object({ spec: limitRangeSpec }), 'v1'),
  builtIn('PersistentVolumeClaim', object({ spec: claimSpec }), 'v1'),
  builtIn('PersistentVolume', object({ spec: persistentVolumeSpec }), 'v1'),
  builtIn('StorageClass', object({ metadata: datedMetadata, ...STORAGE_CLASS_FIELDS }), 'storage.k8s.io/v1'),
  ...[
    builtIn('CSINode', object({ spec: csiNodeSpec }), 'storage.k8s.io/v1', 'storage.k8s.io/v1beta1'),
    builtIn('CSIDriver', object({ spec: csiDriverSpec }), 'storage.k8s.io/v1', 'storage.k8s.io/v1beta1'),
  ].map((known) => ({ ...known, isOptional: true })),
  builtIn('ResourceQuota', object({ spec: resourceQuotaSpec }), 'v1'),
  ...['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'].map((kind) =>
    builtIn(kind, object({ webhooks }), 'admissionregistration.k8s.io/v1'),
  ),
  builtIn(
    'PriorityClass',
    object({ value: integer(), globalDefault: flag, preemptionPolicy: text }),
    'scheduling.k8s.io/v1',
  ),
  builtIn(
    'RuntimeClass',
    object({ overhead: struct({ podFixed: resourceList }), scheduling: struct({ nodeSelector, tolerations }) }),
    'node.k8s.io/v1',
  ),
  custom('argoproj.io', 'Rollout', rolloutSpec),
  custom('postgresql.cnpg.io', 'Cluster', cnpgClusterSpec),
  custom('postgresql.cnpg.io', 'Pooler', cnpgPoolerSpec),
  ...['Prometheus', 'Alertmanager', 'ThanosRuler'].map((kind) => custom('monitoring.coreos.com', kind, monitoringSpec)),
  custom('kafka.strimzi.io', 'Kafka', kafkaSpec),
  custom('kafka.strimzi.io', 'KafkaNodePool', kafkaNodePoolSpec),
  custom('keda.sh', 'ScaledJob', struct({ jobTargetRef: jobSpec })),
  custom('keda.sh', 'ScaledObject', scaledObjectSpec),
  custom('karpenter.sh', 'NodePool', karpenterNodePoolSpec, struct({ conditions: readyCondition })),
  custom('karpenter.k8s.aws', 'EC2NodeClass', ec2NodeClassSpec, ec2NodeClassStatus),
];

/** Of any other kind, only the metadata has a meaning here. */
export const otherKind = struct<Partial<KubeObject>>({ metadata }) as Shape<KubeObject>;

/** The name by which `kubectl get` lists a kind. */
export function resourceOf({ group, kind }: Pick<KnownKind, 'group' | 'kind'>): string {
  const singular = kind.toLowerCase();
  const plural = singular.endsWith('s') ? `${singular}es` : `${singular}s`;
  return group === '' ? plural : `${plural}.${group}`;
}
