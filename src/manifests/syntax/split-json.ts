import { TOO_DEEP } from './aliases';
import { COMMA, type DocumentPiece, NEWLINE, refuseTooMany, SPACE } from './piece';
import { InputError } from '../input-error';
import { LIMITS } from '../limits';

const QUOTE = 0x22;
const HASH = 0x23;
const APOSTROPHE = 0x27;
const OPEN_LIST = 0x5b;
const BACKSLASH = 0x5c;
const CLOSE_LIST = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const FOUR_SPACES = 0x20202020;

/** Where the string that opens at `at` closes, or breaks off. */
function endOfString(bytes: Buffer, at: number): number {
  const { length } = bytes;
  let end = at + 1;
  while (end < length) {
    const byte = bytes[end];
    if (byte === QUOTE || byte === NEWLINE) break;
    end += byte === BACKSLASH ? 2 : 1;
  }
  return end;
}

/**
 * Cuts concatenated JSON into its values, and the objects under a top-level `items` apart, by brackets alone.
 * Undefined when the file can only be YAML.
 */
export function splitJson(file: string, bytes: Buffer): DocumentPiece[] | undefined {
  const documents: DocumentPiece[] = [];
  let document: DocumentPiece | undefined;
  let depth = 0;
  let line = 1;
  let itemsNext = false;
  let inItems = false;
  let commas = 0;

  const { length } = bytes;
  const words = new DataView(bytes.buffer, bytes.byteOffset, length);
  for (let at = 0; at < length; at++) {
    const byte = bytes[at];
    if (byte <= SPACE) {
      if (byte !== NEWLINE) continue;
      line++;
      // Most of what kubectl prints is indentation.
      while (at + 4 < length && words.getUint32(at + 1) === FOUR_SPACES) at += 4;
      continue;
    }
    const opens = byte === OPEN_OBJECT || byte === OPEN_LIST;
    if (depth === 0 || document === undefined) {
      if (!opens || (bytes[at + 1] === OPEN_OBJECT && byte === OPEN_OBJECT)) return undefined;
      document = { start: at, end: at, line, items: [] };
      refuseTooMany('documents', documents.push(document), file, line);
    } else if (depth === 2 && inItems) {
      if (byte === COMMA) {
        commas++;
      } else if (byte === OPEN_OBJECT && commas === document.items.length) {
        refuseTooMany('items', document.items.push({ start: at, end: at, line }), file, line);
      } else {
        // Anything but objects with commas between them is left to the parser.
        if (byte !== CLOSE_LIST) document.items = [];
        inItems = false;
      }
    }

    if (byte === QUOTE) {
      const end = endOfString(bytes, at);
      if (bytes[end] === NEWLINE) return undefined;
      if (depth === 1) itemsNext = bytes.toString('latin1', at, Math.min(end, at + 7)) === '"items';
      at = end;
    } else if (opens) {
      if (depth === 1 && itemsNext && byte === OPEN_LIST) {
        inItems = true;
        commas = 0;
        document.items = [];
      }
      depth++;
      if (depth > LIMITS.nesting) throw InputError.at(file, line, TOO_DEEP);
    } else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) {
      depth--;
      if (depth === 2 && inItems) document.items[document.items.length - 1].end = at + 1;
      document.end = at + 1;
    } else if (byte === APOSTROPHE || byte === HASH) {
      return undefined;
    }
  }
  if (depth > 0) {
    throw InputError.at(
      file,
      line,
      `the file ends inside the JSON value that starts on line ${document?.line}. It is cut off, or lacks a closing bracket.`,
    );
  }
  return documents;
}
