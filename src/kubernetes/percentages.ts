import type { IntOrString } from './types';

export function isPercentage(value: IntOrString | undefined): boolean {
  return typeof value === 'string' && value.endsWith('%');
}

/** A count, or a percentage of `total`. */
export function scaled(value: IntOrString, total: number, round: (exact: number) => number): number {
  return isPercentage(value) ? round((parseInt(String(value), 10) * total) / 100) : Number(value);
}
