import { displayName } from './files';
import { InputError } from './input-error';
import { LIMITS } from './limits';
import { isClusterScoped, Location, parseObjectId, type SourcedObject } from '../kubernetes/objects';
import type { KubeObject } from '../kubernetes/types';
import {
  checked,
  FieldError,
  integer,
  listOf,
  nonEmptyText,
  oneOf,
  refine,
  type Shape,
  show,
} from '../validation/shape';
import { nodeLabels, quantity, TAINT_FIELDS } from './shapes/common';
import { fit } from './shapes/fit';
import { KNOWN_KINDS } from './shapes/kinds';
import { elementsOf, type ParsedValue, readDocuments, type ReadOptions } from './syntax/documents';
import { readObjects, subjectOf } from './syntax/objects';
import type { NodePool } from '../kubernetes/node-pool';
import { parseQuantity } from '../kubernetes/quantity';
import { isMapping } from '../support/values';
import { meansKind, struct } from '../validation/struct';

/** Karpenter's own groups, and that of EKS Auto Mode's NodeClass. */
const KARPENTER_API = /^(karpenter\.|eks\.amazonaws\.com\/)/;
const MIN_NODE_MEMORY = 2 ** 20;
const quantityText: Shape<string> = (value, written) => String(quantity(value, written));
const nodeCount = integer(0, LIMITS.nodes);

export const nodePool = checked(
  struct<NodePool>(
    {
      name: nonEmptyText,
      zones: listOf(nonEmptyText),
      labels: nodeLabels,
      taints: listOf(struct(TAINT_FIELDS, { required: ['key', 'effect'], closed: true })),
      cpu: quantityText,
      memory: quantityText,
      minNodes: nodeCount,
      maxNodes: nodeCount,
      maxPods: integer(1),
    },
    { required: ['name', 'cpu', 'memory', 'maxNodes'], closed: true },
  ),
  ({ memory, minNodes = 0, maxNodes }) => {
    if (parseQuantity(memory)! < MIN_NODE_MEMORY) {
      throw new FieldError(`is ${show(memory)}, which is under a mebibyte. Give it a unit, as in 16Gi.`, 'memory');
    }
    if (minNodes > maxNodes) {
      throw new FieldError(`is ${minNodes}, but must not be over maxNodes, which is ${maxNodes}.`, 'minNodes');
    }
  },
);

/** The entries of a document: a list, the same under `key`, or the document itself. */
function entriesOf(document: ParsedValue, key: string, expected: string): ParsedValue[] {
  const { value, file, line } = document;
  if (Array.isArray(value)) return elementsOf(document, value).filter((entry) => entry.value !== null);
  if (!isMapping(value) || 'apiVersion' in value) {
    throw InputError.at(
      file,
      line,
      `this file must hold a list of ${expected}${isMapping(value) ? ', not Kubernetes objects' : ''}.`,
    );
  }
  const list = value[key] ?? [];
  const isWrapper = key in value && Object.keys(value).length === 1 && Array.isArray(list);
  return isWrapper ? elementsOf(document, list, [key]).filter((entry) => entry.value !== null) : [document];
}

export interface NodePoolFile {
  readonly pools: NodePool[];

  /** Karpenter's NodePools, and the node classes that they name. */
  readonly objects: SourcedObject[];
}

/** Undefined for the other objects that Karpenter's files hold, such as NodeClaims. */
function karpenterObject(entry: ParsedValue, { apiVersion, kind }: KubeObject): SourcedObject | undefined {
  if (kind === 'Provisioner') {
    throw InputError.at(
      entry.file,
      entry.line,
      'Karpenter has replaced the Provisioner. Give the NodePool that takes its place.',
    );
  }
  const known = KNOWN_KINDS.find(
    (each) => apiVersion.startsWith(`${each.group}/`) && meansKind(String(kind), each.kind),
  );
  if (known !== undefined && known.kind !== kind) {
    throw InputError.at(entry.file, entry.lineOf(['kind']), `kind ${show(kind)} must be spelled ${known.kind}.`);
  }
  if (typeof kind !== 'string') throw InputError.at(entry.file, entry.line, 'this object has no kind. Give it one.');
  const object = known && fit(entry, known.shape, true, () => subjectOf(entry, kind));
  return object && { object, file: entry.file, line: entry.line };
}

