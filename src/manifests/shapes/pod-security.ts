// The fields of a pod template that Pod Security admission judges.
import { NON_CORE_VOLUME_TYPES } from '../../kubernetes/volume-types';
import { flag, integer, listOf, text } from '../../validation/shape';
import { type Fields, struct } from '../../validation/struct';

const profile = struct({ type: text });

const securityContext = struct({
  allowPrivilegeEscalation: flag,
  appArmorProfile: profile,
  capabilities: struct({ add: listOf(text), drop: listOf(text) }),
  privileged: flag,
  procMount: text,
  runAsNonRoot: flag,
  runAsUser: integer(0),
  seLinuxOptions: struct({ type: text, user: text, role: text }),
  seccompProfile: profile,
  sysctls: listOf(struct({ name: text }, { required: ['name'] })),
  windowsOptions: struct({ hostProcess: flag }),
});

const target = struct({ host: text });

/** Of a probe or a lifecycle hook. */
export const HANDLER_FIELDS: Fields = { httpGet: target, tcpSocket: target };

export const CONTAINER_SECURITY_FIELDS: Fields = {
  securityContext,
  livenessProbe: struct(HANDLER_FIELDS),
  readinessProbe: struct(HANDLER_FIELDS),
  startupProbe: struct(HANDLER_FIELDS),
};

export const POD_SECURITY_FIELDS: Fields = {
  securityContext,
  hostPID: flag,
  hostIPC: flag,
  hostUsers: flag,
  os: struct({ name: text }),
};

/** Only that a volume has such a source matters, so nothing in it is read. */
export const VOLUME_SOURCE_FIELDS: Fields = Object.fromEntries(NON_CORE_VOLUME_TYPES.map((type) => [type, struct({})]));
