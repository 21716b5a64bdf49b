import { FAILSAFE_SCHEMA, Type } from 'js-yaml';

// Unquoted scalars as kubectl resolves them: YAML 1.1's booleans and octals, but dates and `1:30` stay text.

const NULLS = new Set(['~', 'null', 'Null', 'NULL']);
const spellings = (words: string[]): string[] =>
  words.flatMap((word) => [word, word.toUpperCase(), word[0].toUpperCase() + word.slice(1)]);
const TRUE = new Set(spellings(['y', 'yes', 'on', 'true']));
const FALSE = new Set(spellings(['n', 'no', 'off', 'false']));
const NUMBER = /^[-+]?(?:0x[\da-f]+|0o[0-7]+|0b[01]+|(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?)$/i;

function toNumber(text: string): number {
  const first = text.charAt(0);
  if (first > '9' || first < '+' || text.startsWith('._')) return NaN;
  const plain = text.replaceAll('_', '');
  if (!NUMBER.test(plain)) return NaN;
  const digits = plain.replace(/^[-+]/, '');
  const value = /^0[0-7]+$/.test(digits) ? parseInt(digits, 8) : Number(digits);
  return first === '-' ? 0 - value : value;
}

function scalar(
  name: string,
  resolve: (text: string) => boolean,
  construct: (text: string) => unknown,
  represents?: string,
): Type {
  return new Type(`tag:yaml.org,2002:${name}`, {
    kind: 'scalar',
    resolve: (text) => resolve(text ?? '~'),
    construct,
    ...(represents === undefined ? {} : { predicate: (value) => typeof value === represents, represent: String }),
  });
}

const isNumber = (text: string): boolean => Number.isFinite(toNumber(text));
export const KUBECTL_SCALARS = [
  scalar(
    'null',
    (text) => NULLS.has(text),
    () => null,
  ),
  scalar(
    'bool',
    (text) => text.length < 6 && (TRUE.has(text) || FALSE.has(text)),
    (text) => TRUE.has(text),
    'boolean',
  ),
  scalar('float', isNumber, toNumber, 'number'),
];

/** Starts the key that stands for one `<<`. Each gets its own, so that a mapping keeps them all, in order. */
export const MERGE_KEY = '\0<<';
let merges = 0;

export const KUBECTL_SCHEMA = FAILSAFE_SCHEMA.extend({
  implicit: [
    ...KUBECTL_SCALARS,
    scalar(
      'ordered-merge',
      (text) => text === '<<',
      () => MERGE_KEY + merges++,
    ),
  ],
  explicit: [
    scalar('int', isNumber, toNumber),
    // Any other tag is passed over.
    ...(['scalar', 'sequence', 'mapping'] as const).map((kind) => new Type('', { kind, multi: true })),
  ],
});