export function readNodePools(path: string, options: ReadOptions): NodePoolFile {
  const expected = "{ name, zones, labels, taints, cpu, memory, minNodes, maxNodes }, or Karpenter's NodePools";
  const found: NodePoolFile = { pools: [], objects: [] };
  for (const document of readObjects(path, options)) {
    const { value } = document;
    if (isMapping(value) && KARPENTER_API.test(String(value.apiVersion))) {
      found.objects.push(...[karpenterObject(document, value as unknown as KubeObject) ?? []].flat());
    } else {
      found.pools.push(
        ...entriesOf(document, 'nodePools', expected).map((entry) => fit(entry, nodePool, true, () => 'node pool')),
      );
    }
  }
  if (found.pools.length === 0 && !found.objects.some(({ object }) => object.kind === 'NodePool')) {
    throw new InputError(`${displayName(path)}: holds no node pool. It must be a list of ${expected}.`);
  }
  return found;
}

/** An entry of an ignore file, and where it stands. */
export interface IgnoreEntry extends Partial<Location> {
  readonly rule: string;
  readonly object: string;
  readonly reason: string;
  /** The highest severity that it accepts. */
  readonly severity?: 'error' | 'warning';
}

/** A cluster-scoped object's id has no namespace, but an entry may give it one. Some projects' NodePools do have one. */
function withoutNeedlessNamespace(pattern: string): string {
  const { kind, namespace, name } = parseObjectId(pattern);
  const isNeedless =
    namespace === '*' ? kind === '*' || isClusterScoped(kind) : isClusterScoped(kind) && kind !== 'NodePool';
  return isNeedless && namespace !== undefined ? `${kind}/${name}` : pattern;
}

export function ignoreEntry(ruleIds: readonly string[]): Shape<IgnoreEntry> {
  const rule = checked(nonEmptyText, (id) => {
    if (!ruleIds.includes(id)) {
      throw new FieldError(`is ${show(id)}, which is no rule. The rules are ${ruleIds.join(', ')}.`);
    }
  });
  const object = refine(nonEmptyText, (pattern) => {
    if (!pattern.includes('*') && pattern.split('/').length < (isClusterScoped(pattern.split('/')[0]) ? 2 : 3)) {
      throw new FieldError(
        `must be Kind/namespace/name, as in Deployment/default/web, with * for any text, but is ${show(pattern)}.`,
      );
    }
    return withoutNeedlessNamespace(pattern);
  });
  return struct(
    { rule, object, reason: nonEmptyText, severity: oneOf('error', 'warning') },
    { required: ['rule', 'object', 'reason'], closed: true },
  );
}

export function readIgnoreFile(path: string, ruleIds: readonly string[], options: ReadOptions): IgnoreEntry[] {
  const shape = ignoreEntry(ruleIds);
  return [...readDocuments(path, options)]
    .flatMap((document) => entriesOf(document, 'ignore', '{ rule, object, reason }'))
    .map((entry) => ({
      ...fit(entry, shape, true, () => 'ignore entry'),
      file: entry.file,
      line: entry.line,
    }));
}

/** The entries of a file that must not be empty. */
export function readEntries(path: string, key: string, expected: string, options: ReadOptions): ParsedValue[] {
  const documents = [...readDocuments(path, options)];
  if (documents.length === 0) {
    throw new InputError(`${displayName(path)}: is empty. It must be a list of ${expected}; for none, write [].`);
  }
  return documents.flatMap((document) => entriesOf(document, key, expected));
}
