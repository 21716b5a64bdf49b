import { type PodClass, withLabelKeys } from './pods';
import { type Membership, Tally, type Topology } from './topology';
import { LabelIndex } from '../kubernetes/label-index';
import { isEmptySelector, matchesSelector } from '../kubernetes/selectors';
import type { LabelSelector, Labels, PodAffinityTerm } from '../kubernetes/types';
import { cached } from '../support/collections';

export const NAMESPACE_NAME_LABEL = 'kubernetes.io/metadata.name';

/** The pods that a selector asks for, in some namespaces. */
export interface PodQuery {
  readonly namespaces: readonly string[];
  readonly selector?: LabelSelector;
}

/** Resolves selectors to pod classes, once, and hands out the tallies that count them. All tallies are made before any pod is bound. */
export class Census {
  private readonly all: LabelIndex<PodClass>;
  private readonly ids: Map<PodClass, number>;
  private readonly selections = new Map<string, readonly PodClass[]>();
  private readonly groups = new Map<string, readonly PodClass[]>();
  private readonly tallies = new Map<readonly PodClass[], Map<Topology | Membership, Tally>>();

  constructor(classes: readonly PodClass[], private readonly namespaceLabels: ReadonlyMap<string, Labels>) {
    this.all = new LabelIndex(classes);
    this.ids = new Map(classes.map((podClass, id) => [podClass, id]));
  }

  public select(query: PodQuery): readonly PodClass[] {
    return cached(this.selections, JSON.stringify(query), () =>
      this.group(query.namespaces.flatMap((namespace) => this.all.select(namespace, query.selector))));
  }

  /** The one array that stands for these classes, so that all who count them share a tally. */
  public group(classes: readonly PodClass[]): readonly PodClass[] {
    return cached(this.groups, classes.map((podClass) => this.ids.get(podClass)).join(), () => classes);
  }

  public tally(group: readonly PodClass[], topology: Topology, membership?: Membership): Tally {
    return cached(cached(this.tallies, group, () => new Map<Topology | Membership, Tally>()), membership ?? topology, () => {
      const tally = new Tally(group, topology, membership);
      for (const podClass of group) podClass.tallies.push(tally);
      return tally;
    });
  }

  /** What an affinity term of a pod asks for. */
  public queryOf(term: PodAffinityTerm, { namespace, labels }: PodClass): PodQuery {
    const selector = withLabelKeys(withLabelKeys(term.labelSelector, term.matchLabelKeys, labels), term.mismatchLabelKeys, labels, 'NotIn');
    const { namespaces = [], namespaceSelector } = term;
    if (namespaceSelector === undefined) return { namespaces: namespaces.length > 0 ? [...new Set(namespaces)] : [namespace], selector };
    const selected = (name: string): boolean => namespaces.includes(name) || isEmptySelector(namespaceSelector)
      || matchesSelector(namespaceSelector, { ...this.namespaceLabels.get(name), [NAMESPACE_NAME_LABEL]: name });
    return { namespaces: this.all.namespaces.filter(selected), selector };
  }
}
