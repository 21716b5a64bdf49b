import { anything, mapping, FieldError, type Shape, within } from './shape';
import { isNear } from '../support/words';

export type Fields = Readonly<Record<string, Shape>>;

export interface StructOptions {
  readonly required?: readonly string[];

  /** The fields are all that there are, so any other is a mistake. */
  readonly closed?: boolean;

  /** Fields that a slip of indentation puts here, and where they belong. */
  readonly misplaced?: { readonly fields: readonly string[]; readonly home: string };
}

/** A short name is one slip away from too many others. */
function looksLike(typed: string, known: string): boolean {
  return isNear(typed, known, known.length < 6 ? 0 : 1);
}

/** Whether a kind is `known`, however badly typed or pasted. */
export function meansKind(typed: string, known: string): boolean {
  return looksLike(typed.normalize('NFKC').replace(/[^A-Za-z0-9]/g, ''), known);
}

/** A mapping with known fields, of which `T` is the type. */
export function struct<T = Record<string, unknown>>(
  fields: Fields,
  { required = [], closed, misplaced }: StructOptions = {},
): Shape<T> {
  const names = Object.keys(fields);

  const refuseMistake = (key: string): void => {
    if (misplaced?.fields.includes(key)) {
      throw new FieldError(`is not a field here. It belongs ${misplaced.home}.`, key);
    }
    const meant = names.find((name) => looksLike(key, name));
    if (meant !== undefined) throw new FieldError(`is not a field. Did you mean ${meant}?`, key);
    if (closed) throw new FieldError(`is not a field. The fields here are ${names.join(', ')}.`, key);
  };

  return (value, written) => {
    const source = mapping(value);
    const result: Record<string, unknown> = {};
    for (const key of written ? Object.keys(source) : names) {
      const given = source[key];
      if (given === null || given === undefined || key === '__proto__') continue;
      const known = !written || Object.hasOwn(fields, key);
      if (!known) refuseMistake(key);
      const read = known ? within(key, fields[key], given, written) : anything(given);
      if (read !== undefined) result[key] = read;
    }
    for (const key of required) {
      if (result[key] === undefined) throw new FieldError('is required.', key);
    }
    return result as T;
  };
}
