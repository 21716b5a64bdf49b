import { describe, Entry, Inventory } from './inventory';
import type { KubeObject } from '../../kubernetes/types';
import { cached, groupBy } from '../../support/collections';
import { PodSet, Target, targetOf } from '../../targets';
import { apiGroupOf } from '../../targets/target';

/** One place to write placement, and the pods that it reaches. */
export interface Workload {
  /** The object that holds the placement fields, and its kind. */
  readonly entry: Entry;
  readonly target: Target;

  /** The object that runs the pods: the same, or a Rollout that takes its template from there. */
  readonly owner: Entry;
  readonly pods: PodSet;
}

/** Tells what workload an object stands for, among some kinds. */
export class Workloads {
  private readonly sources = new Map<Entry, Entry>();
  private readonly borrowers = new Map<Entry, Entry>();
  private readonly pods = new Map<Entry, PodSet | undefined>();

  public constructor(public readonly inventory: Inventory, private readonly targets: readonly Target[]) {
    const named = new Map<string, Map<string, Entry[]>>();
    for (const borrower of this.entriesOf((target) => target.borrowsTemplate)) {
      const { kind, name } = this.podsOf(borrower)?.supersedes ?? {};
      if (kind === undefined) continue;
      const candidates = cached(named, kind, () => byName(inventory.ofKind(kind))).get(`${borrower.namespace}/${name}`);
      const source = candidates?.find(({ holder }) => holder.chart === borrower.holder.chart) ?? candidates?.[0];
      if (source === undefined || this.targetOf(source) === undefined) continue;
      this.sources.set(borrower, source);
      this.borrowers.set(source, borrower);
    }
  }

  public targetOf({ json }: { readonly json: Pick<KubeObject, 'apiVersion' | 'kind'> }): Target | undefined {
    return typeof json.apiVersion === 'string' ? targetOf(json, this.targets) : undefined;
  }

  /** Every object in the app whose kind passes `test`. */
  public entriesOf(test: (target: Target) => boolean | undefined): Entry[] {
    return this.targets.filter(test).flatMap((target) => this.inventory.ofKind(target.kind).filter((entry) => this.targetOf(entry) === target));
  }

  /** Undefined where the object is too malformed to tell. */
  public podsOf(entry: Entry): PodSet | undefined {
    return cached(this.pods, entry, () => {
      const target = this.targetOf(entry)!;
      const siblings = this.inventory.siblingsOf(entry);
      try {
        return target.governedPods?.(entry.json, siblings) ?? target.podSets(entry.json, siblings)[0];
      } catch (error) {
        if (error instanceof TypeError) return undefined;
        throw error;
      }
    });
  }

  /** The two ends of a `workloadRef` go by either's name. */
  public namesOf(entry: Entry): string[] {
    return [entry, this.sources.get(entry), this.borrowers.get(entry)].flatMap((each) => each?.json.metadata?.name ?? []);
  }

  /** The workload of an object of a known kind. */
  public of(given: Entry, errors: string[]): Workload | undefined {
    const entry = this.sources.get(given) ?? given;
    const owner = this.borrowers.get(entry) ?? entry;
    const pods = this.podsOf(owner);
    if (pods === undefined) {
      errors.push(`${describe(owner)} has a map where a list belongs, or the reverse: correct it against the schema of its kind.`);
      return undefined;
    }
    if (pods.supersedes !== undefined && owner === entry) {
      const { kind, name } = pods.supersedes;
      errors.push(`${describe(owner)} takes its pod template from ${kind} ${name}, which is no workload that others wrote in namespace `
        + `${owner.namespace} of this app: add it to the app, or leave the ${owner.json.kind} out with names.`);
      return undefined;
    }
    return { entry, target: this.targetOf(entry)!, owner, pods };
  }
}

function byName(entries: readonly Entry[]): Map<string, Entry[]> {
  return groupBy(entries.filter(({ json }) => apiGroupOf(json) === 'apps'), ({ namespace, json }) => `${namespace}/${json.metadata?.name}`);
}
