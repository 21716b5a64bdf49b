// cdk8s offers every value to every resolver, and cdk8s-plus then copies it again through its schema: together a third of a synth's time.
// An object of plain data without patches needs neither, and gives the same output from one copy.
import { ApiObject, ApiObjectMetadataDefinition, App } from 'cdk8s';
import { isPatched } from './patched';

type Json = Record<string, any>;

const BUILT_IN_RESOLVERS = 3;
const SIMPLE_METADATA = new Set(['labels', 'name', 'namespace']);

/** The keys of a workload that the 1.28 schema filter spells differently, but for the one that every pod has. */
const RESPELT = new Set([
  'hostIpc',
  'hostPid',
  'hostIp',
  'downwardApi',
  'scaleIo',
  'volumeId',
  'diskUri',
  'targetWwNs',
  'datasetUuid',
  'pdId',
  'storagePolicyId',
]);

/** Stands for a value that has to go the long way. */
const NOT_PLAIN = Symbol('not plain');

function sortedCopy(value: unknown, filtered: boolean): unknown {
  if (typeof value !== 'object' || value === null) return value ?? undefined;
  if (Array.isArray(value)) {
    const items = value.map((item) => sortedCopy(item, filtered));
    return items.includes(NOT_PLAIN) ? NOT_PLAIN : items;
  }
  const fields = value as Json;
  if (typeof fields.resolve === 'function') return NOT_PLAIN;
  if (value.constructor !== Object) {
    // Quantity and IntOrString wrap their value. Any other class is a Lazy, or an error that cdk8s reports.
    if (typeof fields.value !== 'string' && typeof fields.value !== 'number') return NOT_PLAIN;
    return filtered ? fields.value : { value: fields.value };
  }
  const keys = Object.keys(fields).sort();
  if (filtered && keys.length === 1 && keys[0] === 'value') return NOT_PLAIN;
  const copy: Json = {};
  for (const key of keys) {
    const entry = sortedCopy(fields[key], filtered);
    if (entry === undefined) continue;
    if (entry === NOT_PLAIN || (filtered && RESPELT.has(key))) return NOT_PLAIN;
    copy[filtered && key === 'setHostnameAsFqdn' && typeof entry === 'boolean' ? 'setHostnameAsFQDN' : key] = entry;
  }
  return copy;
}

function hasPlainOutput(object: ApiObject): boolean {
  return App.of(object).resolvers.length === BUILT_IN_RESOLVERS && !process.env.CDK8S_DISABLE_SORT;
}

/** What `metadata.toJson()` gives, for `object`'s own metadata or its pods'. Anything but a name, a namespace and labels goes the long way. */
export function quickMetadata(object: ApiObject, metadata: ApiObjectMetadataDefinition): Json | undefined {
  const {
    annotations,
    finalizers,
    labels,
    name,
    namespace,
    ownerReferences,
    _additionalAttributes: given,
  } = metadata as unknown as Json;
  const simple =
    given &&
    labels &&
    finalizers?.length === 0 &&
    ownerReferences?.length === 0 &&
    Object.keys(annotations).length === 0 &&
    Object.keys(given).every((key) => SIMPLE_METADATA.has(key)) &&
    [name, namespace, ...Object.values(labels)].every((value) => value === undefined || typeof value === 'string');
  const copy =
    simple && hasPlainOutput(object) ? (sortedCopy({ labels, name, namespace }, false) as Json | symbol) : NOT_PLAIN;
  if (typeof copy === 'symbol') return metadata.toJson();
  const { labels: kept, ...rest } = copy;
  return Object.keys(kept).length > 0 ? copy : rest;
}

function plainJson(object: ApiObject, spec: () => unknown, filtered: boolean): Json | undefined {
  if (isPatched(object) || !hasPlainOutput(object)) return undefined;
  const copy = sortedCopy(spec(), filtered);
  if (copy === NOT_PLAIN) return undefined;
  return {
    apiVersion: object.apiVersion,
    kind: object.kind,
    metadata: quickMetadata(object, object.metadata),
    spec: copy,
  };
}

/** What `ApiObject.toJson()` gives for an object whose spec is `spec()`. */
export function quickJson(object: ApiObject, spec: () => unknown): Json {
  return plainJson(object, spec, false) ?? ApiObject.prototype.toJson.call(object);
}

/** What a cdk8s-plus Deployment or StatefulSet gives after its schema filter, with nothing dropped. Undefined unless it is plain. */
export function quickWorkloadJson(object: ApiObject, spec: () => unknown): Json | undefined {
  return plainJson(object, spec, true);
}
