// The fields that the API server's validation lets no update change.
import { apiGroupOf } from '../kinds/kind-info';
import { parseQuantity } from '../kubernetes/quantity';
import { contradictions, differences } from '../kubernetes/stored';
import type { KubeObject, PodSpec, Quantity } from '../kubernetes/types';
import type { MinorVersion } from '../kubernetes/version';
import { ASSIGNED_ADDRESS } from '../kubernetes/well-known';

/** The versions of one object. At least one of `live` and `base` is there. */
export interface Versions {
  readonly wanted: KubeObject;

  /** `wanted`, with the fields of `live` that outlive the apply. */
  readonly applied: KubeObject;
  readonly live?: KubeObject;
  readonly base?: KubeObject;
  readonly version?: MinorVersion;

  /** For a claim, the size of its volume. */
  readonly capacity?: Quantity;
}

/** Picks fields, and leaves each at its path. */
type View = (object: KubeObject, versions: Versions) => unknown;

interface Immutable {
  readonly all: View;

  /** As much of them as a dump keeps. The default is all. */
  readonly dumped?: View;

  /** Admission adds to them, so the cluster's object need not be as it was written. */
  readonly isAddedTo?: boolean;

  /** The paths of fields that may change, but not as these do. */
  readonly limits?: (versions: Versions) => string[];
}

/** 1.34 accepts a change. The releases in between are given the benefit of the doubt. */
const LAST_WITH_FIXED_HISTORY_LIMIT = 31;
const ELASTIC_JOBS_SINCE = 27;
const RESIZABLE_SUSPENDED_JOBS_SINCE = 36;

export const STRATEGY_TYPE = 'spec.strategy.type';
export const CLAIM_SIZE = 'spec.resources.requests.storage';

function only(source: any, keys: readonly string[]): Record<string, unknown> {
  return Object.fromEntries(keys.map((key) => [key, source?.[key]]));
}

function without(source: any, keys: readonly string[]): any {
  return Object.fromEntries(Object.entries(source ?? {}).filter(([key]) => !keys.includes(key)));
}

/** Those of some fields that a dump has. A snapshot may lack them. */
function shownIn(live: any, keys: readonly string[]): string[] {
  return keys.filter((key) => live?.[key] !== undefined);
}

const selector: Immutable = { all: ({ spec }) => ({ spec: only(spec, ['selector']) }) };

function statefulSetFields({ version = Infinity }: Versions): string[] {
  return ['serviceName', ...(version <= LAST_WITH_FIXED_HISTORY_LIMIT ? ['revisionHistoryLimit'] : [])];
}

const statefulSet: Immutable = {
  all: ({ spec }, versions) => ({
    spec: {
      ...only(spec, ['selector', 'podManagementPolicy', ...statefulSetFields(versions)]),
      volumeClaimTemplates: spec.volumeClaimTemplates?.map((claim: KubeObject) => only(claim, ['metadata', 'spec'])),
    },
  }),
  dumped({ spec }, versions) {
    const live = versions.live!.spec;
    // The server gives every template a volumeMode, so a dump without one is a snapshot that dropped the labels too.
    const isWhole = live.volumeClaimTemplates?.[0]?.spec?.volumeMode !== undefined;
    return {
      spec: {
        ...only(spec, ['selector', 'podManagementPolicy', ...shownIn(live, statefulSetFields(versions))]),
        volumeClaimTemplates: spec.volumeClaimTemplates?.map((claim: KubeObject) => ({
          metadata: only(claim.metadata, ['name', ...(isWhole ? ['labels'] : [])]),
          spec: {
            ...only(claim.spec, ['accessModes', 'storageClassName', 'selector', ...(isWhole ? ['volumeMode'] : [])]),
            resources: only(claim.spec?.resources, ['requests']),
          },
        })),
      },
    };
  },
};

function dumpedOfPod(spec: PodSpec): object {
  const sized = (containers: PodSpec['containers']): unknown =>
    containers?.map(({ name, resources }) => ({ name, resources: only(resources, ['requests', 'limits']) }));
  return {
    ...only(spec, ['nodeSelector', 'affinity', 'tolerations', 'topologySpreadConstraints', 'priorityClassName']),
    containers: sized(spec.containers),
    initContainers: sized(spec.initContainers),
  };
}

/** Until a pod may be scheduled, it may be sent to other nodes. */
function withoutNodeChoice(spec: PodSpec): PodSpec {
  const rest = without(spec, ['nodeSelector', 'tolerations', 'schedulingGates']);
  return { ...rest, affinity: without(spec.affinity, ['nodeAffinity']) };
}

