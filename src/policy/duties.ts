// What the objectives of all layers ask of one workload, and the built-in defaults that they change.
import { type PlacementLayer, propOf } from './layer';
import type { NodeDemand } from './node-affinity';
import { keepsPods } from './objectives';
import { keyOfLoss, type Nature, type ObjectiveSpec, whyNeverBack } from '../kubernetes/objectives';

/** One objective, as it binds one workload. */
export interface Duty {
  /** What its annotation says. */
  readonly objective: ObjectiveSpec;

  /** What it is built for. Where the lost pods cannot come back, even a `keep` of 0 needs some that stay. */
  readonly builtFor: ObjectiveSpec;

  /** Why the lost pods cannot come back, if that is so. */
  readonly neverBack?: string;

  /** It is that of a workload which needs this one. */
  readonly passedOn?: boolean;

  /** Its name in errors. */
  readonly prop: () => string;
}

export interface WorkloadNature extends Nature {
  /** It may have just one pod. */
  readonly singlePod?: boolean;

  /** Others wrote it. The nearest layer is a Placement's, and so is inherited like the others. */
  readonly placed?: boolean;
}

/** An inherited time asks nothing of pods that cannot come back. `layers` go from far to near. */
export function dutiesOf(layers: readonly PlacementLayer[], nature: WorkloadNature): Duty[] {
  return layers.flatMap((layer) =>
    (layer.mustSurvive ?? []).flatMap((stated, index): Duty[] => {
      const { passedOn } = layer;
      const prop = (): string =>
        passedOn ? `The objective of ${layer.origin},` : propOf(layer, `mustSurvive[${index}]`);
      const neverBack = whyNeverBack(stated.loss, nature);
      if (neverBack === undefined) return [{ objective: stated, builtFor: stated, passedOn, prop }];
      const { recoverWithinSeconds, ...timeless } = stated;
      const losesTime = recoverWithinSeconds !== undefined && (nature.placed || layer !== layers.at(-1));
      if (losesTime && nature.singlePod && !keepsPods(stated)) return [];
      const builtFor = keepsPods(stated) ? timeless : { loss: stated.loss };
      return [{ objective: losesTime ? timeless : stated, builtFor, neverBack, passedOn, prop }];
    }),
  );
}

/** The labels whose values are lost in turn, and over which the pods must so spread strictly. Nodes need no more than a preference. */
export function keysToSpreadOver(duties: readonly Duty[], zoneKey: string): string[] {
  return duties.flatMap(({ builtFor }) => {
    const { loss } = builtFor;
    return loss === 'node' || loss.includes('=') || !keepsPods(builtFor) ? [] : (keyOfLoss(loss, zoneKey) ?? []);
  });
}

/**
 * Keeps the pods off the nodes of each `Loss.labelled`. A spread over its key would shut out the nodes that lack the label,
 * which may be all those that are not lost. Where the pods spread over the key anyway, that spread answers for the loss.
 */
export function nodesToAvoid(duties: readonly Duty[], nature: Nature, spreadKeys: readonly string[]): NodeDemand[] {
  const byLoss = new Map(
    duties.filter(({ builtFor }) => keepsPods(builtFor)).map((each) => [each.builtFor.loss, each]),
  );
  return [...byLoss].flatMap(([loss, { prop }]) => {
    const [key, value] = loss.split('=');
    if (value === undefined || spreadKeys.includes(key) || nature.pinnedTo(key) !== undefined) return [];
    return { requirement: { key, operator: 'NotIn', values: [value] }, prop: prop(), own: true };
  });
}
