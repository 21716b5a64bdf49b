// Where in the user's code one of our constructs was created. The constructs record it, and the check reads it.
import type { IConstruct } from 'constructs';

// Installed copies of the library read each other's records, so their shapes may only grow.
const ORIGIN = Symbol.for('cdk8s-ha.origin');
const PLACED_BY = Symbol.for('cdk8s-ha.placed-by');

export type ConstructType =
  'HighlyAvailableDeployment' | 'HighlyAvailableStatefulSet' | 'CoreDnsDeployment' | 'Placement';

export interface Origin {
  readonly type: ConstructType;

  /** The calls that led to `new`. V8 writes the text only when it is read. */
  readonly stack?: string;
}

/** `constructor` is `new.target`. */
export function recordOrigin(construct: IConstruct, type: ConstructType, constructor: Function): void {
  const origin: Origin = { type };
  Error.captureStackTrace(origin, constructor);
  Object.defineProperty(construct, ORIGIN, { value: origin });
}

export function originOf(construct: IConstruct): Origin | undefined {
  return Reflect.get(construct, ORIGIN);
}

/** Notes that a Placement changes an object that others wrote. */
export function recordPlacement(object: IConstruct, placement: IConstruct): void {
  Object.defineProperty(object, PLACED_BY, { value: placement, configurable: true });
}

export function placementOf(object: IConstruct): IConstruct | undefined {
  return Reflect.get(object, PLACED_BY);
}
