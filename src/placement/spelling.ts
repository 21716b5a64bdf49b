/** Kubernetes' own names for what our props set. */
const PROP_FOR_FIELD: ReadonlyMap<string, string> = new Map([
  ['tolerations', 'extraTolerations'],
  ['topologySpreadConstraints', 'extraSpread'],
  ['podDisruptionBudget', 'disruptionBudget'],
  ['tolerationSeconds', 'evictAfter'],
]);

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + (a[i] === b[j] ? 0 : 1)));
    row = next;
  }
  return row[b.length];
}

/** The known name that `name` probably stands for. `typosOnly` leaves out names that could be meant as they are. */
export function closestName(name: string, known: readonly string[], typosOnly = false): string | undefined {
  const ours = PROP_FOR_FIELD.get(name);
  if (!typosOnly && ours !== undefined && known.includes(ours)) return ours;
  const limit = name.length < 8 ? 1 : 2;
  return known.find((other) => Math.abs(other.length - name.length) <= limit && editDistance(name.toLowerCase(), other.toLowerCase()) <= limit);
}
