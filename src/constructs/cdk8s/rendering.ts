// cdk8s-plus's value classes keep their content private, and give it out only through methods that are marked internal.
import type { Container, Deployment, k8s, Probe, StatefulSet } from './plus';
import { isRecord } from '../../support/values';

/** An instance of a value class, such as a `Probe`, a `Metric` or a `LabelSelector`. */
interface Renderable<T> {
  _toKube(): T;
}

export function isRenderable(value: unknown): value is Renderable<unknown> {
  return isRecord(value) && typeof value._toKube === 'function';
}

/** What cdk8s-plus will write for a value. */
export function rendered<T>(value: Renderable<T>): T {
  return value._toKube();
}

export function renderedProbe(probe: Probe, container: Container): k8s.Probe {
  return probe._toKube(container);
}

/** The workload's selector as it is now, with all that `select()` has added. */
export function selectorOf(workload: Deployment | StatefulSet): k8s.LabelSelector {
  return workload._toLabelSelector();
}

/**
 * The class of cdk8s or cdk8s-plus that a value is an instance of, such as `Probe`. Undefined for any other value.
 * `instanceof` would fail on a value from another line, so this reads the name that jsii gives each class.
 */
export function classOf(value: object): string | undefined {
  const name: string | undefined = Reflect.get(value.constructor ?? {}, Symbol.for('jsii.rtti'))?.fqn;
  return /^cdk8s(?:-plus-\d+)?\.(\w+)$/.exec(name ?? '')?.[1];
}
