import { inspect } from 'node:util';
import type { Duration } from 'cdk8s';
import { closestName } from './spelling';

/**
 * Checks a prop that may come from plain JavaScript, and copies it as plain data.
 * A bad value adds to `errors` and gives undefined, so that one synth reports every error.
 */
export type Reader<T> = (value: unknown, prop: string, errors: string[]) => T | undefined;

export type Fields = Readonly<Record<string, Reader<unknown>>>;
export type StructOf<F extends Fields> = { readonly [K in keyof F]?: NonNullable<ReturnType<F[K]>> };

export const MAX_INT32 = 2 ** 31 - 1;

export function show(value: unknown): string {
  if (value === undefined) return 'missing';
  return typeof value === 'string' && value.length <= 300
    ? JSON.stringify(value)
    : inspect(value, { depth: 1, compact: true, breakLength: Infinity, maxStringLength: 80, maxArrayLength: 20 });
}

/** The one shape of our errors: the prop, its value and the fix. */
export function problem(prop: string, value: unknown, fix: string): string {
  return `${prop} is ${show(value)}: ${fix}.`;
}

export function refuse(errors: string[], prop: string, value: unknown, fix: string): undefined {
  errors.push(problem(prop, value, fix));
  return undefined;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}

/** Accepts what passes `test`. */
export function when<T>(test: (value: unknown) => boolean, fix: string): Reader<T> {
  return (value, prop, errors) => (test(value) ? (value as T) : refuse(errors, prop, value, fix));
}

/** Reads with `reader`, then checks or converts what it gave. */
export function refine<A, B>(
  reader: Reader<A>,
  next: (value: A, prop: string, errors: string[]) => B | undefined,
): Reader<B> {
  return (value, prop, errors) => {
    const read = reader(value, prop, errors);
    return read === undefined ? undefined : next(read, prop, errors);
  };
}

export const flag = when<boolean>((value) => typeof value === 'boolean', 'use true or false');
export const text = when<string>((value) => typeof value === 'string', 'use a string');

export function wholeNumber(min: number, max = MAX_INT32): Reader<number> {
  const range = max === MAX_INT32 ? `from ${min} (and below 2^31)` : `from ${min} to ${max}`;
  return when(
    (value) => Number.isInteger(value) && (value as number) >= min && (value as number) <= max,
    `use a whole number ${range}`,
  );
}

export function oneOf<T extends string>(name: string, members: Readonly<Record<string, T>>): Reader<T> {
  const values: unknown[] = Object.values(members);
  const choices = Object.entries(members).map(([key, value]) => `${name}.${key} (${show(value)})`);
  return when((value) => values.includes(value), `use ${choices.join(' or ')}`);
}

/** A `Duration` in seconds. It may come from another copy of cdk8s, so its class is not asked. */
export function seconds(min: number, max = MAX_INT32): Reader<number> {
  return (value, prop, errors) => {
    if (typeof (value as Duration | undefined)?.toSeconds !== 'function') {
      return refuse(errors, prop, value, 'use a Duration, such as Duration.seconds(30)');
    }
    const amount = (value as Duration).toSeconds({ integral: false });
    if (Number.isInteger(amount) && amount >= min && amount <= max) return amount;
    errors.push(`${prop} is ${amount} seconds: use whole seconds from ${min} to ${max}.`);
    return undefined;
  };
}

export function listOf<T>(item: Reader<T>): Reader<T[]> {
  return (value, prop, errors) =>
    Array.isArray(value)
      ? Array.from(value, (entry, index) => item(entry, `${prop}[${index}]`, errors)).filter(
          (entry): entry is T => entry !== undefined,
        )
      : refuse(errors, prop, value, 'use an array');
}

export interface StructRules {
  /** Fields that must be given. */
  readonly required?: readonly string[];

  /** Props that something else reads. */
  readonly others?: readonly string[];

  /** A subclass may hand on props of its own, so only an unknown prop that looks like a misspelt field is refused. */
  readonly open?: boolean;
}

/** An object with these fields and no others. `null` and `undefined` mean that a field is not given. */
export function struct<F extends Fields>(
  fields: F,
  { required = [], others = [], open = false }: StructRules = {},
): Reader<StructOf<F>> {
  const names = Object.keys(fields);
  return (value, prop, errors) => {
    if (!isRecord(value)) {
      return refuse(errors, prop || 'props', value, `use an object with some of ${names.join(', ')}`);
    }
    const prefix = prop && `${prop}.`;
    const result: Record<string, unknown> = {};
    for (const name of names) {
      const given = value[name] ?? undefined;
      const read =
        given !== undefined || required.includes(name) ? fields[name](given, prefix + name, errors) : undefined;
      if (read !== undefined) result[name] = read;
    }
    for (const name of Object.keys(value)) {
      if (Object.hasOwn(fields, name) || others.includes(name) || value[name] === undefined) continue;
      const meant = open
        ? closestName(
            name,
            names.filter((known) => value[known] === undefined),
            true,
          )
        : closestName(name, [...names, ...others]);
      if (meant === undefined && open) continue;
      const fix =
        meant === undefined
          ? `remove it, or use one of ${[...names, ...others].join(', ')}`
          : `did you mean ${meant}? Rename or remove it`;
      refuse(errors, prefix + name, value[name], `there is no such prop; ${fix}`);
    }
    return result as StructOf<F>;
  };
}
