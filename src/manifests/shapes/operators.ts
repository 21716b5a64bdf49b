import { labels, labelSelector, metadata, quantity, replicas, resourceList } from './common';
import { nodeAffinity, PLACEMENT_FIELDS, podAffinity } from './placement';
import { containers, podSpec, podTemplate, resources } from './pod';
import { deploymentStrategy, statefulSetStrategy, SURGE_FIELDS } from './workloads';
import { flag, integer, listOf, oneOf, orEmpty, text } from '../../validation/shape';
import { struct } from '../../validation/struct';

// The specs of the custom kinds in src/kinds. A dump keeps only the fields that are named here.

const { nodeSelector, tolerations, topologySpreadConstraints, priorityClassName, schedulerName } = PLACEMENT_FIELDS;
const template = podTemplate(podSpec);

const antiAffinity = struct({});

const claimSpec = struct({
  storageClassName: text,
  accessModes: listOf(text),
  resources: struct({ requests: resourceList }),
  selector: labelSelector,
});

const canary = struct({
  ...SURGE_FIELDS,
  antiAffinity,
  trafficRouting: struct({ maxTrafficWeight: integer(1) }),
  dynamicStableScale: flag,
  minPodsPerReplicaSet: integer(0),
  steps: listOf(struct({ setWeight: integer(0), setCanaryScale: struct({}) })),
});

export const rolloutSpec = struct({
  replicas,
  selector: labelSelector,
  template,
  paused: flag,
  workloadRef: struct({ kind: text, name: text }, { required: ['name'] }),
  strategy: struct({ canary, blueGreen: struct({ antiAffinity }) }),
});

const cnpgStorage = struct({ storageClass: text, size: orEmpty(quantity), pvcTemplate: claimSpec });

export const cnpgClusterSpec = struct({
  storage: cnpgStorage,
  walStorage: cnpgStorage,
  instances: replicas,
  inheritedMetadata: metadata,
  resources,
  affinity: struct({
    nodeSelector,
    tolerations,
    nodeAffinity,
    additionalPodAffinity: podAffinity,
    additionalPodAntiAffinity: podAffinity,
    enablePodAntiAffinity: flag,
    topologyKey: text,
    podAntiAffinityType: orEmpty(oneOf('preferred', 'required')),
  }),
  topologySpreadConstraints,
  priorityClassName,
  schedulerName,
  enablePDB: flag,
  primaryUpdateStrategy: text,
  nodeMaintenanceWindow: struct({ inProgress: flag, reusePVC: flag }),
});

export const cnpgPoolerSpec = struct({
  instances: replicas,
  cluster: struct({ name: text }),
  template,
  deploymentStrategy,
});

export const monitoringSpec = struct({
  ...PLACEMENT_FIELDS,
  replicas,
  shards: replicas,
  shardingStrategy: struct({ mode: text, topology: struct({ values: listOf(text) }) }),
  podMetadata: metadata,
  thanos: struct({}),
  resources,
  containers,
  initContainers: containers,
  hostNetwork: flag,
  paused: flag,
  listenLocal: flag,
  storage: struct({
    emptyDir: struct({}),
    ephemeral: struct({}),
    volumeClaimTemplate: struct({ metadata: struct({ name: text }), spec: claimSpec }),
  }),
  updateStrategy: statefulSetStrategy,
  podManagementPolicy: text,
});

const KAFKA_VOLUME_FIELDS = { type: text, id: integer(0), class: text, size: quantity, selector: labels };

const KAFKA_NODE_FIELDS = {
  replicas,
  resources,
  storage: struct({ ...KAFKA_VOLUME_FIELDS, volumes: listOf(struct(KAFKA_VOLUME_FIELDS)) }),
  template: struct({
    pod: struct({ ...PLACEMENT_FIELDS, metadata }),
    podDisruptionBudget: struct({ maxUnavailable: integer(0) }),
  }),
};

export const kafkaSpec = struct({
  zookeeper: struct({}),
  kafka: struct({ ...KAFKA_NODE_FIELDS, rack: struct({ topologyKey: text }) }),
});
export const kafkaNodePoolSpec = struct({ ...KAFKA_NODE_FIELDS, roles: listOf(text) });
