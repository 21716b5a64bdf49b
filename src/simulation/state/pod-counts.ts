import type { PodClass } from './pods';
import { DomainCounts, type EligibleDomains, type Topology } from './topology';
import { LabelIndex } from '../../kubernetes/label-index';
import { isEmptySelector, matchesSelector, withLabelKeys } from '../../kubernetes/selectors';
import type { Labels, LabelSelector, PodAffinityTerm } from '../../kubernetes/types';

import { NAMESPACE_NAME_LABEL } from '../../kubernetes/well-known';
import { cached } from '../../support/collections';

/** The pods that a selector asks for, in some namespaces. */
export interface PodQuery {
  readonly namespaces: readonly string[];
  readonly selector?: LabelSelector;
}

/** Resolves selectors to pod classes, once, and hands out the counters that count them. All counters are made before any pod is bound. */
export class PodCounts {
  private readonly all: LabelIndex<PodClass>;
  private readonly ids: Map<PodClass, number>;
  private readonly selections = new Map<string, readonly PodClass[]>();
  private readonly groups = new Map<string, readonly PodClass[]>();
  private readonly counters = new Map<readonly PodClass[], Map<Topology | EligibleDomains, DomainCounts>>();

  constructor(
    classes: readonly PodClass[],
    private readonly namespaceLabels: ReadonlyMap<string, Labels>,
  ) {
    this.all = new LabelIndex(classes);
    this.ids = new Map(classes.map((podClass, id) => [podClass, id]));
  }

  public select(query: PodQuery): readonly PodClass[] {
    return cached(this.selections, JSON.stringify(query), () =>
      this.group(query.namespaces.flatMap((namespace) => this.all.select(namespace, query.selector))),
    );
  }

  /** The one array that stands for these classes, so that all who count them share a counter. */
  public group(classes: readonly PodClass[]): readonly PodClass[] {
    return cached(this.groups, classes.map((podClass) => this.ids.get(podClass)).join(), () => classes);
  }

  public counter(group: readonly PodClass[], topology: Topology, eligibleDomains?: EligibleDomains): DomainCounts {
    return cached(
      cached(this.counters, group, () => new Map<Topology | EligibleDomains, DomainCounts>()),
      eligibleDomains ?? topology,
      () => {
        const counter = new DomainCounts(group, topology, eligibleDomains);
        for (const podClass of group) podClass.counters.push(counter);
        return counter;
      },
    );
  }

  /** What an affinity term of a pod asks for. */
  public queryOf(term: PodAffinityTerm, { namespace, labels }: PodClass): PodQuery {
    const selector = withLabelKeys(
      withLabelKeys(term.labelSelector, term.matchLabelKeys, labels),
      term.mismatchLabelKeys,
      labels,
      'NotIn',
    );
    const { namespaces = [], namespaceSelector } = term;
    if (namespaceSelector === undefined) {
      return { namespaces: namespaces.length > 0 ? [...new Set(namespaces)] : [namespace], selector };
    }
    const selected = (name: string): boolean =>
      namespaces.includes(name) ||
      isEmptySelector(namespaceSelector) ||
      matchesSelector(namespaceSelector, { ...this.namespaceLabels.get(name), [NAMESPACE_NAME_LABEL]: name });
    return { namespaces: this.all.namespaces.filter(selected), selector };
  }
}
