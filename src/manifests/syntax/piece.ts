import { formatCount } from '../../support/words';
import { InputError } from '../input-error';
import { LIMITS } from '../limits';

/** A range of a file's bytes, and the line on which it starts. */
export interface Piece {
  readonly start: number;
  end: number;
  readonly line: number;
}

/** A document, with the elements of its top-level `items` where they can be told apart without parsing. */
export interface DocumentPiece extends Piece {
  items: Piece[];
}

export const NEWLINE = 0x0a;
const RETURN = 0x0d;
export const SPACE = 0x20;
export const COMMA = 0x2c;

export const TOO_MANY_VALUES = `this document has more lines and values than the limit of ${formatCount(LIMITS.documentValues)}. Split it.`;

/** About how many values a range holds, but no more than just past the limit: each has a line or a comma of its own. */
export function countValues(bytes: Buffer, start: number, end: number): number {
  let count = 0;
  for (let at = start; at < end && count <= LIMITS.documentValues; at++) {
    const endsLine = bytes[at] === NEWLINE || (bytes[at] === RETURN && bytes[at + 1] !== NEWLINE);
    if (endsLine || bytes[at] === COMMA) count++;
  }
  return count;
}

export function refuseTooMany(what: 'items' | 'documents', count: number, file: string, line: number): void {
  if (count <= LIMITS.listItems) return;
  const excess = `has more ${what} than the limit of ${formatCount(LIMITS.listItems)}`;
  throw InputError.at(file, line, `this ${what === 'items' ? 'List' : 'file'} ${excess}. Split it.`);
}
