import type { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { rewriteJson } from './api-objects';
import { isWritingYaml } from './synthesis';

const DECIMAL = /^[-+]?\d+(?:\.\d+)?$/;
const GO_NUMBER = /^[-+]?(?:0[box][-+]?[\da-f]+|(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?)$/i;

/** kubectl reads Go's spellings of numbers, such as `0o10` and `0X1F`, some of which cdk8s writes without quotes. */
export function needsQuotes(text: string): boolean {
  // Signs, the point and the digits all sort before the colon, which rules out nearly every string at once.
  return text < ':' && !DECIMAL.test(text) && GO_NUMBER.test(text.replaceAll('_', ''));
}

/** A scalar node of the `yaml` package, which cdk8s writes with. It knows its nodes by this symbol. */
function quoted(value: string): object {
  return {
    [Symbol.for('yaml.node.type')]: Symbol.for('yaml.scalar'),
    type: 'QUOTE_DOUBLE',
    value,
    toJSON: () => value,
    toString: () => value,
  };
}

function hasAmbiguousText(value: unknown): boolean {
  if (typeof value === 'string') return needsQuotes(value);
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value)) return value.some(hasAmbiguousText);
  for (const key in value) {
    if (needsQuotes(key) || hasAmbiguousText(value[key as keyof object])) return true;
  }
  return false;
}

function quote(value: unknown): unknown {
  if (!hasAmbiguousText(value) || Object.hasOwn(Object(value), Symbol.for('yaml.node.type'))) return value;
  if (typeof value === 'string') return quoted(value);
  if (Array.isArray(value)) return value.map(quote);
  const entries = Object.entries(value as object).map(([key, entry]) => [quote(key), quote(entry)] as const);
  // Only a Map takes a node as a key. Bare, it would be written as a list of pairs.
  return entries.every(([key]) => typeof key === 'string')
    ? Object.fromEntries(entries)
    : { toJSON: () => new Map(entries) };
}

/**
 * Marks the strings in `json` that kubectl would read as numbers, so that they are written in quotes.
 * Call it last, in `toJson()`. Outside `App.synth()` and `App.synthYaml()` it changes nothing.
 */
export function keepText<T>(scope: IConstruct, json: T): T {
  return isWritingYaml(scope) ? (quote(json) as T) : json;
}

const kept = new WeakSet<ApiObject>();

/** Applies `keepText` to all of an object's output. */
export function keepTextOf(object: ApiObject): void {
  if (kept.has(object)) return;
  kept.add(object);
  rewriteJson(object, (json) => keepText(object, json));
}
