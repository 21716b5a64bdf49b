import { selectorOfBudget } from '../../kubernetes/selectors';
import type { Labels, LabelSelector } from '../../kubernetes/types';
import { SelectorIndex } from '../../policy/selector-index';
import type { AppObject } from '../app-objects';

// Charts often write the release's namespace on some objects and none on others, though all end up in the same one.

/** Stand-ins for a namespace in an index: `own` to file an object under, `others` to find those of its release that differ in naming one. */
export function releaseKeys({ holder, json }: AppObject): { own: string[]; others: string[] } {
  const { scope } = holder.node;
  if (scope === undefined || !('releaseName' in scope)) return { own: [], others: [] };
  const named = [`named:${scope.node.path}`];
  const unnamed = [`unnamed:${scope.node.path}`];
  return json.metadata?.namespace ? { own: named, others: unnamed } : { own: unnamed, others: named };
}

/** The budgets among some objects, each under its namespace and its release's stand-in for one. */
export class BudgetIndex {
  private readonly index = new SelectorIndex<{ namespace: string; selector: LabelSelector; entry: AppObject }>();

  public constructor(entries: readonly AppObject[]) {
    for (const entry of entries) {
      const selector = entry.json.kind === 'PodDisruptionBudget' ? selectorOfBudget(entry.json) : undefined;
      if (!selector) continue;
      for (const namespace of [entry.namespace, ...releaseKeys(entry).own]) {
        this.index.add({ namespace, selector, entry });
      }
    }
  }

  public over(namespaces: readonly string[], podLabels: Labels): AppObject[] {
    return namespaces.flatMap((namespace) => this.index.matching(namespace, podLabels)).map(({ entry }) => entry);
  }
}
