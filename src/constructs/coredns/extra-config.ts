import { refine, refusal, type Shape, text } from '../../validation/shape';

/** One top-level statement of raw Corefile text, with the comments before it. */
export interface Statement {
  readonly text: string;

  /** Its words, up to the brace that opens its block. */
  readonly words: readonly string[];
  readonly isServerBlock: boolean;
}

// A comment, a quoted word, a quote that is never closed, a plain word, or a line's end. A brace counts only as a word of its own.
const TOKEN = /#.*|"(?:\\[^]|[^"\\])*"|"|[^\s#]+|\n/g;

// A plugin's name has none of these. A zone has a dot or a port, and a snippet's name has brackets.
const SERVER_KEY = /[.:(]/;

/** Splits the text just enough to put each statement where CoreDNS takes it, and to see that it leaves our blocks whole. */
export const extraConfig: Shape<Statement[]> = refine(text, (given) => {
  const source = `${given
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .trimEnd()}\n`;
  const statements: Statement[] = [];
  let start = 0;
  let depth = 0;
  let opened = false;
  let words: string[] = [];
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    if (token === '"') throw refusal(given, 'a quote is never closed; close it');
    if (token === '}') depth--;
    if (token === '{') {
      depth++;
      opened = true;
    } else if (depth < 0) {
      throw refusal(given, 'a "}" closes no block; remove it, or put a space before the "{" that it belongs to');
    } else if (token === '\n' && depth === 0 && (words.length > 0 || index === source.length - 1)) {
      statements.push({
        text: source.slice(start, index),
        words,
        isServerBlock: opened && SERVER_KEY.test(words[0] ?? ''),
      });
      start = index + 1;
      opened = false;
      words = [];
    } else if (!opened && token !== '\n' && !token.startsWith('#')) {
      words.push(token);
    }
    if (opened && words.length === 0) {
      throw refusal(given, 'a "{" starts a line; put it after its plugin or zone');
    }
  }
  if (depth > 0) {
    throw refusal(given, 'a "{" is never closed; add its "}", with a space or a new line before it');
  }
  return statements.filter((statement) => statement.text !== '');
});

/** The zones that a server block answers for on port 53, spelt as `domainName` gives them. The root is the empty name. */
export function zonesOf({ words, isServerBlock }: Statement): string[] {
  return (isServerBlock ? words : []).flatMap((word) => {
    const match = /^(?:dns:\/\/)?([\w.-]*?)\.?(?::53)?,?$/.exec(word.toLowerCase());
    return match === null ? [] : [match[1]];
  });
}
