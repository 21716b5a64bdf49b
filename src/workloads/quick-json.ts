import { ApiObject, App } from 'cdk8s';
import { isPatched } from './patched';

const BUILT_IN_RESOLVERS = 3;

/** Stands for a value that only cdk8s can resolve. */
const UNRESOLVED = Symbol('unresolved');

function sortedCopy(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value ?? undefined;
  if (Array.isArray(value)) {
    const items = value.map(sortedCopy);
    return items.includes(UNRESOLVED) ? UNRESOLVED : items;
  }
  const fields = value as Record<string, unknown>;
  if (typeof fields.resolve === 'function') return UNRESOLVED;
  // Quantity and IntOrString wrap their value. Any other class is a Lazy, or an error that cdk8s reports.
  if (value.constructor !== Object) return ['string', 'number'].includes(typeof fields.value) ? { value: fields.value } : UNRESOLVED;
  const copy: Record<string, unknown> = {};
  for (const key of Object.keys(fields).sort()) {
    const entry = sortedCopy(fields[key]);
    if (entry === UNRESOLVED) return UNRESOLVED;
    if (entry !== undefined) copy[key] = entry;
  }
  return copy;
}

/**
 * What `ApiObject.toJson()` gives for an object whose spec is `spec()`.
 * cdk8s offers every value to every resolver, a fifth of a synth's time, so an object of plain data without patches is copied here.
 */
export function quickJson(object: ApiObject, spec: () => unknown): Record<string, any> {
  const plain = !isPatched(object) && App.of(object).resolvers.length === BUILT_IN_RESOLVERS && !process.env.CDK8S_DISABLE_SORT;
  const copy = plain ? sortedCopy(spec()) : UNRESOLVED;
  if (copy === UNRESOLVED) return ApiObject.prototype.toJson.call(object);
  return { apiVersion: object.apiVersion, kind: object.kind, metadata: object.metadata.toJson(), spec: copy };
}
