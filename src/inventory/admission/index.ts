import type { PodSet } from '../../kinds';
import type { Pod, PodSpec } from '../../kubernetes/types';
import type { MinorVersion } from '../../kubernetes/version';
import type { Catalog } from '../catalog';
import type { DumpedPod } from '../live/dumped-pods';
import type { PodTemplate } from '../live/live-pod';
import type { Rejection } from '../workload';
import { admit, containerLimitsOf } from './defaults';
import { podSecurityRejection } from './pod-security';
import { Priorities } from './priorities';
import { Quotas } from './quotas';
import { outsideLimitRange, repeatedLabelKey } from './rejection';

/** What the API server does to a new pod: what it adds, and what it refuses. */
export class Admission {
  public readonly priorities: Priorities;
  public readonly quotas: Quotas;

  constructor(
    private readonly catalog: Catalog,
    private readonly version: MinorVersion | undefined,
    pods: readonly Pod[],
  ) {
    this.priorities = new Priorities(catalog, pods);
    this.quotas = new Quotas(catalog);
  }

  public withDefaults(written: PodSpec, namespace: string): PodSpec {
    const spec = admit(written, {
      version: this.version,
      runtimeClass: this.catalog.findClusterWide('RuntimeClass', written.runtimeClassName ?? '')?.object,
      limitRanges: this.catalog.siblingsIn(namespace).ofKind('LimitRange'),
    });
    return this.priorities.resolve(spec);
  }

  /** Each template of some live pods, completed. They were admitted once, but an older snapshot lacks their priority. */
  public ofLivePods(pods: readonly DumpedPod[]): Map<PodTemplate, PodTemplate> {
    const templates = [...new Set(pods.map(({ template }) => template))];
    return new Map(
      templates.map((each) => [each, { labels: each.labels, spec: this.priorities.ofLivePod(each.spec) }]),
    );
  }

  public rejectionOf(set: PodSet, { labels, spec }: PodTemplate, namespace: string): Rejection | undefined {
    const limitRanges = this.catalog.siblingsIn(namespace).ofKind('LimitRange');
    const options = { clusterVersion: this.version, completedByOperator: set.completedByOperator };
    return (
      repeatedLabelKey(spec, labels) ??
      outsideLimitRange(spec, containerLimitsOf(limitRanges)) ??
      podSecurityRejection(this.catalog.namespaceLabels(namespace), set.template, options) ??
      this.priorities.rejectionOf(spec) ??
      this.quotas.rejectionOf(spec, namespace)
    );
  }
}
