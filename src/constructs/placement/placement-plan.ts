import type { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { describe, AppObjects } from './app-objects';
import { BudgetClaims, BudgetWish } from './budget-claims';
import type { CustomKind } from './custom-kind';
import type { Edit } from './edits';
import { fieldEdits } from './field-edits';
import type { Placers } from './placers';
import { Selection, Selector } from './select';
import { PlacementTarget, Workloads } from './workloads';
import { KNOWN_WORKLOAD_KINDS } from '../../kinds/known';
import type { PlacementLayer } from '../../policy/layer';
import { ResolvedPlacement, resolvePlacement } from '../../policy/resolve';
import { cached } from '../../support/collections';
import type { Plan } from '../budgets/plan';
import { LINE } from '../cdk8s/plus';
import { inheritedLayers } from '../layers';

interface View {
  readonly workloads: Workloads;
  readonly selector: Selector;
  readonly budgets: BudgetClaims;
}

/** What the Placements of an app share in one synth, so that many small ones cost no more than one large one. */
export class Survey {
  private readonly inventory: AppObjects;
  private readonly views = new Map<string, View>();

  public constructor(app: IConstruct) {
    this.inventory = new AppObjects(app);
  }

  /** The app as a Placement with these kinds sees it. */
  public viewWith(customKinds: readonly CustomKind[]): View {
    return cached(this.views, customKinds.map(({ description }) => description).join(), () => {
      const workloads = new Workloads(this.inventory, [...customKinds, ...KNOWN_WORKLOAD_KINDS]);
      return { workloads, selector: new Selector(workloads), budgets: new BudgetClaims(workloads) };
    });
  }
}

export interface PlacementRequest extends Selection {
  /** The Placement's construct path. */
  readonly path: string;
  readonly customKinds: readonly CustomKind[];
  readonly own: PlacementLayer;
}

export interface PlacementPlan extends Plan {
  readonly edits: ReadonlyMap<ApiObject, readonly Edit[]>;
}

/** Resolves the options for each workload. Those under the same defaults share the result. */
function resolver(own: PlacementLayer, errors: string[]): (workload: PlacementTarget) => ResolvedPlacement {
  const results = new Map<PlacementLayer | undefined, Map<unknown, ResolvedPlacement>>();
  return ({ entry, pods }) => {
    const inherited = inheritedLayers(entry.holder);
    const maxUnavailable = pods.controller === 'StatefulSet' ? 1 : '25%';
    const alike = cached(results, inherited.at(-1), () => new Map());
    return cached(alike, maxUnavailable, () =>
      resolvePlacement({ maxUnavailable, defaultVersion: LINE }, inherited, own, errors),
    );
  };
}

/** A node agent with a selector would leave the nodes of every other environment. */
function withoutNodeSelector(placement: ResolvedPlacement): ResolvedPlacement {
  return { ...placement, nodeSelector: {}, own: { ...placement.own, nodeSelector: {} } };
}

/** Decides all that one Placement does in one synth, and changes no construct. */
export function planPlacement(request: PlacementRequest, survey: Survey, placers: Placers): PlacementPlan {
  const errors: string[] = [];
  const { workloads, selector, budgets } = survey.viewWith(request.customKinds);
  const resolve = resolver(request.own, errors);
  const edits = new Map<ApiObject, Edit[]>();
  const wishes: BudgetWish[] = [];
  for (const workload of selector.select(request, errors)) {
    const { entry, pods } = workload;
    const placer = cached(
      cached(placers, entry.holder, () => new Map()),
      entry.path.join('.'),
      () => request.path,
    );
    if (placer !== request.path) {
      errors.push(
        `${describe(entry)} is placed by the Placement ${placer} too: merge the two, or part their workloads with targets or names.`,
      );
      continue;
    }
    const resolved = resolve(workload);
    const placement =
      pods.controller === 'DaemonSet' && request.names === undefined ? withoutNodeSelector(resolved) : resolved;
    const found: string[] = [];
    const made = fieldEdits(workload, placement, workloads.inventory.siblingsOf(entry), found);
    cached(edits, entry.holder, () => []).push(
      ...made.map(({ path, value }) => ({ path: [...entry.path, ...path], value })),
    );
    errors.push(...[...new Set(found)].map((error) => `${describe(entry)}: ${error}`));
    if (found.length === 0) wishes.push({ workload, budget: placement.budget });
  }
  const claims = budgets.claim(wishes, errors);
  return { errors, claims, edits };
}
