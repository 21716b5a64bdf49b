import type { IConstruct } from 'constructs';
import { KindInfo, Path, PodSet, workloadKindOf } from '../../kinds';
import { apiGroupOf } from '../../kinds/kind-info';
import { KNOWN_WORKLOAD_KINDS } from '../../kinds/known';
import { valueAt } from '../../kinds/layout';
import type { KubeObject } from '../../kubernetes/types';
import { cached, groupBy } from '../../support/collections';
import { isRecord } from '../../support/values';
import { problem } from '../../validation/problems';
import { AppObject, AppObjects, describe, nearest } from '../app-objects';
import { ourLenderTo } from '../borrowers';

/** One place to write placement, and the pods that it reaches. */
export interface PlacementTarget {
  /** The object that holds the placement fields, and its kind. */
  readonly entry: AppObject;
  readonly target: KindInfo;

  /** The object that runs the pods: the same, or a Rollout that takes its template from there. */
  readonly owner: AppObject;
  readonly ownerKind: KindInfo;
  readonly pods: PodSet;
}

/** The lists that the known kinds go through to describe their pods. */
const LISTS_READ: readonly Path[] = [
  ['spec', 'containers'],
  ['spec', 'volumeClaimTemplates'],
  ['spec', 'strategy', 'canary', 'steps'],
  ['spec', 'storage', 'volumes'],
  ['spec', 'kafka', 'storage', 'volumes'],
];

/** The path of the first of them that is something else. */
function malformedList({ json }: AppObject, kind: KindInfo): Path | undefined {
  if (!KNOWN_WORKLOAD_KINDS.includes(kind)) return undefined;
  return LISTS_READ.find((path) => {
    const list = valueAt(json, path) ?? [];
    return !Array.isArray(list) || !list.every(isRecord);
  });
}

/** Tells what workload an object stands for, among some kinds. */
export class Workloads {
  private readonly sources = new Map<AppObject, AppObject>();
  private readonly borrowers = new Map<AppObject, AppObject>();
  private readonly pods = new Map<AppObject, PodSet | undefined>();

  public constructor(
    public readonly inventory: AppObjects,
    private readonly targets: readonly KindInfo[],
  ) {
    const named = new Map<string, Map<string, AppObject[]>>();
    for (const borrower of this.entriesOf((target) => target.borrowsTemplate)) {
      const { kind, name } = this.podsOf(borrower)?.supersedes ?? {};
      if (kind === undefined) continue;
      const candidates = cached(named, kind, () => byName(inventory.ofKind(kind))).get(`${borrower.namespace}/${name}`);
      const [source] = nearest(candidates ?? [], borrower.holder);
      if (source === undefined || this.workloadKindOf(source) === undefined) continue;
      this.sources.set(borrower, source);
      this.borrowers.set(source, borrower);
    }
  }

  public workloadKindOf({ json }: { readonly json: Pick<KubeObject, 'apiVersion' | 'kind'> }): KindInfo | undefined {
    return typeof json.apiVersion === 'string' ? workloadKindOf(json, this.targets) : undefined;
  }

  /** Every object in the app whose kind passes `test`. */
  public entriesOf(test: (target: KindInfo) => boolean | undefined): AppObject[] {
    return this.targets
      .filter(test)
      .flatMap((target) => this.inventory.ofKind(target.kind).filter((entry) => this.workloadKindOf(entry) === target));
  }

  /** Undefined where the object is too malformed to tell. */
  public podsOf(entry: AppObject): PodSet | undefined {
    return cached(this.pods, entry, () => {
      const target = this.workloadKindOf(entry)!;
      if (malformedList(entry, target) !== undefined) return undefined;
      const siblings = this.inventory.siblingsOf(entry);
      return target.governedPods?.(entry.json, siblings) ?? target.podSets(entry.json, siblings)[0];
    });
  }

  /** The construct of ours whose template a Rollout takes, and whose props therefore place its pods. */
  public ourLenderTo(entry: AppObject): IConstruct | undefined {
    const borrows = this.workloadKindOf(entry)?.borrowsTemplate && !this.sources.has(entry);
    return borrows && this.podsOf(entry)?.supersedes ? ourLenderTo(entry)?.node.scope : undefined;
  }

  /** The two ends of a `workloadRef` go by either's name. */
  public namesOf(entry: AppObject): string[] {
    return [entry, this.sources.get(entry), this.borrowers.get(entry)].flatMap(
      (each) => each?.json.metadata?.name ?? [],
    );
  }

  /** The workload of an object of a known kind. `leaveOutWith` is the prop that errors point to. */
  public of(given: AppObject, leaveOutWith: string, errors: string[]): PlacementTarget | undefined {
    const entry = this.sources.get(given) ?? given;
    const owner = this.borrowers.get(entry) ?? entry;
    const pods = this.podsOf(owner);
    if (pods === undefined) {
      const path = malformedList(owner, this.workloadKindOf(owner)!);
      const fault = problem(path?.join('.') ?? 'spec', valueAt(owner.json, path), 'use a list of mappings');
      errors.push(`${describe(owner)}: ${fault}`);
      return undefined;
    }
    if (pods.supersedes !== undefined && owner === entry) {
      const { kind, name } = pods.supersedes;
      errors.push(
        `${describe(owner)} takes its pod template from ${kind} ${name}, which is not in namespace ` +
          `${owner.namespace} of this app: add it to the app, or leave the ${owner.json.kind} out with ${leaveOutWith}.`,
      );
      return undefined;
    }
    return { entry, target: this.workloadKindOf(entry)!, owner, ownerKind: this.workloadKindOf(owner)!, pods };
  }
}

function byName(entries: readonly AppObject[]): Map<string, AppObject[]> {
  return groupBy(
    entries.filter(({ json }) => apiGroupOf(json) === 'apps'),
    ({ namespace, json }) => `${namespace}/${json.metadata?.name}`,
  );
}
