import { TaintEffect } from 'cdk8s-plus-28';
import { TolerationOperator } from './options';
import { labelKey, labelValue } from './syntax';
import type { Toleration } from '../kubernetes/types';
import { isRecord, oneOf, Reader, refuse, seconds, struct } from '../validation/readers';

const tolerationFields = struct({
  key: (value, prop, errors) => (value === '' ? undefined : labelKey(value, prop, errors)),
  operator: oneOf('TolerationOperator', TolerationOperator),
  value: labelValue,
  effect: oneOf('TaintEffect', TaintEffect),
  evictAfter: seconds(0),
});

/** `TolerationOptions` as a toleration. */
export const toleration: Reader<Toleration> = (given, prop, errors) => {
  const before = errors.length;
  const read = tolerationFields(given, prop, errors);
  if (read === undefined || !isRecord(given)) return undefined;
  const { key, operator = TolerationOperator.EQUAL, value, effect, evictAfter } = read;
  const exists = operator === TolerationOperator.EXISTS;
  if (!given.key && !exists) {
    refuse(
      errors,
      `${prop}.key`,
      given.key,
      'name the taint, or set operator: TolerationOperator.EXISTS to tolerate every key',
    );
  }
  if (exists && value) {
    refuse(
      errors,
      `${prop}.value`,
      value,
      'TolerationOperator.EXISTS takes no value; remove it, or use TolerationOperator.EQUAL',
    );
  }
  if (evictAfter !== undefined && effect !== TaintEffect.NO_EXECUTE) {
    errors.push(
      `${prop}.evictAfter is ${evictAfter} seconds: only a NoExecute taint evicts; set effect: TaintEffect.NO_EXECUTE, or remove evictAfter.`,
    );
  }
  if (errors.length > before) return undefined;
  return {
    ...(effect && { effect }),
    ...(key && { key }),
    operator,
    ...(evictAfter !== undefined && { tolerationSeconds: evictAfter }),
    ...(value && { value }),
  };
};

/** As in Kubernetes, two tolerations are the same when they match the same taints, however long they last. */
export function tolerationIdentity({ key, operator, value, effect }: Toleration): string {
  return `${key || ''} ${operator || 'Equal'} ${value || ''} ${effect || ''}`;
}

/** Each toleration once, where it first appears, lasting as long as its last appearance says. */
export function distinctTolerations(tolerations: readonly Toleration[]): Toleration[] {
  return [...new Map(tolerations.map((entry) => [tolerationIdentity(entry), entry])).values()];
}
