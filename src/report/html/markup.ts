import { printable } from '../words';

/** HTML that is safe to put on the page. */
export class Markup {
  constructor(public readonly source: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

function sourceOf(content: Content): string {
  if (content === undefined || content === false) return '';
  if (content instanceof Markup) return content.source;
  if (typeof content === 'object') return content.map(sourceOf).join('');
  return printable(String(content)).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

/** A template whose values stay text, unless they come from such a template themselves. */
export function markup(parts: TemplateStringsArray, ...values: readonly Content[]): Markup {
  return new Markup(parts.map((part, index) => part.replace(/\n\s*/g, '\n') + sourceOf(values[index])).join(''));
}

/** A part that opens on a click, and in print. Nothing when it would be empty. */
export function folded(title: string, items: readonly Content[]): Content {
  return items.length > 0 && markup`<details class="fold"><summary>${title}</summary>${items}</details>`;
}
