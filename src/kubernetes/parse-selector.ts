import type { LabelSelector, Requirement } from './types';

const KEY = String.raw`[A-Za-z0-9][\w./-]*`;
const VALUE = String.raw`[\w.-]*`;

function requirementOf(text: string): Requirement | undefined {
  const [, not, key] = new RegExp(String.raw`^(!?)\s*(${KEY})$`).exec(text) ?? [];
  if (key !== undefined) return { key, operator: not ? 'DoesNotExist' : 'Exists' };
  const equality = new RegExp(String.raw`^(${KEY})\s*(!=|==|=)\s*(${VALUE})$`).exec(text);
  if (equality !== null) {
    return { key: equality[1], operator: equality[2] === '!=' ? 'NotIn' : 'In', values: [equality[3]] };
  }
  const set = new RegExp(String.raw`^(${KEY})\s+(in|notin)\s*\(([\w\s.,-]*)\)$`).exec(text);
  if (set === null) return undefined;
  return {
    key: set[1],
    operator: set[2] === 'in' ? 'In' : 'NotIn',
    values: set[3].split(',').map((value) => value.trim()),
  };
}

/** Reads a label selector as kubectl takes it. Undefined when it is none. */
export function parseSelector(text: string): LabelSelector | undefined {
  const requirements = text.split(/,(?![^()]*\))/).map((part) => requirementOf(part.trim()));
  return requirements.every((each) => each !== undefined) ? { matchExpressions: requirements } : undefined;
}
