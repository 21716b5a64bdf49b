/* eslint-disable @typescript-eslint/no-require-imports -- The kinds take as long to load as all else that an app needs, so they load on first use. */
import { Construct, IConstruct } from 'constructs';
import type * as HelmValues from './helm-values';
import type * as PlaceAtSynth from './place-at-synth';
import type { HelmValuesOptions, PlacementProps } from './props';
import { recordOrigin } from '../../support/origin';

/**
 * Gives workloads that others wrote a node selector, tolerations, spread, a priority class and a budget.
 *
 * It acts at synth, reads each selector from the rendered object, and leaves all other fields as they are.
 * Its own props win over the object, which wins over `PlacementDefaults` as seen from the workload.
 */
export class Placement extends Construct {
  /**
   * Values for a chart that something else renders, such as Argo CD or Flux.
   *
   * Returns those of `nodeSelector`, `tolerations`, `affinity`, `topologySpreadConstraints` and `priorityClassName` that are not empty.
   * @param scope Where `PlacementDefaults` are looked up. They must be set before this call.
   * @param options The placement, and the labels of the chart's pods. Errors in them are thrown at once.
   */
  public static helmValues(scope: IConstruct, options: HelmValuesOptions): { [key: string]: any } {
    return (require('./helm-values') as typeof HelmValues).helmValues(scope, options);
  }

  public constructor(scope: Construct, id: string, props: PlacementProps) {
    super(scope, id);
    recordOrigin(this, 'Placement', new.target);
    (require('./place-at-synth') as typeof PlaceAtSynth).placeAtSynth(this, props);
  }
}
