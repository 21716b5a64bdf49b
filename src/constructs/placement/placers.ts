import type { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { PlacementTarget } from './workloads';
import { sharedKey } from '../../support/shared-keys';
import { oncePerSynth } from '../cdk8s/synthesis';
import { ownPlacementOf } from '../layers';

const PLACERS = sharedKey('placers');

/** The Placement that has each item of each object, by the item's path. Installed copies of the library share it. */
export type Placers = Map<ApiObject, Map<string, { readonly placer: IConstruct; readonly workload: PlacementTarget }>>;

/** The current synth's map, which each Placement fills as it plans. */
export function placersOf(scope: IConstruct): Placers {
  return oncePerSynth(scope, (): Placers => new Map(), PLACERS)();
}

/** Every Placement of an app, the nearest first: those with targets, then those of inner scopes, and later ones before earlier. */
function nearestFirst(app: IConstruct): IConstruct[] {
  const depth = (placement: IConstruct): number => placement.node.scopes.length;
  const placements = app.node.findAll().filter((construct) => ownPlacementOf(construct)?.take);
  const isBlanket = (placement: IConstruct): boolean => ownPlacementOf(placement)?.blanket === true;
  const blankets = placements.filter(isBlanket).reverse();
  return [...placements.filter((each) => !isBlanket(each)), ...blankets.sort((a, b) => depth(b) - depth(a))];
}

/** `Placement.all` takes only the workloads that no nearer Placement does, so it chooses after those. */
export function letNearerTake(self: IConstruct): void {
  const placements = oncePerSynth(self, nearestFirst)();
  for (const nearer of placements.slice(0, placements.indexOf(self))) ownPlacementOf(nearer)!.take!();
}
