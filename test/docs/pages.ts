import * as fs from 'node:fs';
import * as path from 'node:path';

export const ROOT = path.join(__dirname, '../..');

export interface Block {
  /** `page:line`. */
  readonly place: string;

  /** The heading above it. */
  readonly section: string;
  readonly language: string;
  readonly code: string;
}

export const read = (page: string) => fs.readFileSync(path.join(ROOT, page), 'utf8');

export function blocksOf(page: string): Block[] {
  return [...read(page).matchAll(/^( *)```(\w*)\n([^]*?)^\1```$/gm)].map((match) => {
    const above = read(page).slice(0, match.index);
    return {
      place: `${page}:${above.split('\n').length}`,
      section: [...above.matchAll(/^#+ (.*)$/gm)].at(-1)![1],
      language: match[2],
      code: match[3],
    };
  });
}
