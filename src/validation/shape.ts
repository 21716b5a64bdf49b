import { isMapping } from '../support/values';
import { formatCount } from '../support/words';

/**
 * Validates a value and returns it without `null`s. What people write (`written`) keeps its other fields and is
 * searched for typos. A dump is cut down to the fields that the shape names, since the others may hold secrets.
 */
export type Shape<T = unknown> = (value: unknown, written: boolean) => T;

/** A value that does not fit. The message goes on from the name of its field. */
export class FieldError extends Error {
  public readonly path: (string | number)[];

  public constructor(message: string, ...path: (string | number)[]) {
    super(message);
    this.path = [...path];
  }

  public describe(subject: string): string {
    const steps = this.path.map((step) =>
      typeof step === 'number' ? `[${step}]` : /^[\w-]+$/.test(step) ? `.${step}` : `[${quote(step)}]`,
    );
    return steps.length === 0
      ? `${subject} ${this.message}`
      : `${subject}: ${steps.join('').replace(/^\./, '')} ${this.message}`;
  }
}

export function quote(value: string): string {
  return JSON.stringify(value.length > 70 ? `${value.slice(0, 70)}…` : value);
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

export function within<T>(step: string | number, shape: Shape<T>, value: unknown, written: boolean): T {
  try {
    return shape(value, written);
  } catch (error) {
    if (error instanceof FieldError) error.path.unshift(step);
    throw error;
  }
}

export function mapping(value: unknown): Record<string, unknown> {
  if (isMapping(value)) return value;
  throw new FieldError(`must be a mapping, but is ${typeOf(value)}.`);
}

export const text: Shape<string> = (value) => {
  if (typeof value === 'string') return value;
  throw new FieldError(
    `must be text, but is ${typeOf(value)}.${typeof value === 'object' ? '' : ' Put it in quotes.'}`,
  );
};

export const flag: Shape<boolean> = (value) => {
  if (typeof value === 'boolean') return value;
  throw new FieldError(`must be true or false, without quotes, but is ${show(value)}.`);
};

export function integer(min = -Infinity, max = Infinity): Shape<number> {
  return (value) => {
    if (typeof value !== 'number' || !Number.isInteger(value)) {
      throw new FieldError(
        `must be a whole number, but is ${show(value)}.${typeof value === 'string' && /^\d+$/.test(value) ? ' Remove the quotes.' : ''}`,
      );
    }
    if (value < min) throw new FieldError(`must be at least ${min}, but is ${value}.`);
    if (value > max) throw new FieldError(`is ${value}, over the limit of ${formatCount(max)}.`);
    return value;
  };
}

export function oneOf(...choices: string[]): Shape<string> {
  return (value) => {
    if (typeof value === 'string' && choices.includes(value)) return value;
    throw new FieldError(`must be one of ${choices.join(', ')}, but is ${show(value)}.`);
  };
}

/** The API takes an empty string in these fields for an unset one. */
export function orEmpty<T>(shape: Shape<T>): Shape<T | undefined> {
  return (value, written) => (value === '' ? undefined : shape(value, written));
}

export function listOf<T>(element: Shape<T>): Shape<T[]> {
  return (value, written) => {
    if (!Array.isArray(value)) throw new FieldError(`must be a list, but is ${typeOf(value)}.`);
    const list: T[] = [];
    value.forEach((item, index) => {
      if (item !== null && item !== undefined) list.push(within(index, element, item, written));
    });
    return list;
  };
}

export function mapOf<T>(element: Shape<T>, empty?: T): Shape<Record<string, T>> {
  return (value, written) => {
    const source = mapping(value);
    const map: Record<string, T> = {};
    for (const key of Object.keys(source)) {
      const item = source[key] ?? empty;
      if (item !== undefined) map[key] = within(key, element, item, written);
    }
    return map;
  };
}

/** Adds a rule over a value that has its shape. `check` throws a FieldError. */
export function checked<T>(shape: Shape<T>, check: (value: T, written: boolean) => void): Shape<T> {
  return (value, written) => {
    const result = shape(value, written);
    check(result, written);
    return result;
  };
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
