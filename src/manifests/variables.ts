// Flux fills in `${NAME}` after the build, from values that only the cluster has.
import { isMapping } from '../support/values';
import { pathsRead, type Shape } from '../validation/shape';

const VARIABLE = /\$\{[_a-zA-Z]\w*(?:[:=-][^}]*)?\}/;

/** Where a variable only names something. The same variable names the same thing everywhere, so it can stay as it is. */
const NAMING = /(^|\.)(name|namespace|claimName|serviceName|labels|matchLabels)$|^spec\.selector$/;

export interface Variable {
  readonly text: string;
  readonly field: string;

  /** The object can be checked with the variable's text in its place. */
  readonly onlyNames: boolean;
}

function valuesAt(value: unknown, steps: readonly string[]): unknown[] {
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, steps));
  if (steps.length === 0 || typeof value === 'string') return [value];
  return isMapping(value) && Object.hasOwn(value, steps[0]) ? valuesAt(value[steps[0]], steps.slice(1)) : [];
}

/** A variable in a field that the check reads: one that does more than name something, if there is one. */
export function variableIn(value: unknown, shape: Shape): Variable | undefined {
  if (!JSON.stringify(value).includes('${')) return undefined;
  const fields = pathsRead(shape).map((path) => path.replaceAll('[]', ''));
  const found = fields.flatMap((field) => {
    if (/(annotations|[pP]robe)$/.test(field)) return [];
    const text = VARIABLE.exec(JSON.stringify(valuesAt(value, field.split('.'))))?.[0];
    return text === undefined ? [] : [{ text, field, onlyNames: NAMING.test(field) }];
  });
  return found.find(({ onlyNames }) => !onlyNames) ?? found[0];
}
