import { CONFIG_FOLDER, K3S_CUSTOM_FOLDER, PORTS } from './corefile';
import { Distribution, SERVICE_ACCOUNT } from './distributions';
import { DEFAULT_IMAGE_BINDS_SINCE, defaultImage } from './image';
import type { CoreDnsSettings } from './settings';
import type { MinorVersion } from '../../kubernetes/version';
import type { PlacementFields } from '../../policy/pod-fields';
import type { ResolvedPlacement } from '../../policy/resolve';

export const CONTAINER_NAME = 'coredns';

// The images name their user, and the kubelet can tell only from a number that it is not root.
const NON_ROOT_USER = 65532;
const PORT_SYSCTL_SAFE_SINCE: MinorVersion = 22;

/** CoreDNS's own choice of nodes. It wins over `PlacementDefaults`, and loses to the construct's props. */
export function ownPlacement({ tolerations }: Distribution): PlacementFields {
  return { nodeSelector: { 'kubernetes.io/os': 'linux' }, priorityClassName: 'system-cluster-critical', tolerations };
}

export function lockedDown(addedCapabilities?: readonly string[]): object {
  return {
    allowPrivilegeEscalation: false,
    capabilities: { add: addedCapabilities, drop: ['ALL'] },
    readOnlyRootFilesystem: true,
  };
}

export function nonRoot(): object {
  return { runAsGroup: NON_ROOT_USER, runAsNonRoot: true, runAsUser: NON_ROOT_USER };
}

/** An added capability does not reach a user other than root unless the image's program holds it. Other images need the sysctl. */
function podSecurityContext({ image }: CoreDnsSettings, version: MinorVersion): object {
  const seccompProfile = { type: 'RuntimeDefault' };
  if (version < PORT_SYSCTL_SAFE_SINCE) return { seccompProfile };
  const binds = image === undefined && version >= DEFAULT_IMAGE_BINDS_SINCE;
  return {
    ...nonRoot(),
    seccompProfile,
    sysctls: binds ? undefined : [{ name: 'net.ipv4.ip_unprivileged_port_start', value: `${PORTS.dns}` }],
  };
}

export function portsOf({ portNames }: Distribution): { name: string; port: number; protocol: string }[] {
  return [
    { name: portNames.udp, port: PORTS.dns, protocol: 'UDP' },
    { name: portNames.tcp, port: PORTS.dns, protocol: 'TCP' },
    { name: portNames.metrics, port: PORTS.metrics, protocol: 'TCP' },
  ];
}

/** The pod but for its placement. Container and volumes have the distributions' names, so that an apply replaces theirs. */
export function podSpec(settings: CoreDnsSettings, placement: ResolvedPlacement, errors: string[]): object {
  const { distribution } = settings;
  // No `items`: k3s writes NodeHosts into the same ConfigMap, and a missing item would keep the pod from starting.
  const files = [
    { name: 'config-volume', mountPath: CONFIG_FOLDER, configMap: { name: distribution.name } },
    ...(distribution.k3sFiles
      ? [
          {
            name: 'custom-config-volume',
            mountPath: K3S_CUSTOM_FOLDER,
            configMap: { name: 'coredns-custom', optional: true },
          },
        ]
      : []),
  ];
  return {
    containers: [
      {
        name: CONTAINER_NAME,
        image: settings.image ?? defaultImage(placement, errors),
        imagePullPolicy: 'IfNotPresent',
        args: ['-conf', `${CONFIG_FOLDER}/Corefile`],
        ports: portsOf(distribution).map(({ port, ...rest }) => ({ containerPort: port, ...rest })),
        resources: settings.resources,
        livenessProbe: {
          httpGet: { path: '/health', port: PORTS.health },
          initialDelaySeconds: 60,
          timeoutSeconds: 5,
          failureThreshold: 5,
        },
        readinessProbe: { httpGet: { path: '/ready', port: PORTS.ready }, periodSeconds: 2 },
        securityContext: lockedDown(['NET_BIND_SERVICE']),
        volumeMounts: files.map(({ name, mountPath }) => ({ name, mountPath, readOnly: true })),
      },
    ],
    // The cluster's DNS cannot ask itself.
    dnsPolicy: 'Default',
    securityContext: podSecurityContext(settings, placement.version),
    serviceAccountName: SERVICE_ACCOUNT,
    volumes: files.map(({ name, configMap }) => ({ name, configMap })),
  };
}
