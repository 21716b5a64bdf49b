import { anything, FieldError, mapping, refusal, report, type Shape, within } from './shape';
import { closestProp, looksLike } from './spelling';
import { isRecord } from '../support/values';

export type Fields = Readonly<Record<string, Shape>>;

/** A shape for each required field of `T`, and for any of its optional ones. */
export type FieldsOf<T> = { readonly [K in keyof T]: Shape<T[K] | undefined> };

export interface StructOptions {
  readonly required?: readonly string[];

  /** The fields are all that there are, so any other is a mistake. Otherwise only a likely typo is. */
  readonly closed?: boolean;

  /** A file's other fields are let be, even those that look like typos. */
  readonly lenient?: boolean;

  /** Fields that a slip of indentation puts here, and where they belong. */
  readonly misplaced?: { readonly fields: readonly string[]; readonly home: string };
}

/** Whether a kind is `known`, however badly typed or pasted. */
export function meansKind(typed: string, known: string): boolean {
  return looksLike(typed.normalize('NFKC').replace(/[^A-Za-z0-9]/g, ''), known);
}

/** What is wrong with a file's field that the shape does not name, if anything. */
function unknownField(key: string, names: readonly string[], { closed, misplaced }: StructOptions): string | undefined {
  if (misplaced?.fields.includes(key)) return `is not a field here. It belongs ${misplaced.home}.`;
  const meant = names.find((name) => looksLike(key, name));
  if (meant !== undefined) return `is not a field. Did you mean ${meant}?`;
  return closed ? `is not a field. The fields here are ${names.join(', ')}.` : undefined;
}

/** The fix for a prop that the shape does not name. A subclass may hand on props of its own, so not every one needs a fix. */
function unknownProp(
  key: string,
  props: Record<string, unknown>,
  names: readonly string[],
  { closed }: StructOptions,
): string | undefined {
  const known = closed ? names : names.filter((name) => props[name] === undefined);
  const meant = closestProp(key, known, !closed);
  if (meant !== undefined) return `did you mean ${meant}? Rename or remove it`;
  return closed ? `remove it, or use one of ${known.join(', ')}` : undefined;
}

/** A mapping with known fields, of which `T` is the type. `null` means that a field is not given. */
export function struct<T extends object = Record<string, unknown>>(
  fields: NoInfer<FieldsOf<T>>,
  options?: StructOptions,
): Shape<T>;
export function struct<T extends object>(fields: Fields, options: StructOptions = {}): Shape<T> {
  const names = Object.keys(fields);
  const { required = [] } = options;

  const fromFile = (source: Record<string, unknown>, written: boolean): T => {
    const result: Record<string, unknown> = {};
    for (const key of written ? Object.keys(source) : names) {
      const given = source[key];
      if (given === null || given === undefined || key === '__proto__') continue;
      const known = !written || Object.hasOwn(fields, key);
      const mistake = known || options.lenient ? undefined : unknownField(key, names, options);
      if (mistake !== undefined) throw new FieldError(mistake, key);
      const read = known ? within(key, fields[key], given, written) : anything(given);
      if (read !== undefined) result[key] = read;
    }
    for (const key of required) {
      if (result[key] === undefined) throw new FieldError('is required.', key);
    }
    return result as T;
  };

  // Props may be getters of a class, so they are asked for by name. A missing one gets its fix from its own shape.
  const fromProps = (props: unknown, gathered: FieldError[]): T => {
    if (!isRecord(props)) throw refusal(props, `use an object with some of ${names.join(', ')}`);
    const result: Record<string, unknown> = {};
    for (const name of names) {
      const given = props[name] ?? undefined;
      if (given === undefined && !required.includes(name)) continue;
      const read = within(name, fields[name], given, true, gathered);
      if (read !== undefined) result[name] = read;
    }
    for (const key of Object.keys(props)) {
      if (Object.hasOwn(fields, key) || props[key] === undefined) continue;
      const fix = unknownProp(key, props, names, options);
      if (fix !== undefined) report(refusal(props[key], `there is no such prop; ${fix}`, key), gathered);
    }
    return result as T;
  };

  const shape: Shape<T> = (value, written, gathered) =>
    gathered === undefined ? fromFile(mapping(value), written) : fromProps(value, gathered);
  return Object.assign(shape, { fields });
}
