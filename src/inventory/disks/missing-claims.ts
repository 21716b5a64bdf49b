import { podSetsOf } from '../../kinds';
import { nameOf } from '../../kinds/kind-info';
import { cached } from '../../support/collections';
import type { Catalog } from '../catalog';
import type { CheckInput } from '../input';
import { claimNamesOf, hasFinished, sharedClaimNamesOf } from '../live/dumped-pods';
import type { Workload } from '../workload';

const KIND = 'PersistentVolumeClaim';

/** Tells whether a claim that pods mount by name exists, or will. */
export class MissingClaims {
  private readonly pruned: ReadonlySet<string>;

  /** The input has every claim that there will be. */
  private readonly isComplete: boolean;
  private mounted?: ReadonlySet<string>;
  private readonly prefixesByNamespace = new Map<string, string[]>();

  constructor(
    private readonly catalog: Catalog,
    private readonly input: CheckInput,
  ) {
    const pruned = (input.pruned ?? []).map(({ object }) => object).filter(({ kind }) => kind === KIND);
    this.pruned = new Set(pruned.map((claim) => this.keyOf(claim.metadata?.namespace, nameOf(claim))));
    this.isComplete = catalog.clusterLists(KIND) && !input.mayLack?.has('workloads');
  }

  /** Whether the input shows that there is no such claim. */
  public has(namespace: string, name: string): boolean {
    return (this.isComplete || this.pruned.has(this.keyOf(namespace, name))) && !this.isSeen(namespace, name);
  }

  /** The claims that a workload of the manifests mounts, and of which the input says nothing. */
  public unshown({ subject, namespace, set }: Workload): string[] {
    if (this.isComplete || subject.fromCluster || this.input.nodes.length + this.input.nodePools.length === 0) {
      return [];
    }
    return sharedClaimNamesOf(set).filter((name) => !this.isSeen(namespace, name) && !this.has(namespace, name));
  }

  private keyOf(namespace: string | undefined, name: string): string {
    return `${namespace || this.input.namespace}/${name}`;
  }

  private isSeen(namespace: string, name: string): boolean {
    if (this.catalog.find(KIND, namespace, name) !== undefined) return true;
    const key = this.keyOf(namespace, name);
    const isMade = this.prefixesIn(namespace).some((prefix) => name.startsWith(prefix));
    return isMade || (!this.pruned.has(key) && this.mountedNow().has(key));
  }

  /** A pod gets no node before its claims exist. */
  private mountedNow(): ReadonlySet<string> {
    this.mounted ??= new Set(
      this.input.pods
        .filter((pod) => pod.spec?.nodeName && !hasFinished(pod))
        .flatMap(({ metadata, spec }) => claimNamesOf(spec!).map((name) => this.keyOf(metadata?.namespace, name))),
    );
    return this.mounted;
  }

  /** How the claims start that StatefulSets and operators make. */
  private prefixesIn(namespace: string): string[] {
    return cached(this.prefixesByNamespace, namespace, () =>
      this.catalog
        .inNamespace(namespace)
        .flatMap(({ object }) => podSetsOf(object, this.catalog.siblingsIn(namespace)) ?? [])
        .filter(({ volumeClaims }) => volumeClaims)
        .flatMap((set) => [
          ...(set.claimTemplates ?? []).map(({ name }) => `${name}-${set.name}-`),
          ...(set.completedByOperator ? [`${set.name}-`] : []),
        ]),
    );
  }
}
