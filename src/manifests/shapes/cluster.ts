import { nodeLabels, ownerReferences, resourceList, taint } from './common';
import { CONTAINER_FIELDS, SCHEDULING_FIELDS } from './pod';
import type { Container, KubeObject, Node, Pod } from '../../kubernetes/types';
import { flag, listOf, nonEmptyText, orEmpty, type Shape, text } from '../../validation/shape';
import { type Fields, struct } from '../../validation/struct';

// All that is ever read from a dump, and so all that a snapshot holds.

function dumped<T>(metadata: Fields, fields: Fields): Shape<T> {
  return struct<T>(
    { metadata: struct({ name: nonEmptyText, labels: nodeLabels, ...metadata }, { required: ['name'] }), ...fields },
    { required: ['metadata'] },
  );
}

/** Typed by hand, `status: True` is a boolean. */
const conditionStatus: Shape<string> = (value, written) =>
  typeof value === 'boolean' ? (value ? 'True' : 'False') : text(value, written);

const nodeFields = dumped<Node>(
  {},
  {
    spec: struct({ unschedulable: flag, taints: listOf(taint) }),
    status: struct({
      allocatable: resourceList,
      capacity: resourceList,
      conditions: listOf(struct({ type: text, status: conditionStatus }, { required: ['type', 'status'] })),
      nodeInfo: struct({ kubeletVersion: orEmpty(text) }),
    }),
  },
);

export const node: Shape<Node> = (value, written) => {
  const {
    metadata,
    spec = {},
    status: { capacity, allocatable = capacity, conditions, nodeInfo } = {},
  } = nodeFields(value, written);
  const status = {
    ...(allocatable && { allocatable }),
    ...(conditions && { conditions: conditions.filter(({ type }) => type === 'Ready') }),
    ...(nodeInfo?.kubeletVersion && { nodeInfo }),
  };
  return { apiVersion: 'v1', kind: 'Node', metadata, spec, status };
};

const containers = listOf(struct(CONTAINER_FIELDS));
const podFields = dumped<Pod>(
  { namespace: orEmpty(text), ownerReferences, deletionTimestamp: text },
  {
    spec: struct({ ...SCHEDULING_FIELDS, containers, initContainers: containers }),
    status: struct({ phase: text }),
  },
);

export const pod: Shape<Pod> = (value, written) => {
  const { metadata, spec = {}, status = {} } = podFields(value, written);
  if (!spec.hostNetwork) [...(spec.containers ?? []), ...(spec.initContainers ?? [])].forEach(keepHostPorts);
  return { apiVersion: 'v1', kind: 'Pod', metadata, spec, status };
};

function keepHostPorts(container: { ports?: Container['ports'] }): void {
  if (container.ports === undefined) return;
  container.ports = container.ports.filter(({ hostPort }) => hostPort);
  if (container.ports.length === 0) delete container.ports;
}

const namespaceFields = dumped<KubeObject>({}, {});
export const namespace: Shape<KubeObject> = (value, written) => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: namespaceFields(value, written).metadata,
});
