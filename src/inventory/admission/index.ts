import type { PodSet } from '../../kinds';
import type { ClaimTemplate } from '../../kinds/pod-set';
import type { Pod, PodSpec } from '../../kubernetes/types';
import type { MinorVersion } from '../../kubernetes/version';
import type { Catalog } from '../catalog';
import type { DumpedPod } from '../live/dumped-pods';
import type { PodTemplate } from '../live/live-pod';
import { forFargate } from '../nodes/on-demand';
import type { Rejection } from '../workload';
import { admit, withoutNewerFields } from './defaults';
import { claimOutsideLimitRange, podOutsideLimitRange } from './limit-ranges';
import { podSecurityRejection } from './pod-security';
import { Priorities } from './priorities';
import { Quotas } from './quotas';

/** The mistake that the API server finds only when a pod is made, so that the workload applies and never gets one. */
function repeatedLabelKey({ spec, labels }: PodTemplate): Rejection | undefined {
  for (const { labelSelector, matchLabelKeys } of topologyRulesOf(spec)) {
    const repeated = matchLabelKeys?.find(
      (key) => labelValue(labels, key) !== undefined && keysOf(labelSelector).includes(key),
    );
    if (repeated === undefined) continue;
    return {
      by: 'validation',
      cause: `the API server refuses them, since ${repeated} is both in matchLabelKeys and in the labelSelector beside it`,
      remedy: `Remove ${repeated} from matchLabelKeys.`,
    };
  }
  return undefined;
}
import { keysOf, labelValue } from '../../kubernetes/selectors';
import { topologyRulesOf } from '../../kubernetes/terms';

/** What the API server does to a new pod: what it adds, and what it refuses. */
export class Admission {
  public readonly priorities: Priorities;
  public readonly quotas: Quotas;

  constructor(
    private readonly catalog: Catalog,
    private readonly version: MinorVersion | undefined,
    pods: readonly Pod[],
    private readonly isAllFargate = false,
  ) {
    this.priorities = new Priorities(catalog, pods);
    this.quotas = new Quotas(catalog);
  }

  public withDefaults(written: PodSpec, namespace: string): PodSpec {
    const spec = this.version === undefined ? written : withoutNewerFields(written, this.version);
    const runtimeClass = this.catalog.findClusterWide('RuntimeClass', spec.runtimeClassName ?? '')?.object;
    return this.priorities.resolve(admit(spec, this.catalog.siblingsIn(namespace).ofKind('LimitRange'), runtimeClass));
  }

  /** A pod's spec as its scheduler reads it. */
  public asScheduled(spec: PodSpec): PodSpec {
    return forFargate(spec, this.isAllFargate);
  }

  /** Each template of some live pods, completed. They were admitted once, but a snapshot may lack their priority. */
  public ofLivePods(pods: readonly DumpedPod[], isDaemon: boolean): Map<PodTemplate, PodTemplate> {
    const templates = [...new Set(pods.map(({ template }) => template))];
    const complete = (spec: PodSpec): PodSpec => this.priorities.ofLivePod(isDaemon ? spec : this.asScheduled(spec));
    return new Map(templates.map((each) => [each, { labels: each.labels, spec: complete(each.spec) }]));
  }

  public rejectionOf(set: PodSet, { labels, spec }: PodTemplate, namespace: string): Rejection | undefined {
    const limitRanges = this.catalog.siblingsIn(namespace).ofKind('LimitRange');
    return (
      repeatedLabelKey({ labels, spec }) ??
      podOutsideLimitRange(spec, limitRanges) ??
      claimOutsideLimitRange(this.newClaimsOf(set, namespace), limitRanges) ??
      podSecurityRejection(this.catalog.namespaceLabels(namespace), set, this.version) ??
      this.priorities.rejectionOf(spec) ??
      this.quotas.rejectionOf(spec, namespace)
    );
  }

  /** Claims that are there were admitted once, perhaps before the LimitRange came. */
  private newClaimsOf({ name, claimTemplates = [], firstOrdinal = 0 }: PodSet, namespace: string): ClaimTemplate[] {
    const isUnknown = !this.catalog.clusterLists('PersistentVolumeClaim');
    if (isUnknown && this.catalog.find('StatefulSet', namespace, name)?.live !== undefined) return [];
    return claimTemplates.filter(
      (template) => !this.catalog.find('PersistentVolumeClaim', namespace, `${template.name}-${name}-${firstOrdinal}`),
    );
  }
}
