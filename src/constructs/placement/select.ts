import type { IConstruct } from 'constructs';
import type { PlacementTarget, Workloads } from './workloads';
import { hasPodTemplate } from '../../kinds';
import { apiGroupOf } from '../../kinds/kind-info';
import { mayMakePods } from '../../kinds/unknown-kinds';
import { isListKind } from '../../kubernetes/lists';
import { cached } from '../../support/collections';
import { refuse } from '../../validation/problems';
import { AppObject, describe } from '../app-objects';
import { apiObjectsUnder, isOurs } from '../cdk8s/api-objects';

export interface Selection {
  readonly targets: readonly IConstruct[];
  readonly names?: readonly string[];
}

const MAX_NAMES_SHOWN = 10;

/** The objects under a scope that make pods, whether we know their kind or not. */
function podMakersUnder(scope: IConstruct, workloads: Workloads): AppObject[] {
  return apiObjectsUnder(scope)
    .filter((object) => !isOurs(object))
    .filter((object) => isListKind(object.kind) || mayMakePods(object) || workloads.workloadKindOf({ json: object }))
    .flatMap((object) => workloads.inventory.entriesOf(object))
    .filter(
      (entry) =>
        workloads.workloadKindOf(entry) !== undefined ||
        (typeof entry.json.apiVersion === 'string' && hasPodTemplate(entry.json)),
    );
}

function unknownKind(entry: AppObject, leaveOutWith: string): string {
  const description = `{ apiGroup: '${apiGroupOf(entry.json)}', kind: '${entry.json.kind}' }`;
  return (
    `${describe(entry)} has a pod template, but Placement does not know the kind ${entry.json.kind} of ${entry.json.apiVersion}: ` +
    `describe it in customKinds, starting from ${description}, or leave it out with ${leaveOutWith}.`
  );
}

/** The objects under one scope that make pods, and the positions among them of each name. */
interface Candidates {
  readonly entries: readonly AppObject[];
  readonly positions: ReadonlyMap<string, readonly number[]>;
}

function withNames({ entries, positions }: Candidates, names: readonly string[] | undefined): readonly AppObject[] {
  if (names === undefined) return entries;
  return names
    .flatMap((name) => positions.get(name) ?? [])
    .sort((a, b) => a - b)
    .map((position) => entries[position]);
}

function someNames(candidates: readonly Candidates[]): string {
  const names = [...new Set(candidates.flatMap(({ positions }) => [...positions.keys()]))];
  return names.slice(0, MAX_NAMES_SHOWN).join(', ') + (names.length > MAX_NAMES_SHOWN ? ', …' : '');
}

/** Picks workloads by `targets` and `names`. Each target is searched once, however many Placements share it. */
export class Selector {
  private readonly candidates = new Map<IConstruct, Candidates>();

  public constructor(private readonly workloads: Workloads) {}

  /** Each workload once. */
  public select({ targets, names }: Selection, errors: string[]): PlacementTarget[] {
    const candidates = targets.map((scope) => this.candidatesUnder(scope));
    targets.forEach((scope, index) => {
      if (candidates[index].entries.length > 0) return;
      errors.push(
        `The target ${scope.node.path || 'app'} holds no workload to place: remove it from targets, or describe its kind in customKinds. ` +
          'The constructs of cdk8s-ha take placement from their own props.',
      );
    });
    if (candidates.every(({ entries }) => entries.length === 0)) return [];
    names?.forEach((name, index) => {
      if (candidates.some(({ positions }) => positions.has(name))) return;
      refuse(
        errors,
        `names[${index}]`,
        name,
        `no workload under targets has this name; use one of ${someNames(candidates)}`,
      );
    });

    const entries = candidates.flatMap((each) => withNames(each, names));
    const lent = entries.filter((entry) => this.workloads.ourLenderTo(entry) !== undefined);
    for (const entry of names !== undefined || lent.length === entries.length ? lent : []) {
      errors.push(
        `${describe(entry)} takes its pod template from ${this.workloads.ourLenderTo(entry)!.node.path}, ` +
          'which takes placement from its own props: give them there, and leave it out of this Placement.',
      );
    }
    return this.workloadsOf(entries, 'names', errors);
  }

  /** Every workload under a scope but those that are spared, which a workload is by either end of its `workloadRef`. */
  public selectAll(scope: IConstruct, isSpared: (entry: AppObject) => boolean, errors: string[]): PlacementTarget[] {
    const entries = this.candidatesUnder(scope).entries.filter((entry) => !isSpared(entry));
    return this.workloadsOf(entries, 'except', errors).filter(
      ({ entry, owner }) => !isSpared(entry) && !isSpared(owner),
    );
  }

  private workloadsOf(entries: readonly AppObject[], leaveOutWith: string, errors: string[]): PlacementTarget[] {
    const selected = new Map<AppObject, PlacementTarget>();
    for (const entry of new Set(entries)) {
      if (this.workloads.workloadKindOf(entry) === undefined) {
        errors.push(unknownKind(entry, leaveOutWith));
        continue;
      }
      if (this.workloads.ourLenderTo(entry) !== undefined) continue;
      const workload = this.workloads.of(entry, leaveOutWith, errors);
      if (workload !== undefined) selected.set(workload.entry, workload);
    }
    return [...selected.values()];
  }

  private candidatesUnder(scope: IConstruct): Candidates {
    return cached(this.candidates, scope, () => {
      const entries = podMakersUnder(scope, this.workloads);
      const positions = new Map<string, number[]>();
      entries.forEach((entry, position) => {
        for (const name of this.workloads.namesOf(entry)) cached(positions, name, () => []).push(position);
      });
      return { entries, positions };
    });
  }
}
