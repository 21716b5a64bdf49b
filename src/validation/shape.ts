import { FieldError, quote, refusal, type Step } from './field-error';
import { isMapping } from '../support/values';
import { formatCount } from '../support/words';

export { FieldError, quote, refusal };

export const MAX_INT32 = 2 ** 31 - 1;

/** Validates a value from a file or from a construct's props, and returns it as plain data without `null`s. */
export interface Shape<T = unknown> {
  /**
   * Throws a FieldError for a value that it cannot use.
   * @param written People wrote it, so it keeps its other fields and is searched for typos. A dump is cut down to the
   * fields that the shape names, since the others may hold secrets.
   * @param gathered Given for props. A part that does not fit then adds its error here and is left out, and reading goes on.
   */
  (value: unknown, written: boolean, gathered?: FieldError[]): T;

  /** The fields that it reads. Without them, it may read all of its value. */
  readonly fields?: Readonly<Record<string, Shape>>;

  /** For a list, the shape of each item. */
  readonly items?: Shape;
}

/** Gathers an error, or throws it where reading stops at the first. */
export function report(error: FieldError, gathered: FieldError[] | undefined): void {
  if (gathered === undefined) throw error;
  gathered.push(error);
}

/** Undefined where the shape refuses the value. */
export function attempt<T>(shape: Shape<T>, value: unknown, written: boolean, gathered: FieldError[]): T | undefined {
  try {
    return shape(value, written, gathered);
  } catch (error) {
    if (!(error instanceof FieldError)) throw error;
    gathered.push(error);
    return undefined;
  }
}

/** Reads one part of a value, and starts the paths of its errors with `step`. */
export function within<T>(
  step: Step,
  shape: Shape<T>,
  value: unknown,
  written: boolean,
  gathered?: FieldError[],
): T | undefined {
  if (gathered !== undefined) {
    const before = gathered.length;
    const result = attempt(shape, value, written, gathered);
    for (let index = before; index < gathered.length; index++) gathered[index].path.unshift(step);
    return result;
  }
  try {
    return shape(value, written);
  } catch (error) {
    if (error instanceof FieldError) error.path.unshift(step);
    throw error;
  }
}

/** Marks `outer` as reading no more of its value than `inner` does. */
function readingAs<T>({ fields, items }: Shape, outer: Shape<T>): Shape<T> {
  return Object.assign(outer, { fields, items });
}

/** What a shape reads of a dump, as in `spec.containers[].name`. Anything under the end of a path may be read. */
export function pathsRead({ fields = {}, items }: Shape, prefix = ''): string[] {
  if (items !== undefined) return pathsRead(items, `${prefix}[]`);
  const paths = Object.entries(fields).flatMap(([name, field]) =>
    pathsRead(field, prefix ? `${prefix}.${name}` : name),
  );
  return paths.length > 0 ? paths : [prefix];
}

function typeOf(value: unknown): string {
  if (value === null || value === undefined) return 'empty';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a mapping';
  return typeof value === 'string' ? 'text' : `a ${typeof value}`;
}

/** For fields that hold one scheduling value. Where a collection belongs, whatever stands there is not quoted. */
export function show(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : typeOf(value);
}

export function mapping(value: unknown): Record<string, unknown> {
  if (isMapping(value)) return value;
  throw new FieldError(`must be a mapping, but is ${typeOf(value)}.`).inProps(value, 'use an object');
}

/** Accepts what passes `test`. */
export function when<T>(test: (value: unknown) => boolean, fix: string): Shape<T> {
  return (value) => {
    if (test(value)) return value as T;
    throw refusal(value, fix);
  };
}

export const text: Shape<string> = (value) => {
  if (typeof value === 'string') return value;
  const hint = typeof value === 'object' ? '' : ' Put it in quotes.';
  throw new FieldError(`must be text, but is ${typeOf(value)}.${hint}`).inProps(value, 'use a string');
};

export const flag: Shape<boolean> = (value) => {
  if (typeof value === 'boolean') return value;
  throw new FieldError(`must be true or false, without quotes, but is ${show(value)}.`).inProps(
    value,
    'use true or false',
  );
};

