// Which pods a Service sends traffic to.
import type { Catalog, Subject } from './catalog';
import { type PodLabels, podLabelsOf, type Workload } from './workload';
import { LabelIndex } from '../kubernetes/label-index';
import { withoutPerPodLabels } from '../kubernetes/selectors';
import type { Labels } from '../kubernetes/types';

const POD_NAME_LABEL = 'statefulset.kubernetes.io/pod-name';

export interface ServiceSpec {
  readonly selector?: Labels;
  readonly type?: string;
  readonly internalTrafficPolicy?: string;
  readonly publishNotReadyAddresses?: boolean;
  readonly ports?: readonly { readonly name?: string }[];
}

export interface Service {
  readonly subject: Subject;
  readonly spec: ServiceSpec;
  readonly selector: Labels;
}

/** Undefined for a Service that finds its endpoints otherwise than by a selector. */
export function serviceOf(subject: Subject | undefined): Service | undefined {
  const spec: ServiceSpec = subject?.object.spec ?? {};
  const { selector = {}, type } = spec;
  if (subject?.object.apiVersion !== 'v1' || type === 'ExternalName') return undefined;
  return Object.keys(selector).length > 0 ? { subject, spec, selector } : undefined;
}

/** The report is about it, and it serves more than metrics. */
export function isReportedWithTraffic({ subject, spec: { ports = [] } }: Service): boolean {
  return subject.reported && (ports.length === 0 || ports.some(({ name }) => !name?.endsWith('metrics')));
}

/** Vault, Patroni, Redis and their like label the elected pod while they run, so no template has such a label. */
function isSetAtRunTime(key: string, value: string): boolean {
  return (
    /active|leader|master|primary|pod-template-hash/i.test(key) ||
    /^(active|leader|master|primary|replica|slave|standby)$/.test(value)
  );
}

export function withoutElectedLabels(selector: Labels): Labels {
  return Object.fromEntries(Object.entries(selector).filter(([key, value]) => !isSetAtRunTime(key, value)));
}

/** The Services that select pods, of the manifests or the cluster, and the workloads behind them. */
export class Services {
  public readonly all: readonly Service[];
  private readonly index: LabelIndex<PodLabels>;

  constructor(catalog: Catalog, workloads: readonly Workload[]) {
    this.all = catalog.everything('', 'Service').flatMap((subject) => serviceOf(subject) ?? []);
    this.index = new LabelIndex(this.all.length === 0 ? [] : workloads.flatMap(podLabelsOf));
  }

  /** Those that have a workload. */
  public get namespaces(): string[] {
    return this.index.namespaces;
  }

  public backendsOf({ subject, selector }: Service): Workload[] {
    return this.select(subject.namespace, selector);
  }

  /** The workloads some of whose pods have given labels. A label of one member counts for its StatefulSet. */
  public select(namespace: string, selector: Labels): Workload[] {
    const member = selector[POD_NAME_LABEL];
    const found = this.index.select(namespace, { matchLabels: withoutPerPodLabels(selector) });
    return [...new Set(found.map(({ workload }) => workload))].filter(
      ({ set }) => member === undefined || member.includes(set.name),
    );
  }
}
