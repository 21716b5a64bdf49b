import { MERGE_KEY } from './scalars';
import { formatCount } from '../../support/words';
import { LIMITS } from '../limits';

/** Something wrong with a parsed document, and the text that shows where. */
export class DocumentError extends Error {
  public constructor(
    message: string,
    public readonly marker: RegExp,
  ) {
    super(message);
  }
}

export const UNRENDERED =
  'this is a template with {{ }} in it, not a manifest. Render it first, as in: helm template CHART | cdk8s-ha check -';
export const TOO_DEEP = `values are nested deeper than the limit of ${LIMITS.nesting} levels.`;
const ALIAS = /(?<![^\s[{,])\*\S/;

type Collection = Record<string, unknown>;
interface Extent {
  readonly values: number;
  readonly depth: number;
}

/** Applies merge keys, and refuses aliases that would blow up whoever walks the result. One serves a whole file. */
export class AliasResolver {
  private added = 0;
  private readonly seen = new WeakMap<object, Extent | 'open'>();

  public resolve(documents: unknown[], text: string): void {
    if (text.includes('<<') || text.includes('{{') || ALIAS.test(text)) this.visit(documents);
  }

  private visit(value: unknown): Extent {
    if (typeof value !== 'object' || value === null) return { values: 1, depth: 0 };
    const known = this.seen.get(value);
    if (known === 'open') throw new DocumentError('an alias stands inside its own anchor, so it never ends.', ALIAS);
    if (known !== undefined) return this.charge(known);

    this.seen.set(value, 'open');
    const entries = Object.entries(value);
    let values = 1;
    let depth = 0;
    for (const [key, child] of entries) {
      // `{{ name }}` is valid YAML: a mapping whose key is a mapping.
      if (key === '[object Object]') throw new DocumentError(UNRENDERED, /^[^#"'\n]*\{\{/m);
      const extent = this.visit(child);
      values += extent.values;
      depth = Math.max(depth, extent.depth + 1);
    }
    if (depth > LIMITS.nesting) throw new DocumentError(TOO_DEEP, ALIAS);
    if (entries.some(([key]) => key.startsWith(MERGE_KEY))) merge(value as Collection, entries);
    this.seen.set(value, { values, depth });
    return { values, depth };
  }

  private charge(extent: Extent): Extent {
    this.added += extent.values;
    if (this.added > LIMITS.aliasedValues) {
      throw new DocumentError(
        `aliases expand to more than the limit of ${formatCount(LIMITS.aliasedValues)} values.`,
        ALIAS,
      );
    }
    return extent;
  }
}

/** In kubectl what comes later wins, even a merge over a key written above it. Within a list of merges the first wins. */
function merge(target: Collection, entries: [string, unknown][]): void {
  const merged = entries.flatMap(([key, value]): [string, unknown][] => {
    if (!key.startsWith(MERGE_KEY)) return [[key, value]];
    delete target[key];
    return [value]
      .flat()
      .reverse()
      .flatMap((source) => {
        if (typeof source === 'object' && source !== null && !Array.isArray(source)) return Object.entries(source);
        throw new DocumentError('<< takes a mapping or a list of mappings, as in "<<: *defaults".', /<<\s*:/);
      });
  });
  for (const [key, value] of merged) {
    Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
  }
}
