import { isNear } from '../support/words';

/** Kubernetes' own names for what our props set. */
const PROP_FOR_FIELD: ReadonlyMap<string, string> = new Map([
  ['tolerations', 'extraTolerations'],
  ['topologySpreadConstraints', 'extraSpread'],
  ['podDisruptionBudget', 'disruptionBudget'],
  ['tolerationSeconds', 'evictAfter'],
]);

/** The prop that `name` probably stands for. `typosOnly` leaves out names that could be meant as they are. */
export function closestProp(name: string, known: readonly string[], typosOnly = false): string | undefined {
  const ours = PROP_FOR_FIELD.get(name);
  if (!typosOnly && ours !== undefined && known.includes(ours)) return ours;
  const slips = name.length < 8 ? [0, 1] : [0, 1, 2];
  return slips.flatMap((limit) => known.filter((other) => isNear(name, other, limit)))[0];
}

/** Whether a file's field is a typo for `known`. A short name is one slip away from too many others. */
export function looksLike(typed: string, known: string): boolean {
  return isNear(typed, known, known.length < 6 ? 0 : 1);
}
