import { annotations } from './annotations';
import { conditionStatus, nodeLabels, ownerReferences, readyCondition, resourceList, taint } from './common';
import { KNOWN_KINDS, type KnownKind } from './kinds';
import { CLAIM_FIELD, CONTAINER_FIELDS, SCHEDULING_FIELDS } from './pod';
import { ROUTING_KINDS } from './routes';
import { containerSecurityContext, podSecurityContext } from './security';
import { containersOf } from '../../kubernetes/pod-requests';
import type { Condition, Container, KubeObject, Node, Pod, PodSpec } from '../../kubernetes/types';
import { flag, integer, listOf, nonEmptyText, orEmpty, refine, type Shape, text } from '../../validation/shape';
import { type Fields, type FieldsOf, struct } from '../../validation/struct';
import { withDerivedFields, withWaits } from '../derived';

// All that is ever read from a dump, and so all that a snapshot holds. Nodes and pods are many, so they keep the least.

function dumped<T extends KubeObject>(metadata: Fields, fields: Partial<FieldsOf<T>>): Shape<T> {
  return struct<Record<string, unknown>>(
    { metadata: struct({ name: nonEmptyText, labels: nodeLabels, ...metadata }, { required: ['name'] }), ...fields },
    { required: ['metadata'] },
  ) as Shape<T>;
}

const nodeFields = dumped<Node>(
  {},
  {
    spec: struct({ unschedulable: flag, taints: listOf(taint) }),
    status: struct({
      allocatable: resourceList,
      capacity: resourceList,
      conditions: readyCondition,
      nodeInfo: struct({ kubeletVersion: orEmpty(text) }),
    }),
  },
);

const node = refine(nodeFields, ({ metadata, spec = {}, status = {} }): Node => {
  const { capacity, allocatable = capacity, conditions, nodeInfo } = status;
  // A NodePool's limits count the capacity of its nodes.
  const isKarpenters = metadata?.labels?.['karpenter.sh/nodepool'] !== undefined;
  const kept = {
    ...(allocatable && { allocatable }),
    ...(capacity && isKarpenters && { capacity }),
    ...(conditions && { conditions }),
    ...(nodeInfo?.kubeletVersion && { nodeInfo }),
  };
  return { apiVersion: 'v1', kind: 'Node', metadata, spec, status: kept };
});

/** Leaves out a value that goes without saying. */
function unless<T>(usual: T, shape: Shape<T>): Shape<T | undefined> {
  return refine(shape, (value) => (value === usual ? undefined : value));
}

function unlessEmpty<T extends object>(shape: Shape<T>): Shape<T | undefined> {
  return refine(shape, (value) => (Object.keys(value).length === 0 ? undefined : value));
}

const containers = listOf(
  struct({ ...CONTAINER_FIELDS, readinessProbe: struct({}), securityContext: unlessEmpty(containerSecurityContext) }),
);
const claims = unlessEmpty(
  refine(listOf(struct(CLAIM_FIELD)), (volumes) => volumes.filter((volume) => 'persistentVolumeClaim' in volume)),
);

const MAX_REASON_LENGTH = 400;

const podConditions = listOf(
  struct<Condition>(
    { type: text, status: conditionStatus, reason: orEmpty(text), message: orEmpty(text) },
    { required: ['type', 'status'] },
  ),
);

/** The scheduler's count of nodes by what refused them. Any other message, such as an extender's error, may hold a secret. */
function schedulersWords({ type, status, reason, message }: Condition): Condition {
  const words =
    reason === 'Unschedulable' ? message?.split(/,? preemption: /)[0].slice(0, MAX_REASON_LENGTH) : undefined;
  return { type, status, ...(reason && { reason }), ...(words && { message: words }) };
}

const podFields = dumped<Pod>(
  { namespace: orEmpty(text), annotations, ownerReferences, deletionTimestamp: text },
  {
    spec: struct({
      ...SCHEDULING_FIELDS,
      containers,
      initContainers: containers,
      volumes: claims,
      securityContext: unlessEmpty(podSecurityContext),
      hostUsers: flag,
      priority: unless(0, integer()),
      preemptionPolicy: unless('PreemptLowerPriority', text),
      restartPolicy: unless('Always', text),
    }),
    status: struct({ phase: text, conditions: podConditions }),
  },
);

function keepHostPorts(container: { ports?: Container['ports'] }): void {
  if (container.ports === undefined) return;
  container.ports = container.ports.filter(({ hostPort }) => hostPort);
  if (container.ports.length === 0) delete container.ports;
}

const pod = refine(podFields, ({ metadata, spec = {} as PodSpec, status = {} }): Pod => {
  if (!spec.hostNetwork) containersOf(spec).forEach(keepHostPorts);
  const { phase, conditions = [] } = status;
  const failing = (wanted: string): Condition[] =>
    conditions.filter((each) => each.type === wanted && each.status !== 'True');
  const kept = [
    ...(phase === 'Running' ? failing('Ready').map((each) => ({ type: each.type, status: each.status })) : []),
    ...(spec.nodeName ? [] : failing('PodScheduled').map(schedulersWords)),
  ];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata,
    spec,
    status: { ...(phase && { phase }), ...(kept.length > 0 && { conditions: kept }) },
  };
});

export const DUMPED_KINDS: readonly KnownKind[] = [
  { group: '', kind: 'Node', shape: node as Shape<KubeObject> },
  { group: '', kind: 'Pod', shape: withWaits(pod as Shape<KubeObject>) },
  ...KNOWN_KINDS.filter(({ kind }) => kind !== 'Pod').map((known) => ({
    ...known,
    shape: withWaits(withDerivedFields(known.shape)),
  })),
  ...ROUTING_KINDS,
];
