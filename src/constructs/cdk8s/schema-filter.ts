import { ApiObject } from 'cdk8s';

type Json = Record<string, unknown>;

function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null;
}

/** Keys stay sorted, so that a workload's first patch does not reorder its YAML. */
function insertInOrder(object: Json, key: string, value: unknown): void {
  const later = Object.entries(object).filter(([other]) => other > key);
  for (const [other] of later) delete object[other];
  Object.assign(object, { [key]: value }, Object.fromEntries(later));
}

/**
 * Puts back into `filtered` what the schema filter of cdk8s-plus dropped from `whole` without a word:
 * newer fields, and plain values such as `cpu: "2"` where it wanted a `Quantity`.
 */
function restoreDropped(whole: Json, filtered: Json): void {
  for (const key of Object.keys(whole)) {
    const value = whole[key];
    const kept = Object.hasOwn(filtered, key) ? filtered[key] : undefined;
    if (kept === value || value === undefined) continue;
    if (kept === undefined) {
      // The filter also respells keys, such as hostIp to hostIP.
      const lowerKey = key.toLowerCase();
      if (!Object.keys(filtered).some((other) => other !== key && other.toLowerCase() === lowerKey)) {
        insertInOrder(filtered, key, value);
      }
    } else if (!isObject(value)) {
      filtered[key] = value;
    } else if (isObject(kept)) {
      restoreDropped(value, kept);
    }
  }
}

/**
 * The output of an object of a generated class, with what that class's `toJson` would drop.
 * `filter` is the class's `manifest`, which is still needed: it turns cdk8s-plus's spelling into the API's.
 */
export function jsonWithAllFields(object: ApiObject, filter: (json: object) => Json): Json {
  const whole = ApiObject.prototype.toJson.call(object);
  const json = filter(whole);
  restoreDropped(whole, json);
  return json;
}
