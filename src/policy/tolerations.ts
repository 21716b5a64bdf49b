import { TolerationOperator } from './options';
import { labelKey, labelValue } from './syntax';
import type { Toleration } from '../kubernetes/types';
import { enumOf, propsOf, seconds } from '../validation/props';
import { allOrNothing, FieldError, orEmpty, refusal, report, type Shape } from '../validation/shape';

/** The members of cdk8s-plus's enum. */
const TaintEffect = {
  NO_SCHEDULE: 'NoSchedule',
  PREFER_NO_SCHEDULE: 'PreferNoSchedule',
  NO_EXECUTE: 'NoExecute',
} as const;

const tolerationFields = propsOf({
  key: orEmpty(labelKey),
  operator: enumOf('TolerationOperator', TolerationOperator),
  value: labelValue,
  effect: enumOf('TaintEffect', TaintEffect),
  evictAfter: seconds(0),
});

/** `TolerationOptions` as a toleration. */
export const toleration: Shape<Toleration | undefined> = allOrNothing((given, written, gathered) => {
  const {
    key,
    operator = TolerationOperator.EQUAL,
    value,
    effect,
    evictAfter,
  } = tolerationFields(given, written, gathered);
  const givenKey = (given as { key?: unknown }).key;
  const exists = operator === TolerationOperator.EXISTS;
  if (!givenKey && !exists) {
    const fix = 'name the taint, or set operator: TolerationOperator.EXISTS to tolerate every key';
    report(refusal(givenKey, fix, 'key'), gathered);
  }
  if (exists && value) {
    const fix = 'TolerationOperator.EXISTS takes no value; remove it, or use TolerationOperator.EQUAL';
    report(refusal(value, fix, 'value'), gathered);
  }
  if (evictAfter !== undefined && effect !== TaintEffect.NO_EXECUTE) {
    const fix = 'only a NoExecute taint evicts; set effect: TaintEffect.NO_EXECUTE, or remove evictAfter';
    report(new FieldError(`is ${evictAfter} seconds: ${fix}.`, 'evictAfter'), gathered);
  }
  return {
    ...(effect && { effect }),
    ...(key && { key }),
    operator,
    ...(evictAfter !== undefined && { tolerationSeconds: evictAfter }),
    ...(value && { value }),
  };
});

/** As in Kubernetes, two tolerations are the same when they match the same taints, however long they last. */
export function tolerationIdentity({ key, operator, value, effect }: Toleration): string {
  return `${key || ''} ${operator || 'Equal'} ${value || ''} ${effect || ''}`;
}
