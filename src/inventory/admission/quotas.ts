// ResourceQuotas, as far as they limit pods.
import { amountOf, containersOf, limitsAsRequests, podRequestsOf, requestOf } from '../../kubernetes/pod-requests';
import { meetsRequirement } from '../../kubernetes/selectors';
import { affinityTermsOf } from '../../kubernetes/terms';
import type { PodSpec, ResourceList, ResourceRequirements } from '../../kubernetes/types';
import { groupBy } from '../../support/collections';
import type { Catalog, Subject } from '../catalog';
import type { Rejection } from '../workload';

interface Scope {
  readonly scopeName: string;
  readonly operator: string;
  readonly values?: readonly string[];
}

interface QuotaSpec {
  readonly hard?: ResourceList;
  readonly scopes?: readonly string[];
  readonly scopeSelector?: { readonly matchExpressions?: readonly Scope[] };
}

/** One line of a quota's `hard`. */
export interface QuotaLimit {
  readonly quota: Subject;

  /** As written, such as `requests.cpu`. */
  readonly name: string;

  /** What it counts: `cpu`, `pods`. */
  readonly resource: string;
  readonly counts: 'requests' | 'limits' | 'pods';
  readonly hard: number;
  readonly scopes: readonly Scope[];
}

export interface QuotaCharge {
  readonly limit: QuotaLimit;
  readonly amount: number;
}

function measureOf(name: string): Pick<QuotaLimit, 'resource' | 'counts'> | undefined {
  if (name === 'pods' || name === 'count/pods') return { resource: 'pods', counts: 'pods' };
  if (/^(cpu|memory|ephemeral-storage|hugepages-.+)$/.test(name)) return { resource: name, counts: 'requests' };
  const [, counts, resource] = /^(requests|limits)\.(.+)$/.exec(name) ?? [];
  // `requests.storage` counts claims.
  return resource === undefined || resource === 'storage'
    ? undefined
    : { resource, counts: counts as 'requests' | 'limits' };
}

function limitsOf(quota: Subject): QuotaLimit[] {
  const { hard = {}, scopes: names = [], scopeSelector }: QuotaSpec = quota.object.spec ?? {};
  const scopes = [
    ...names.map((scopeName) => ({ scopeName, operator: 'Exists' })),
    ...(scopeSelector?.matchExpressions ?? []),
  ];
  return Object.entries(hard).flatMap(([name, quantity]) => {
    const measure = measureOf(name);
    return measure ? [{ quota, name, ...measure, hard: amountOf(measure.resource, quantity), scopes }] : [];
  });
}

function isBestEffort(spec: PodSpec): boolean {
  const asks = (resources: ResourceRequirements | undefined): boolean =>
    ['cpu', 'memory'].some((name) => amountOf(name, requestOf(resources, name)) > 0);
  return !asks(spec.resources) && !containersOf(spec).some(({ resources }) => asks(resources));
}

function inScope(spec: PodSpec, { scopeName, operator, values }: Scope): boolean {
  switch (scopeName) {
    case 'Terminating':
      return spec.activeDeadlineSeconds !== undefined;
    case 'NotTerminating':
      return spec.activeDeadlineSeconds === undefined;
    case 'BestEffort':
      return isBestEffort(spec);
    case 'NotBestEffort':
      return !isBestEffort(spec);
    case 'PriorityClass':
      return meetsRequirement({ key: scopeName, operator, values }, spec.priorityClassName);
    case 'CrossNamespacePodAffinity':
      return affinityTermsOf(spec).some(
        (term) => Boolean(term.namespaces?.length) || term.namespaceSelector !== undefined,
      );
    default:
      return false;
  }
}

function amountFor({ resource, counts }: QuotaLimit, spec: PodSpec): number {
  if (counts === 'pods') return 1;
  const { cpu, memory, others } = podRequestsOf(counts === 'limits' ? limitsAsRequests(spec) : spec);
  return new Map([['cpu', cpu], ['memory', memory], ...others]).get(resource) ?? 0;
}

export class Quotas {
  private readonly byNamespace: ReadonlyMap<string, QuotaLimit[]>;

  constructor(catalog: Catalog) {
    this.byNamespace = groupBy(
      catalog.everything('', 'ResourceQuota').flatMap(limitsOf),
      ({ quota }) => quota.namespace,
    );
  }

  /** What one pod adds to the quotas of its namespace. */
  public chargesOf(spec: PodSpec, namespace: string): QuotaCharge[] {
    return this.limitsOn(spec, namespace)
      .map((limit) => ({ limit, amount: amountFor(limit, spec) }))
      .filter(({ amount }) => amount > 0);
  }

  /** Under a quota on CPU or memory, every container must state its amount. */
  public rejectionOf(spec: PodSpec, namespace: string): Rejection | undefined {
    if (Object.keys({ ...spec.resources?.requests, ...spec.resources?.limits }).length > 0) return undefined;
    for (const { quota, name, resource, counts } of this.limitsOn(spec, namespace)) {
      if (counts === 'pods' || (resource !== 'cpu' && resource !== 'memory')) continue;
      const silent = containersOf(spec).find(({ resources }) => resources?.[counts]?.[resource] === undefined);
      if (silent === undefined) continue;
      return {
        by: 'quota',
        cause: `ResourceQuota ${quota.name} limits ${name}, and container ${silent.name} does not state it`,
        remedy: `Set resources.${counts}.${resource} on every container, or give the namespace a LimitRange with defaults.`,
      };
    }
    return undefined;
  }

  private limitsOn(spec: PodSpec, namespace: string): QuotaLimit[] {
    return (this.byNamespace.get(namespace) ?? []).filter(({ scopes }) =>
      scopes.every((scope) => inScope(spec, scope)),
    );
  }
}
