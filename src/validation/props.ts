import type { Duration } from 'cdk8s';
import { showProp } from './problems';
import { attempt, FieldError, integer, MAX_INT32, refusal, type Shape, when } from './shape';
import { type Fields, struct, type StructOptions } from './struct';

/**
 * Applies a shape to a prop that may come from plain JavaScript. `name` is empty for a construct's props as a whole.
 * What is wrong is added to `errors` and left out of the result, so that one synth reports every error.
 */
export function readProp<T>(shape: Shape<T>, value: unknown, name: string, errors: string[]): T | undefined {
  const gathered: FieldError[] = [];
  const result = attempt(shape, value, true, gathered);
  for (const error of gathered) errors.push(error.describeProp(name));
  return result;
}

export type PropsOf<F extends Fields> = { readonly [K in keyof F]?: NonNullable<ReturnType<F[K]>> };

/** A closed `struct` whose type follows from its fields. Even a required one is absent from the result if it was refused. */
export function propsOf<F extends Fields>(fields: F, options: StructOptions = {}): Shape<PropsOf<F>> {
  return struct<Record<string, unknown>>(fields, { closed: true, ...options }) as Shape<PropsOf<F>>;
}

/** For a prop that is known, and takes no value here. */
export function refused(fix: string): Shape<never> {
  return when(() => false, fix);
}

export function int32(min: number): Shape<number> {
  return integer(min, MAX_INT32);
}

export function enumOf<T extends string>(name: string, members: Readonly<Record<string, T>>): Shape<T> {
  const values: unknown[] = Object.values(members);
  const choices = Object.entries(members).map(([key, value]) => `${name}.${key} (${showProp(value)})`);
  return when((value) => values.includes(value), `use ${choices.join(' or ')}`);
}

/** A `Duration` in seconds. It may come from another copy of cdk8s, so its class is not asked. */
export function seconds(min: number, max = MAX_INT32): Shape<number> {
  return (value) => {
    if (typeof (value as Duration | undefined)?.toSeconds !== 'function') {
      throw refusal(value, 'use a Duration, such as Duration.seconds(30)');
    }
    const amount = (value as Duration).toSeconds({ integral: false });
    if (Number.isInteger(amount) && amount >= min && amount <= max) return amount;
    throw new FieldError(`is ${amount} seconds: use whole seconds from ${min} to ${max}.`);
  };
}
