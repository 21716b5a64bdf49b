import { FieldError, type Shape } from '../../validation/shape';
import { InputError } from '../input-error';
import type { ParsedValue } from '../syntax/documents';

/** Applies a shape to a value from a file. The error names the line of the field at fault. */
export function fit<T>(entry: ParsedValue, shape: Shape<T>, written: boolean, subject: () => string): T {
  try {
    return shape(entry.value, written);
  } catch (error) {
    if (!(error instanceof FieldError)) throw error;
    throw InputError.at(entry.file, entry.lineOf(error.path), error.describe(subject()));
  }
}