function integerFault(value: unknown, min: number, max: number): string {
  if (typeof value !== 'number' || !Number.isInteger(value)) {
    const hint = typeof value === 'string' && /^\d+$/.test(value) ? ' Remove the quotes.' : '';
    return `must be a whole number, but is ${show(value)}.${hint}`;
  }
  return value < min
    ? `must be at least ${min}, but is ${value}.`
    : `is ${value}, over the limit of ${formatCount(max)}.`;
}

export function integer(min = -Infinity, max = Infinity): Shape<number> {
  return (value) => {
    if (typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max) return value;
    const range = max === MAX_INT32 ? `from ${min} (and below 2^31)` : `from ${min} to ${max}`;
    throw new FieldError(integerFault(value, min, max)).inProps(value, `use a whole number ${range}`);
  };
}

export function oneOf<T extends string>(...choices: T[]): Shape<T> {
  return (value) => {
    if (choices.includes(value as T)) return value as T;
    throw new FieldError(`must be one of ${choices.join(', ')}, but is ${show(value)}.`).inProps(
      value,
      `use one of ${choices.join(', ')}`,
    );
  };
}

/** The API takes an empty string in these fields for an unset one. */
export function orEmpty<T>(shape: Shape<T>): Shape<T | undefined> {
  return readingAs(shape, (value, written, gathered) => (value === '' ? undefined : shape(value, written, gathered)));
}

/** Kubernetes drops a `null` item of a file. In props it is a mistake, which the item's shape reports. */
export function listOf<T>(element: Shape<T>): Shape<Exclude<T, undefined>[]> {
  const shape: Shape<Exclude<T, undefined>[]> = (value, written, gathered) => {
    if (!Array.isArray(value)) {
      throw new FieldError(`must be a list, but is ${typeOf(value)}.`).inProps(value, 'use an array');
    }
    const list: Exclude<T, undefined>[] = [];
    for (let index = 0; index < value.length; index++) {
      if (value[index] == null && gathered === undefined) continue;
      const item = within(index, element, value[index], written, gathered);
      if (item !== undefined) list.push(item as Exclude<T, undefined>);
    }
    return list;
  };
  return Object.assign(shape, { items: element });
}

export function mapOf<T>(element: Shape<T>, empty?: T): Shape<Record<string, T>> {
  return (value, written, gathered) => {
    const source = mapping(value);
    const map: Record<string, T> = {};
    for (const key of Object.keys(source)) {
      const given = source[key] ?? empty;
      const item = given === undefined ? undefined : within(key, element, given, written, gathered);
      if (item !== undefined) map[key] = item;
    }
    return map;
  };
}

/** Adds a rule over a value that has its shape. `check` throws a FieldError. */
export function checked<T>(shape: Shape<T>, check: (value: T, written: boolean) => void): Shape<T> {
  return readingAs(shape, (value, written, gathered) => {
    const result = shape(value, written, gathered);
    check(result, written);
    return result;
  });
}

/**
 * Converts a value that has its shape. `next` throws an error that leaves nothing to use, and passes to `fault` one after
 * which reading can go on.
 */
export function refine<A, B>(shape: Shape<A>, next: (value: A, fault: (error: FieldError) => void) => B): Shape<B> {
  return readingAs(shape, (value, written, gathered) =>
    next(shape(value, written, gathered), (error) => report(error, gathered)),
  );
}

/** The value is left out if any part of it was refused. */
export function allOrNothing<T>(shape: Shape<T>): Shape<T | undefined> {
  return readingAs(shape, (value, written, gathered) => {
    const before = gathered?.length;
    const result = shape(value, written, gathered);
    return gathered?.length === before ? result : undefined;
  });
}

export const nonEmptyText = checked(text, (value) => {
  if (value.trim() === '') throw new FieldError('must not be empty.');
});

/** Any value. Kubernetes takes `null` for an absent field. */
export function anything(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.filter((item) => item !== null).map(anything);
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, item]) => item !== null)
      .map(([key, item]) => [key, anything(item)]),
  );
}
