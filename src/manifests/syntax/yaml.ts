import { loadAll, type LoadOptions, YAMLException } from 'js-yaml';
import { AliasResolver, DocumentError, TOO_DEEP, UNRENDERED } from './aliases';
import { KUBECTL_SCHEMA } from './scalars';
import { InputError } from '../input-error';
import { LIMITS } from '../limits';

export const LOAD_OPTIONS: LoadOptions & { maxDepth: number } = { schema: KUBECTL_SCHEMA, maxDepth: LIMITS.nesting };

const DUPLICATE = 'duplicated mapping key';
const CAUSES: readonly [RegExp, string][] = [
  [/^nesting exceeded/, TOO_DEEP],
  [
    /^unidentified alias/,
    'an alias (*name) has no anchor (&name) above it in its document. Put text that starts with * in quotes.',
  ],
  [/^tab characters/, 'a tab is used for indentation. Indent with spaces.'],
  [/^null byte|non-printable/, 'this is not YAML or JSON text: it holds control characters. Save it as UTF-8.'],
  [/\btag\b/, 'a tag (!name) is malformed or does not fit its value. Put text that starts with ! in quotes.'],
];

/** What editors and copying leave behind, for which the parser's own words would not help. */
const LEFTOVERS: readonly [RegExp, string][] = [
  [/^[^#"'\n]*\{\{/m, UNRENDERED],
  [/^(<{7}|={7}|>{7})( |$)/m, 'a merge conflict is not resolved here.'],
  [
    /(^ *|[:-])\u00a0/m,
    'a no-break space stands at or just above this line, where YAML needs a plain space. Type it again.',
  ],
  [/^```/m, 'a Markdown code fence (```) is not YAML. Remove it.'],
  [/^\s*\/\//m, 'a // comment stands at or just above this line. YAML and JSON have none, so remove it.'],
];

/** Never the library's message, which shows the source around the fault: that may be a secret. */
function causeOf({ reason }: YAMLException, linesUpToFault: readonly string[]): string {
  const nearby = linesUpToFault.slice(-3).join('\n');
  const known = LEFTOVERS.find(([pattern]) => pattern.test(nearby)) ?? CAUSES.find(([pattern]) => pattern.test(reason));
  return known?.[1] ?? `not valid YAML or JSON: ${reason}.`;
}

/** Reads the pieces of one file as kubectl would. */
export class YamlParser {
  private readonly aliases = new AliasResolver();

  public constructor(
    private readonly file: string,
    private readonly note: (text: string) => void,
  ) {}

  /** The documents in `text`, which starts on line `firstLine` of the file. */
  public parse(text: string, firstLine: number): unknown[] {
    try {
      const documents = this.load(text, firstLine);
      this.aliases.resolve(documents, text);
      return documents;
    } catch (error) {
      if (error instanceof DocumentError) {
        const before = text.slice(0, Math.max(0, text.search(error.marker)));
        throw InputError.at(this.file, firstLine + before.split('\n').length - 1, error.message);
      }
      if (!(error instanceof YAMLException)) throw error;
      const lines = text.trimEnd().split(/\r\n?|\n/, error.mark.line + 1);
      throw InputError.at(this.file, firstLine + lines.length - 1, causeOf(error, lines));
    }
  }

  private load(text: string, firstLine: number): unknown[] {
    try {
      return loadAll(text, null, LOAD_OPTIONS);
    } catch (error) {
      if (!(error instanceof YAMLException) || error.reason !== DUPLICATE) throw error;
      const line = firstLine + error.mark.line;
      if (error.mark.column === 0 && (text.match(/^kind:/gm) ?? []).length > 1) {
        throw InputError.at(
          this.file,
          line,
          'a second object starts here and would overwrite the one above. Put a line with --- between them.',
        );
      }
      const documents = loadAll(text, null, { ...LOAD_OPTIONS, json: true });
      this.note(`${this.file}:${line}: a key is repeated. Its last value counts, as in kubectl.`);
      return documents;
    }
  }
}
