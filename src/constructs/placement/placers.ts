import type { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { PlacementTarget } from './workloads';
import { sharedKey } from '../../support/shared-keys';
import { oncePerSynth } from '../cdk8s/synthesis';

const PLACERS = sharedKey('placers');

/** The Placement that has each item of each object, by the item's path. Installed copies of the library share it. */
export type Placers = Map<ApiObject, Map<string, { readonly placer: IConstruct; readonly workload: PlacementTarget }>>;

/** Gives the current synth's map, which each Placement fills as it plans. */
export function placersOf(scope: IConstruct): () => Placers {
  return oncePerSynth(scope, (): Placers => new Map(), PLACERS);
}