function withoutInContainers(spec: PodSpec, keys: readonly string[]): PodSpec {
  const [containers, initContainers] = [spec.containers, spec.initContainers].map((all) =>
    all?.map((container) => without(container, keys)),
  );
  return { ...spec, containers, initContainers };
}

function jobTemplate({ spec: { template } }: KubeObject, versions: Versions): { metadata?: any; spec: PodSpec } {
  const { live, base, version = Infinity } = versions;
  if (!(live ?? base)!.spec.suspend) return template;
  const spec = withoutNodeChoice(template.spec);
  return { spec: version >= RESIZABLE_SUSPENDED_JOBS_SINCE ? withoutInContainers(spec, ['resources']) : spec };
}

/** An apply that states no count leaves the cluster's. An indexed Job's may change along with its parallelism. */
function completionsOf({ spec }: KubeObject, { wanted, version = Infinity }: Versions): number | undefined {
  const { completions, parallelism = 1, completionMode } = wanted.spec;
  const isElastic = completionMode === 'Indexed' && completions === parallelism && version >= ELASTIC_JOBS_SINCE;
  if (completions === undefined || isElastic) return undefined;
  return spec.completions ?? (spec.parallelism === undefined ? 1 : undefined);
}

/** Each with the release from which it is on by default. */
const NEWER_JOB_FIELDS = { podFailurePolicy: 26, backoffLimitPerIndex: 29, successPolicy: 31, managedBy: 32 };

function jobFields({ version = Infinity }: Versions): string[] {
  const newer = Object.entries(NEWER_JOB_FIELDS).filter(([, since]) => version >= since);
  return ['selector', 'completionMode', ...newer.map(([field]) => field)];
}

const job: Immutable = {
  isAddedTo: true,
  all: (object, versions) => ({
    spec: {
      ...only(object.spec, jobFields(versions)),
      completions: completionsOf(object, versions),
      template: jobTemplate(object, versions),
    },
  }),
  dumped(object, versions) {
    const { metadata, spec } = jobTemplate(object, versions);
    const live = versions.live!.spec;
    return {
      spec: {
        ...only(object.spec, ['selector', ...shownIn(live, ['completionMode'])]),
        completions: live.completions === undefined ? undefined : completionsOf(object, versions),
        template: { metadata: only(metadata, ['labels']), spec: dumpedOfPod(spec) },
      },
    };
  },
};

/** A pod may get other images, a deadline and more tolerations. */
function fixedOfPod({ spec }: KubeObject, { live, base }: Versions): PodSpec {
  const kept = (base?.spec.tolerations ?? []).filter((earlier: unknown) =>
    spec.tolerations?.some((each: unknown) => differences(earlier, each).length === 0),
  );
  const fixed = {
    ...withoutInContainers(without(spec, ['activeDeadlineSeconds']), ['image', 'imagePullPolicy']),
    tolerations: kept,
  };
  const mayBeGated = base?.spec.schedulingGates?.length > 0 || (live !== undefined && !live.spec?.nodeName);
  return mayBeGated ? withoutNodeChoice(fixed) : fixed;
}

const pod: Immutable = {
  isAddedTo: true,
  all: (object, versions) => ({ spec: fixedOfPod(object, versions) }),
  dumped: (object, versions) => ({ spec: dumpedOfPod(fixedOfPod(object, versions)) }),
};

/** Those of some fields that both versions state. The server fills such a field in, or lets it be set once. */
function statedInBoth({ wanted, live, base }: Versions, keys: readonly string[]): string[] {
  return keys.filter((key) => [wanted, live ?? base!].every((each) => each.spec?.[key] !== undefined));
}

/** A request may be taken back while it is above the size that the volume has. */
function shrinks({ wanted, live, base, capacity }: Versions): boolean {
  const [to, from] = [wanted, live ?? base!].map(({ spec }) =>
    parseQuantity(spec?.resources?.requests?.storage ?? NaN),
  );
  if (to === undefined || from === undefined) return false;
  return to < from && (capacity === undefined || to <= parseQuantity(capacity)!);
}

function fixedOfClaim({ spec }: KubeObject, versions: Versions, shown: readonly string[]): object {
  return { spec: only(spec, ['accessModes', ...shown, ...statedInBoth(versions, ['storageClassName', 'volumeName'])]) };
}

const claim: Immutable = {
  all: (object, versions) => fixedOfClaim(object, versions, ['volumeMode', 'selector']),
  dumped: (object, versions) =>
    fixedOfClaim(object, versions, shownIn(versions.live!.spec, ['volumeMode', 'selector'])),
  limits: (versions) => (shrinks(versions) ? [CLAIM_SIZE] : []),
};

