type Json = Record<string, unknown>;

function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null;
}

/**
 * Puts back into `filtered` what the 1.28 schema filter of cdk8s-plus dropped from `whole` without a word:
 * newer fields, and plain values such as `cpu: "2"` where it wanted a `Quantity`.
 */
export function restoreDropped(whole: Json, filtered: Json): void {
  for (const key of Object.keys(whole)) {
    const value = whole[key];
    const kept = Object.hasOwn(filtered, key) ? filtered[key] : undefined;
    if (kept === value || value === undefined) continue;
    if (kept === undefined) {
      // The filter also respells keys, such as hostIp to hostIP.
      const lowerKey = key.toLowerCase();
      if (!Object.keys(filtered).some((other) => other !== key && other.toLowerCase() === lowerKey)) filtered[key] = value;
    } else if (!isObject(value)) {
      filtered[key] = value;
    } else if (isObject(kept)) {
      restoreDropped(value, kept);
    }
  }
}
