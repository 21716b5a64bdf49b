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

/**
 * Has the YAML writer put some keys and values of a map or list in quotes. It stays plain data for all other readers.
 * The writer calls `toJSON` without an argument, and `JSON.stringify` with one.
 */
export function quoteEntries(collection: object, isOurs: (key: string) => boolean = () => true): void {
  const toJSON = (keyInParent?: string): unknown => {
    const forYaml = keyInParent === undefined;
    const spell = (value: unknown, key: string): unknown =>
      forYaml && isOurs(key) && typeof value === 'string' && needsQuotes(value) ? quoted(value) : value;
    const entries = Object.entries(collection).map(([key, value]) => [spell(key, key), spell(value, key)] as const);
    if (Array.isArray(collection)) return entries.map(([, value]) => value);
    // Only a Map takes a node as a key.
    return entries.every(([key]) => typeof key === 'string') ? Object.fromEntries(entries) : new Map(entries);
  };
  Object.defineProperty(collection, 'toJSON', { value: toJSON, configurable: true });
}

/** `json`, with the strings that kubectl would read as numbers marked for quotes. Call it last, since a copy loses the marks. */
export function keepText<T>(json: T): T {
  if (typeof json !== 'object' || json === null || !hasAmbiguousText(json)) return json;
  const copy = Array.isArray(json)
    ? json.map(keepText)
    : Object.fromEntries(Object.entries(json).map(([key, value]) => [key, keepText(value)]));
  quoteEntries(copy);
  return copy as T;
}
