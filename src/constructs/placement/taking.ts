// Which workloads a Placement takes in a synth, and what reaches each. Needs are worked out from this, before any is placed.
import type { IConstruct } from 'constructs';
import { autoscalersIn } from './autoscalers';
import { BudgetClaims } from './budget-claims';
import type { CustomKind } from './custom-kind';
import { placersOf } from './placers';
import { checkRunning, fewestUnder, type RunningSettings, RunningWorkload, settingsFor } from './running';
import { Selection, Selector } from './select';
import { PlacementTarget, Workloads } from './workloads';
import { KNOWN_WORKLOAD_KINDS } from '../../kinds/known';
import type { Exemption } from '../../kubernetes/exemptions';
import type { PlacementLayer } from '../../policy/layer';
import { layersInForce } from '../../policy/resolve';
import { cached } from '../../support/collections';
import { type AppObject, AppObjects, describe } from '../app-objects';
import { oncePerSynth } from '../cdk8s/synthesis';
import { ownExemptions } from '../exemptions';
import { exemptionsOf, freed, isExcepted, statedLayers } from '../layers';
import type { Party } from '../needs/party';

interface View {
  readonly workloads: Workloads;
  readonly selector: Selector;
  readonly budgets: BudgetClaims;
  readonly autoscalerOf: ReturnType<typeof autoscalersIn>;
}

/** The app as a Placement with these kinds sees it. Placements share it, so that many small ones cost no more than one large one. */
function viewOf({ self, customKinds }: PlacementRequest): View {
  const views = oncePerSynth(self, () => new Map<string, View>(), viewOf)();
  return cached(views, customKinds.map(({ description }) => description).join(), () => {
    const inventory = oncePerSynth(self, (app) => new AppObjects(app), AppObjects)();
    const workloads = new Workloads(inventory, [...customKinds, ...KNOWN_WORKLOAD_KINDS]);
    return {
      workloads,
      selector: new Selector(workloads),
      budgets: new BudgetClaims(workloads),
      autoscalerOf: autoscalersIn(inventory),
    };
  });
}

export interface PlacementRequest extends Selection {
  readonly self: IConstruct;
  readonly customKinds: readonly CustomKind[];
  readonly own: PlacementLayer;
  readonly running: RunningSettings;
  readonly quorum?: boolean;
  readonly needs?: unknown;

  /** For `Placement.all`, its props as the workloads that it does not place inherit them. */
  readonly blanket?: PlacementLayer;
}

export interface Taken extends RunningWorkload {
  /** The props were written for this workload: it is named, or the only one. */
  readonly singledOut: boolean;

  /** Those in force, from far to near, with the objectives that it is exempt from. */
  readonly layers: readonly PlacementLayer[];
  readonly exemptions: readonly Exemption[];
  readonly fewest?: number;
  readonly quorum?: boolean;
  readonly errors: readonly string[];
}

export interface Taking {
  readonly view: View;
  readonly taken: readonly Taken[];
  readonly errors: readonly string[];
}

function take(workload: PlacementTarget, singledOut: boolean, request: PlacementRequest, view: View): Taken {
  const { blanket, own, running, quorum } = request;
  const { entry, owner, pods, target } = workload;
  const errors: string[] = [];
  const inherited = statedLayers(entry.holder, entry.json.metadata?.name).filter((each) => each !== blanket);
  const layers = layersInForce([...inherited, own]);
  const exemptions = [...new Set([owner, entry])].flatMap(({ holder, json }) =>
    target.unscalable ? [] : [...ownExemptions(json, errors), ...exemptionsOf(holder)],
  );
  const fromBlankets = Object.assign({}, ...layers.map((layer) => layer.rollout));
  const settings = { ...settingsFor(workload, fromBlankets, false), ...settingsFor(workload, running, singledOut) };
  const theirAutoscaler = target.unscalable ? undefined : view.autoscalerOf(owner);
  const fewest = fewestUnder(settings) ?? theirAutoscaler?.min ?? pods.replicas;
  return { workload, singledOut, layers, exemptions, settings, theirAutoscaler, fewest, quorum, errors };
}

/** Notes each workload among the app's placers, so that no other Placement takes it. */
export function takeWorkloads(request: PlacementRequest): Taking {
  const { blanket, quorum, names } = request;
  const view = viewOf(request);
  const placers = placersOf(request.self);
  const errors: string[] = [];
  const taken: Taken[] = [];
  const isSpared = ({ holder, path, json }: AppObject): boolean =>
    placers.get(holder)?.has(path.join('.')) === true || isExcepted(blanket!, holder, json.metadata?.name);
  const selected = blanket
    ? view.selector.selectAll(request.targets[0], isSpared, errors)
    : view.selector.select(request, errors);
  if (!blanket) checkRunning(request.running, selected, names !== undefined, errors);
  for (const workload of selected) {
    const { entry } = workload;
    const items = cached(placers, entry.holder, () => new Map());
    const { placer } = cached(items, entry.path.join('.'), () => ({ placer: request.self, workload }));
    if (placer === request.self) {
      taken.push(take(workload, !blanket && (names !== undefined || selected.length === 1), request, view));
    } else {
      errors.push(
        `${describe(entry)} is placed by the Placement ${placer.node.path} too: merge the two, or part their workloads with targets or names.`,
      );
    }
  }
  if (quorum && selected.length > 0 && selected.every(({ target }) => target.unscalable)) {
    errors.push('quorum is true: Jobs and DaemonSets have no members to count; remove it, or place another workload.');
  }
  return { view, taken, errors };
}

export function partyOf({ workload, layers, exemptions, fewest, quorum }: Taken): Party {
  const { entry, owner, pods, target } = workload;
  return {
    ...entry,
    template: {
      ...pods.template,
      metadata: { labels: { ...pods.selector?.matchLabels, ...pods.template.metadata?.labels } },
    },
    title: `${owner.json.kind} ${owner.json.metadata?.name}`,
    layers: layers.map((layer) => freed(layer, exemptions)),
    exemptions,
    singlePod: !target.unscalable && (fewest ?? 1) === 1,
    quorum,
    unscalable: target.unscalable,
  };
}
