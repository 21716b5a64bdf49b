// The Pod Security Standards, as the API server's admission plugin enforces them.
import type { PodSet } from '../../kinds';
import type { Container, Handler, Labels, PodSpec, SecurityContext } from '../../kubernetes/types';
import type { MinorVersion } from '../../kubernetes/version';
import { NON_CORE_VOLUME_TYPES } from '../../kubernetes/volume-types';
import { listed } from '../../support/words';
import type { Rejection } from '../workload';

const LEVEL_LABEL = 'pod-security.kubernetes.io/enforce';
const VERSION_LABEL = 'pod-security.kubernetes.io/enforce-version';
const APP_ARMOR_ANNOTATION = 'container.apparmor.security.beta.kubernetes.io/';

/** The first releases in which the plugin, and two fields that it judges, work without a feature gate. */
const SINCE = { podSecurity: 23, appArmorProfile: 30, procMount: 33 };

const CONFINED_PROFILES = ['RuntimeDefault', 'Localhost'];
const BASELINE_CAPABILITIES = [
  ...['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE'],
  ...['SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT'],
];

/** By name, the version of the standards from which each is allowed. */
const SELINUX_TYPES = new Map([
  ['container_t', 0],
  ['container_init_t', 0],
  ['container_kvm_t', 0],
  ['container_engine_t', 31],
]);
const SAFE_SYSCTLS = new Map([
  ['kernel.shm_rmid_forced', 0],
  ['net.ipv4.ip_local_port_range', 0],
  ['net.ipv4.ip_unprivileged_port_start', 0],
  ['net.ipv4.ping_group_range', 0],
  ['net.ipv4.tcp_syncookies', 0],
  ['net.ipv4.ip_local_reserved_ports', 27],
  ['net.ipv4.tcp_fin_timeout', 29],
  ['net.ipv4.tcp_keepalive_intvl', 29],
  ['net.ipv4.tcp_keepalive_probes', 29],
  ['net.ipv4.tcp_keepalive_time', 29],
  ['net.ipv4.tcp_rmem', 32],
  ['net.ipv4.tcp_wmem', 32],
  ['net.ipv4.tcp_notsent_lowat', 37],
  ['net.ipv4.tcp_slow_start_after_idle', 37],
]);

/** A pod, and the versions by which it is judged. */
interface Review {
  readonly annotations: Labels;
  readonly spec: PodSpec;
  readonly containers: readonly Container[];

  /** Of the standards. */
  readonly version: MinorVersion;

  /** The API server drops the fields that it does not know before it judges the pod. */
  readonly clusterVersion: MinorVersion;
}

/** The changes that a pod needs. A control that it meets gives `false`. */
type Changes = (string | false)[];

function onContainers({ containers }: Review, change: string, needs: (each: Container) => unknown): string | false {
  const names = containers.filter(needs).map(({ name }) => name ?? '');
  return names.length > 0 && `${change} on container ${listed(names)}`;
}

function anywhere({ spec, containers }: Review, test: (context: SecurityContext) => unknown): boolean {
  return [spec, ...containers].some(({ securityContext }) => test(securityContext ?? {}));
}

function isUnconfined(profile: { readonly type?: string } | undefined): boolean {
  return profile !== undefined && !CONFINED_PROFILES.includes(profile.type ?? '');
}

/** Root in a user namespace of its own is not root on the node. */
function hasUserNamespace({ spec, version }: Review): boolean {
  return version >= 35 && spec.hostUsers === false;
}

function removeVolumes({ spec }: Review, types: readonly string[]): Changes {
  return types.map((type) => (spec.volumes ?? []).some((volume) => type in volume) && `remove the ${type} volume`);
}

function removeCapabilities(review: Review, allowed: readonly string[]): string | false {
  const added = review.containers.flatMap(({ securityContext }) => securityContext?.capabilities?.add ?? []);
  const forbidden = [...new Set(added)].filter((name) => !allowed.includes(name));
  return forbidden.length > 0 && `remove ${listed(forbidden)} from capabilities.add`;
}

function removeProcMount(review: Review): string | false {
  const isUnmasked = ({ procMount = 'Default' }: SecurityContext): boolean => procMount !== 'Default';
  return review.clusterVersion >= SINCE.procMount && anywhere(review, isUnmasked) && 'remove procMount';
}

function probesAnotherHost({ livenessProbe, readinessProbe, startupProbe, lifecycle }: Container): boolean {
  const handlers: (Handler | undefined)[] = [livenessProbe, readinessProbe, startupProbe];
  handlers.push(...Object.values<object>(lifecycle ?? {}));
  return handlers.some((handler) => handler?.httpGet?.host || handler?.tcpSocket?.host);
}

