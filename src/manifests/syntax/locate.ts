import { loadAll } from 'js-yaml';
import { LOAD_OPTIONS } from './yaml';

export type Path = readonly (string | number)[];

interface ParsedNode {
  readonly line: number;
  readonly children: ParsedNode[];
  value?: unknown;
}

/**
 * Finds the line, from 0, of a path that starts with a document's index. For a missing field it is its parent's line.
 * Tracking lines slows the parser, so the text is parsed again, and only when a line is asked for.
 */
export function locator(text: string): (path: Path) => number {
  const collections = new Map<unknown, ParsedNode>();
  let documents: unknown[] | undefined;

  const parse = (): unknown[] => {
    const open: ParsedNode[] = [{ line: 0, children: [] }];
    return loadAll(text, null, {
      ...LOAD_OPTIONS,
      json: true,
      listener(event, { line, result }) {
        if (event === 'open') {
          open.push({ line, children: [] });
          return;
        }
        const node = open.pop()!;
        node.value = result;
        open[open.length - 1].children.push(node);
        if (typeof result === 'object' && result !== null && !collections.has(result)) collections.set(result, node);
      },
    });
  };

  return ([index, ...steps]) => {
    try {
      documents ??= parse();
    } catch {
      // JSON allows a few characters that YAML does not.
      documents = [];
    }
    let value = documents[index as number];
    let line = collections.get(value)?.line ?? 0;
    for (const step of steps) {
      const children = collections.get(value)?.children ?? [];
      const child =
        typeof step === 'number'
          ? children[step]
          : children.filter((key, at) => at % 2 === 0 && String(key.value) === step).pop();
      if (child === undefined) break;
      line = child.line;
      value = (value as Record<string, unknown>)[step];
    }
    return line;
  };
}
