import { labels, labelSelector, metadata, replicas } from './common';
import { nodeAffinity, PLACEMENT_FIELDS, podAffinity } from './placement';
import { containers, podSpec, podTemplate, resources } from './pod';
import { deploymentStrategy, statefulSetStrategy, SURGE_FIELDS } from './workloads';
import { flag, integer, listOf, oneOf, orEmpty, text } from '../../validation/shape';
import { struct } from '../../validation/struct';

// The specs of the custom kinds in src/targets, as far as those read them.

const { nodeSelector, tolerations, topologySpreadConstraints, priorityClassName, schedulerName } = PLACEMENT_FIELDS;
const template = podTemplate(podSpec);

export const rolloutSpec = struct({
  replicas,
  selector: labelSelector,
  template,
  paused: flag,
  workloadRef: struct({ kind: text, name: text }, { required: ['name'] }),
  strategy: struct({ canary: struct({ ...SURGE_FIELDS, dynamicStableScale: flag }), blueGreen: struct({}) }),
});

export const cnpgClusterSpec = struct({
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
  podMetadata: struct({ labels }),
  resources,
  containers,
  initContainers: containers,
  hostNetwork: flag,
  paused: flag,
  listenLocal: flag,
  storage: struct({}),
  updateStrategy: statefulSetStrategy,
  podManagementPolicy: text,
});

const KAFKA_NODE_FIELDS = {
  replicas,
  resources,
  storage: struct({ type: text, volumes: listOf(struct({ type: text })) }),
  template: struct({
    pod: struct({ ...PLACEMENT_FIELDS, metadata }),
    podDisruptionBudget: struct({ maxUnavailable: integer(0) }),
  }),
};

export const kafkaSpec = struct({ kafka: struct({ ...KAFKA_NODE_FIELDS, rack: struct({ topologyKey: text }) }) });
export const kafkaNodePoolSpec = struct({ ...KAFKA_NODE_FIELDS, roles: listOf(text) });
