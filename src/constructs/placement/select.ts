import type { IConstruct } from 'constructs';
import { describe, AppObject, foreignObjectsUnder } from './app-objects';
import type { PlacementTarget, Workloads } from './workloads';
import { hasPodTemplate } from '../../kinds';
import { apiGroupOf } from '../../kinds/kind-info';
import { mayMakePods } from '../../kinds/unknown-kinds';
import { isListKind } from '../../kubernetes/lists';
import { refuse } from '../../validation/problems';

export interface Selection {
  readonly targets: readonly IConstruct[];
  readonly names?: readonly string[];
}

const MAX_NAMES_SHOWN = 10;

/** The objects under a scope that make pods, whether we know their kind or not. */
function podMakersUnder(scope: IConstruct, workloads: Workloads): AppObject[] {
  return foreignObjectsUnder(scope)
    .filter((object) => isListKind(object.kind) || mayMakePods(object) || workloads.workloadKindOf({ json: object }))
    .flatMap((object) => workloads.inventory.entriesOf(object))
    .filter(
      (entry) =>
        workloads.workloadKindOf(entry) !== undefined ||
        (typeof entry.json.apiVersion === 'string' && hasPodTemplate(entry.json)),
    );
}

function unknownKind(entry: AppObject): string {
  const description = `{ apiGroup: '${apiGroupOf(entry.json)}', kind: '${entry.json.kind}' }`;
  return (
    `${describe(entry)} has a pod template, but Placement does not know the kind ${entry.json.kind} of ${entry.json.apiVersion}: ` +
    `describe it in customKinds, starting from ${description}, or leave it out with names.`
  );
}

/** The workloads that `targets` and `names` pick, each once. */
export function selectWorkloads(
  { targets, names }: Selection,
  workloads: Workloads,
  errors: string[],
): PlacementTarget[] {
  const entries = new Set(
    targets.flatMap((scope) => {
      const found = podMakersUnder(scope, workloads);
      if (found.length === 0) {
        errors.push(
          `The target ${scope.node.path || 'app'} holds no workload to place: remove it from targets, or describe its kind in customKinds. ` +
            'The constructs of cdk8s-ha take placement from their own props.',
        );
      }
      return found;
    }),
  );

  const wanted = names && new Set(names);
  const present = new Set([...entries].flatMap((entry) => workloads.namesOf(entry)));
  names?.forEach((name, index) => {
    if (present.has(name) || entries.size === 0) return;
    const shown = [...present].slice(0, MAX_NAMES_SHOWN).join(', ') + (present.size > MAX_NAMES_SHOWN ? ', …' : '');
    refuse(errors, `names[${index}]`, name, `no workload under targets has this name; use one of ${shown}`);
  });

  const selected = new Map<AppObject, PlacementTarget>();
  for (const entry of entries) {
    if (wanted && !workloads.namesOf(entry).some((name) => wanted.has(name))) continue;
    if (workloads.workloadKindOf(entry) === undefined) {
      errors.push(unknownKind(entry));
      continue;
    }
    const workload = workloads.of(entry, errors);
    if (workload !== undefined) selected.set(workload.entry, workload);
  }
  return [...selected.values()];
}
