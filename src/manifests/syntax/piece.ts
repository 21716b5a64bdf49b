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
export const SPACE = 0x20;
