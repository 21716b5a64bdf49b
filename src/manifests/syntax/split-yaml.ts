import { type DocumentPiece, NEWLINE, refuseTooMany, SPACE } from './piece';

const DASH = 0x2d;
const HASH = 0x23;
const LETTER_I = 0x69;
const ITEMS_KEY = /^items:\s*(#.*\s*)?$/;

/** Cuts YAML at `---`, as kubectl does, and a block sequence under a top-level `items` at its dashes. */
export function* splitYaml(file: string, bytes: Buffer): Generator<DocumentPiece> {
  const blankAt = (at: number): boolean => at >= bytes.length || bytes[at] <= SPACE;
  let document: DocumentPiece = { start: 0, end: bytes.length, line: 1, items: [] };
  let phase: 'before' | 'items' | 'after' = 'before';
  let itemIndent = 0;
  let documents = 0;

  const endItem = (end: number): void => {
    if (phase === 'items' && document.items.length > 0) document.items[document.items.length - 1].end = end;
  };

  for (let start = 0, next = 0, line = 1; start < bytes.length; start = next, line++) {
    next = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    if (bytes[start] === DASH && bytes[start + 1] === DASH && bytes[start + 2] === DASH && blankAt(start + 3)) {
      endItem(start);
      documents++;
      refuseTooMany('documents', documents, file, line);
      yield { ...document, end: start };
      document = { start, end: bytes.length, line, items: [] };
      phase = 'before';
    } else if (phase === 'before') {
      if (bytes[start] === LETTER_I && ITEMS_KEY.test(bytes.toString('latin1', start, Math.min(next, start + 200)))) {
        phase = 'items';
      }
    } else if (phase === 'items') {
      let first = start;
      while (bytes[first] === SPACE) first++;
      if (blankAt(first) || bytes[first] === HASH) continue;
      if (document.items.length === 0) itemIndent = first - start;
      if (first - start > itemIndent) continue;
      endItem(start);
      if (first - start === itemIndent && bytes[first] === DASH && blankAt(first + 1)) {
        refuseTooMany('items', document.items.push({ start, end: bytes.length, line }), file, line);
      } else {
        phase = 'after';
      }
    }
  }
  yield document;
}
