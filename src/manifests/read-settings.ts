import { displayName } from './files';
import { InputError } from './input-error';
import { LIMITS } from './limits';
import { nodeLabels, quantity, TAINT_FIELDS } from './shapes/common';
import { fit } from './shapes/fit';
import { checked, integer, listOf, FieldError, nonEmptyText, type Shape, show } from '../validation/shape';
import { struct } from '../validation/struct';
import { elementsOf, type ParsedValue, readDocuments, type ReadOptions } from './syntax/documents';
import type { NodePool } from '../kubernetes/node-pool';
import { parseQuantity } from '../kubernetes/quantity';
import { isMapping } from '../support/values';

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

/** The entries of a settings file: a list, the same under `key`, or one entry a document. */
function readEntries(path: string, key: string, expected: string, options: ReadOptions): ParsedValue[] {
  return [...readDocuments(path, options)]
    .flatMap((document) => {
      const { value, file, line } = document;
      if (Array.isArray(value)) return elementsOf(document, value);
      if (!isMapping(value) || 'apiVersion' in value) {
        throw InputError.at(
          file,
          line,
          `this file must hold a list of ${expected}${isMapping(value) ? ', not Kubernetes objects' : ''}.`,
        );
      }
      const list = value[key] ?? [];
      return key in value && Object.keys(value).length === 1 && Array.isArray(list)
        ? elementsOf(document, list, [key])
        : [document];
    })
    .filter(({ value }) => value !== null);
}

export function readNodePools(path: string, options: ReadOptions): NodePool[] {
  const expected = '{ name, zones, labels, taints, cpu, memory, minNodes, maxNodes }';
  const pools = readEntries(path, 'nodePools', expected, options).map((entry) =>
    fit(entry, nodePool, true, () => 'node pool'),
  );
  if (pools.length === 0) {
    throw new InputError(`${displayName(path)}: holds no node pool. It must be a list of ${expected}.`);
  }
  return pools;
}

/** An entry of an ignore file, and where it stands. */
export interface IgnoreEntry {
  readonly rule: string;
  readonly object: string;
  readonly reason: string;
  readonly file?: string;
  readonly line?: number;
}

export function ignoreEntry(ruleIds: readonly string[]): Shape<IgnoreEntry> {
  const rule = checked(nonEmptyText, (id) => {
    if (!ruleIds.includes(id)) {
      throw new FieldError(`is ${show(id)}, which is no rule. The rules are ${ruleIds.join(', ')}.`);
    }
  });
  const object = checked(nonEmptyText, (pattern) => {
    if (!pattern.includes('*') && pattern.split('/').length < 3) {
      throw new FieldError(
        `must be Kind/namespace/name, as in Deployment/default/web, with * for any text, but is ${show(pattern)}.`,
      );
    }
  });
  return struct({ rule, object, reason: nonEmptyText }, { required: ['rule', 'object', 'reason'], closed: true });
}

export function readIgnoreFile(path: string, ruleIds: readonly string[], options: ReadOptions): IgnoreEntry[] {
  const shape = ignoreEntry(ruleIds);
  return readEntries(path, 'ignore', '{ rule, object, reason }', options).map((entry) => ({
    ...fit(entry, shape, true, () => 'ignore entry'),
    file: entry.file,
    line: entry.line,
  }));
}
