import type { IntOrString } from '../kubernetes/types';
import { isRecord } from '../support/values';
import { MAX_INT32, refusal, type Shape } from '../validation/shape';

/** A cdk8s-plus `PercentOrAbsolute`. */
export const podCount: Shape<IntOrString> = (given) => {
  if (!isRecord(given) || !('value' in given)) {
    throw refusal(given, 'use PercentOrAbsolute.absolute(n) or PercentOrAbsolute.percent(n)');
  }
  const { value } = given;
  if (typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= MAX_INT32) return value;
  if (typeof value === 'string' && /^(100|\d{1,2})%$/.test(value)) return value;
  throw refusal(value, 'use a whole number from 0, or a whole percentage from 0 to 100');
};
