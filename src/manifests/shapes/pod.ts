import { metadata, resourceList } from './common';
import { PLACEMENT_FIELDS } from './placement';
import { containerSecurityContext, FORBIDDEN_SOURCE_FIELDS, podSecurityContext } from './security';
import { parseQuantity } from '../../kubernetes/quantity';
import type { PodSpec, PodTemplateSpec, ResourceRequirements, Volume } from '../../kubernetes/types';
import {
  checked,
  FieldError,
  flag,
  integer,
  listOf,
  oneOf,
  orEmpty,
  type Shape,
  show,
  text,
} from '../../validation/shape';
import { struct } from '../../validation/struct';

const anyMapping = struct({});
const port = integer(0, 65535);

export const IN_POD_SPEC = {
  fields: [...Object.keys(PLACEMENT_FIELDS), 'containers'],
  home: "in the pod's spec, beside containers",
};

export const resources = checked(
  struct<ResourceRequirements>(
    { requests: resourceList, limits: resourceList },
    { misplaced: { fields: ['cpu', 'memory'], home: 'under requests or limits' } },
  ),
  ({ requests = {}, limits = {} }, written) => {
    for (const name of written ? Object.keys(requests) : []) {
      if (Object.hasOwn(limits, name) && parseQuantity(requests[name], 3)! > parseQuantity(limits[name], 3)!) {
        throw new FieldError(
          `is ${show(requests[name])}, but must not be over its limit of ${show(limits[name])}.`,
          'requests',
          name,
        );
      }
    }
  },
);

/** What decides whether a container fits beside others. */
export const CONTAINER_FIELDS = {
  name: text,
  resources,
  ports: listOf(
    struct({ containerPort: port, hostPort: port, hostIP: text, protocol: orEmpty(oneOf('TCP', 'UDP', 'SCTP')) }),
  ),
  restartPolicy: text,
};

export const containers = listOf(
  struct(
    {
      ...CONTAINER_FIELDS,
      securityContext: containerSecurityContext,
      readinessProbe: anyMapping,
      lifecycle: struct({ preStop: struct({ sleep: struct({ seconds: integer(0) }, { required: ['seconds'] }) }) }),
    },
    { misplaced: IN_POD_SPEC },
  ),
);

/** What a pod that already runs means to the scheduler, but for its containers. */
export const SCHEDULING_FIELDS = {
  ...PLACEMENT_FIELDS,
  nodeName: orEmpty(text),
  hostNetwork: flag,
  dnsPolicy: (value: unknown, written: boolean) =>
    value === 'ClusterFirst' && !written ? undefined : text(value, written),
  resources,
  overhead: resourceList,
  runtimeClassName: orEmpty(text),
  activeDeadlineSeconds: integer(),
};

export const CLAIM_FIELD = { persistentVolumeClaim: struct({ claimName: text }, { required: ['claimName'] }) };

const everyVolume = listOf(struct({ name: text, ...CLAIM_FIELD, ephemeral: anyMapping, ...FORBIDDEN_SOURCE_FIELDS }));

/** A dump keeps no volume of which only the name is left. */
const volumes: Shape<Volume[]> = Object.assign(
  (value: unknown, written: boolean) =>
    everyVolume(value, written).filter((volume) => written || Object.keys(volume).length > 1),
  { items: everyVolume.items },
);

export const podSpec = struct<PodSpec>(
  {
    ...SCHEDULING_FIELDS,
    containers,
    initContainers: containers,
    securityContext: podSecurityContext,
    hostPID: flag,
    hostIPC: flag,
    hostUsers: flag,
    os: struct({ name: text }),
    schedulingGroup: anyMapping,
    workloadRef: anyMapping,
    schedulingGates: listOf(anyMapping),
    resourceClaims: listOf(anyMapping),
    readinessGates: listOf(anyMapping),
    terminationGracePeriodSeconds: integer(),
    volumes,
  },
  { misplaced: { fields: ['nodeAffinity', 'podAffinity', 'podAntiAffinity'], home: 'under affinity' } },
);

/** Unlike an operator, a built-in controller adds no container of its own. */
export const runnablePodSpec = checked(podSpec, (spec) => {
  if (!spec.containers?.length) throw new FieldError('needs at least one container.', 'containers');
});

export function podTemplate(spec: Shape<PodSpec>, required: readonly string[] = []): Shape<PodTemplateSpec> {
  return struct({ metadata, spec }, { required, misplaced: IN_POD_SPEC });
}