function baseline(review: Review): Changes {
  const { spec, annotations, version, clusterVersion } = review;
  const allows = (names: ReadonlyMap<string, MinorVersion>, name: string): boolean =>
    names.has(name) && version >= names.get(name)!;
  const hasCustomSeLinux = ({ seLinuxOptions: { type, user, role } = {} }: SecurityContext): unknown =>
    user || role || (type && !allows(SELINUX_TYPES, type));
  const sysctls = (spec.securityContext?.sysctls ?? []).filter(({ name }) => !allows(SAFE_SYSCTLS, name));
  const appArmorAnnotations = Object.entries(annotations).filter(
    ([key, value]) => key.startsWith(APP_ARMOR_ANNOTATION) && !/^(runtime\/default|localhost\/.*|)$/.test(value),
  );
  return [
    ...(['hostNetwork', 'hostPID', 'hostIPC'] as const).map((field) => spec[field] === true && `remove ${field}`),
    ...removeVolumes(review, ['hostPath']),
    onContainers(review, 'remove hostPort', ({ ports }) => ports?.some(({ hostPort }) => hostPort)),
    onContainers(review, 'remove privileged', ({ securityContext }) => securityContext?.privileged),
    version >= 34 && onContainers(review, 'remove host from the probes and hooks', probesAnotherHost),
    removeCapabilities(review, BASELINE_CAPABILITIES),
    !hasUserNamespace(review) && removeProcMount(review),
    anywhere(review, ({ windowsOptions }) => windowsOptions?.hostProcess) && 'remove hostProcess',
    anywhere(review, hasCustomSeLinux) && 'remove the custom type, user or role from seLinuxOptions',
    version >= 19 &&
      anywhere(review, ({ seccompProfile }) => isUnconfined(seccompProfile)) &&
      'remove the Unconfined seccompProfile',
    clusterVersion >= SINCE.appArmorProfile &&
      anywhere(review, ({ appArmorProfile }) => isUnconfined(appArmorProfile)) &&
      'remove the Unconfined appArmorProfile',
    ...appArmorAnnotations.map(([key]) => `remove the annotation ${key}`),
    ...sysctls.map(({ name }) => `remove the sysctl ${name}`),
  ];
}

function restrictedOnLinux(review: Review): Changes {
  const { spec, containers, version } = review;
  const lacksSeccomp = ({ securityContext }: PodSpec | Container): boolean =>
    securityContext?.seccompProfile === undefined;
  const mayEscalate = ({ securityContext }: Container): boolean => securityContext?.allowPrivilegeEscalation !== false;
  const keepsCapabilities = ({ securityContext }: Container): boolean =>
    !securityContext?.capabilities?.drop?.includes('ALL');
  return [
    version >= 8 && onContainers(review, 'set allowPrivilegeEscalation: false', mayEscalate),
    version >= 22 && onContainers(review, 'set capabilities.drop: [ALL]', keepsCapabilities),
    version >= 22 && removeCapabilities(review, ['NET_BIND_SERVICE']),
    version >= 19 && lacksSeccomp(spec) && containers.some(lacksSeccomp) && 'set seccompProfile.type: RuntimeDefault',
  ];
}

/** What `restricted` asks for beyond `baseline`. */
function restricted(review: Review): Changes {
  const { spec, containers, version } = review;
  const mayBeRoot =
    anywhere(review, ({ runAsNonRoot }) => runAsNonRoot === false) ||
    containers.some(({ securityContext }) => !(securityContext?.runAsNonRoot ?? spec.securityContext?.runAsNonRoot));
  const isRoot = version >= 23 && anywhere(review, ({ runAsUser }) => runAsUser === 0);
  const isWindows = version >= 25 && spec.os?.name === 'windows';
  return [
    ...(isWindows ? [] : restrictedOnLinux(review)),
    ...(hasUserNamespace(review) ? [] : [mayBeRoot && 'set runAsNonRoot: true', isRoot && 'remove runAsUser: 0']),
    removeProcMount(review),
    ...removeVolumes(review, NON_CORE_VOLUME_TYPES),
  ];
}

/** Why the level that a namespace enforces refuses the pods of a template, if it does. */
export function podSecurityRejection(
  namespaceLabels: Labels,
  { template: { metadata, spec = {} }, completedByOperator }: PodSet,
  clusterVersion: MinorVersion = Infinity,
): Rejection | undefined {
  const level = namespaceLabels[LEVEL_LABEL] ?? 'privileged';
  if (level === 'privileged' || clusterVersion < SINCE.podSecurity) return undefined;
  const pinned = /^v1\.(\d+)$/.exec(namespaceLabels[VERSION_LABEL] ?? '');
  const review: Review = {
    annotations: metadata?.annotations ?? {},
    spec,
    containers: [...(spec.initContainers ?? []), ...(spec.containers ?? [])],
    version: pinned ? Math.min(Number(pinned[1]), clusterVersion) : clusterVersion,
    clusterVersion,
  };
  // The plugin takes a level that it does not know for the strictest.
  // An operator adds security contexts that the template does not show, so only what `baseline` forbids is certain.
  const isRestricted = level !== 'baseline' && !completedByOperator;
  const changes = new Set([...baseline(review), ...(isRestricted ? restricted(review) : [])].filter(Boolean));
  if (changes.size === 0) return undefined;
  return {
    by: 'pod-security',
    cause: `the namespace enforces the Pod Security level ${level}${pinned ? ` of ${pinned[0]}` : ''}, which they do not meet`,
    remedy: `In the pod template, ${[...changes].join('; ')}. Or run it in a namespace with a lower level.`,
  };
}