/** A Service that states no address keeps the one that it has, and an ExternalName has none. */
function changesAddress({ wanted, live, base }: Versions): boolean {
  const { clusterIP: to, type } = wanted.spec ?? {};
  if (!to || [type, (live ?? base!).spec?.type].includes('ExternalName')) return false;
  const stated = base && (base.spec?.clusterIP || ASSIGNED_ADDRESS);
  const dumped = live?.spec?.clusterIP;
  const from = dumped === undefined || (dumped === ASSIGNED_ADDRESS && stated !== 'None') ? (stated ?? dumped) : dumped;
  return from === ASSIGNED_ADDRESS ? to === 'None' : from !== undefined && from !== to;
}

const service: Immutable = {
  all: () => ({}),
  limits: (versions) => (changesAddress(versions) ? ['spec.clusterIP'] : []),
};

function undumped(all: View): Immutable {
  return { all, dumped: () => ({}) };
}

/** As one value, so that no key is named in a report. A Secret's `stringData` becomes `data`. */
function frozenData(object: any, { base }: Versions): object {
  if (!(base as any).immutable) return {};
  const encoded = Object.entries(object.stringData ?? {}).map(([key, text]) => [
    key,
    Buffer.from(String(text)).toString('base64'),
  ]);
  const entries = Object.entries({ ...object.data, ...object.binaryData, ...Object.fromEntries(encoded) });
  // SOPS encrypts the same text differently each time.
  return { immutable: object.immutable, data: (base as any).sops ? undefined : JSON.stringify(entries.sort()) };
}

const binding = undumped((object: any) => ({ roleRef: only(object.roleRef, ['kind', 'name']) }));

/** A server-side apply leaves a `rollingUpdate` that it never set, such as the default one, and Recreate allows none. */
function keepsRollingUpdate({ wanted, live }: Versions): boolean {
  const { side, others = [] } = live?.lastApply ?? {};
  const stays = others.includes('spec.strategy') || others.includes('spec.strategy.rollingUpdate');
  const isRolling = live?.spec.strategy?.rollingUpdate !== undefined;
  return side === 'server' && stays && isRolling && wanted.spec.strategy?.type === 'Recreate';
}

const BY_KIND: Readonly<Record<string, Immutable>> = {
  'apps/Deployment': { ...selector, limits: (versions) => (keepsRollingUpdate(versions) ? [STRATEGY_TYPE] : []) },
  'apps/DaemonSet': selector,
  'apps/ReplicaSet': selector,
  'apps/StatefulSet': statefulSet,
  'batch/Job': job,
  '/Pod': pod,
  '/PersistentVolumeClaim': claim,
  '/Service': service,
  '/ConfigMap': undumped(frozenData),
  '/Secret': undumped((object, versions) => ({
    type: (object as any).type || 'Opaque',
    ...frozenData(object, versions),
  })),
  'rbac.authorization.k8s.io/RoleBinding': binding,
  'rbac.authorization.k8s.io/ClusterRoleBinding': binding,
  'node.k8s.io/RuntimeClass': undumped((object) => only(object, ['handler'])),
  'networking.k8s.io/IngressClass': undumped(({ spec }) => ({ spec: only(spec, ['controller']) })),
  'scheduling.k8s.io/PriorityClass': { all: (object) => only(object, ['value', 'preemptionPolicy']) },
  'storage.k8s.io/StorageClass': {
    all: (object) => only(object, ['provisioner', 'volumeBindingMode', 'reclaimPolicy', 'parameters']),
    dumped: (object) => only(object, ['provisioner', 'volumeBindingMode']),
  },
};

/** The paths of the fields that an apply would change, and may not. The base speaks for what a dump leaves out. */
export function refusedFields(versions: Versions): string[] {
  const { wanted, applied, live, base } = versions;
  const immutable = BY_KIND[`${apiGroupOf(wanted)}/${wanted.kind}`];
  if (immutable === undefined) return [];
  const { all, dumped = all, isAddedTo, limits } = immutable;
  const againstLive = (object: KubeObject): string[] =>
    live === undefined
      ? []
      : (isAddedTo ? contradictions : differences)(dumped(live, versions), dumped(object, versions));
  const seen = againstLive(isAddedTo ? wanted : applied);
  const beyondLimits = limits?.(versions) ?? [];
  if (base === undefined) return [...seen, ...beyondLimits];

  // The cluster is as the manifests want it, and not as the base has it: someone has made the object anew already.
  if (seen.length === 0 && againstLive(base).length > 0) return beyondLimits;
  const written = differences(all(base, versions), all(wanted, versions));
  return isAddedTo ? written : [...new Set([...seen, ...written, ...beyondLimits])].sort();
}
