import type { ApiObject } from 'cdk8s';
import { BudgetClaims, BudgetWish } from './budget-claims';
import type { Edit } from './edits';
import { fieldEdits } from './field-edits';
import { cached, describe, Inventory } from './inventory';
import { Selection, selectWorkloads } from './select';
import { Workload, Workloads } from './workloads';
import type { PlacementLayer } from '../../placement/layer';
import { ResolvedPlacement, resolvePlacement } from '../../placement/resolve';
import { inheritedLayers } from '../placement-defaults';
import type { Plan } from '../plan';

/** The path of the Placement that has each item of each object. Installed copies of the library share it. */
export type Placers = Map<ApiObject, Map<string, string>>;

export interface PlacementRequest extends Selection {
  /** The Placement's construct path. */
  readonly path: string;
  readonly own: PlacementLayer;
}

export interface PlacementPlan extends Plan {
  readonly edits: ReadonlyMap<ApiObject, readonly Edit[]>;
}

/** Resolves the options for each workload. Those under the same defaults share the result. */
function resolver(own: PlacementLayer, errors: string[]): (workload: Workload) => ResolvedPlacement {
  const results = new Map<PlacementLayer | undefined, Map<unknown, ResolvedPlacement>>();
  return ({ entry, pods }) => {
    const inherited = inheritedLayers(entry.holder);
    const maxUnavailable = pods.controller === 'StatefulSet' ? 1 : '25%';
    return cached(cached(results, inherited.at(-1), () => new Map()), maxUnavailable, () => resolvePlacement({ maxUnavailable }, inherited, own, errors));
  };
}

/** A node agent with a selector would leave the nodes of every other environment. */
function withoutNodeSelector(placement: ResolvedPlacement): ResolvedPlacement {
  return { ...placement, nodeSelector: {}, own: { ...placement.own, nodeSelector: {} } };
}

/** Decides all that one Placement does in one synth, and changes nothing but `placers`. */
export function planPlacement(request: PlacementRequest, inventory: Inventory, placers: Placers): PlacementPlan {
  const errors: string[] = [];
  const workloads = new Workloads(inventory, request.kinds);
  const resolve = resolver(request.own, errors);
  const edits = new Map<ApiObject, Edit[]>();
  const wishes: BudgetWish[] = [];
  for (const workload of selectWorkloads(request, inventory, workloads, errors)) {
    const { entry, pods } = workload;
    const placer = cached(cached(placers, entry.holder, () => new Map()), entry.path.join('.'), () => request.path);
    if (placer !== request.path) {
      errors.push(`${describe(entry)} is placed by the Placement ${placer} too: merge the two, or part their workloads with targets or names.`);
      continue;
    }
    const resolved = resolve(workload);
    const placement = pods.controller === 'DaemonSet' && request.names === undefined ? withoutNodeSelector(resolved) : resolved;
    const found: string[] = [];
    const made = fieldEdits(workload, placement, inventory.siblingsOf(entry), found);
    cached(edits, entry.holder, () => []).push(...made.map(({ path, value }) => ({ path: [...entry.path, ...path], value })));
    errors.push(...found.map((error) => `${describe(entry)}: ${error}`));
    wishes.push({ workload, budget: placement.budget });
  }
  const claims = new BudgetClaims(inventory, workloads).claim(wishes, errors);
  return { errors, claims, edits };
}
