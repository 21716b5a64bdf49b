import type { Labels } from '../../kubernetes/types';
import { selectorLabels } from '../../policy/syntax';
import { isRecord } from '../../support/values';
import { type Shape } from '../../validation/shape';

/** Selector labels whose values may hold placeholders. All around a placeholder must be fit for a label. */
export function selectorLabelsWith(placeholder: RegExp): Shape<Labels> {
  return (value, written, gathered) => {
    if (!isRecord(value)) return selectorLabels(value, written, gathered);
    const filled = Object.entries(value).map(([key, entry]) => [
      key,
      typeof entry === 'string' ? entry.replace(placeholder, 'x') : entry,
    ]);
    const valid = selectorLabels(Object.fromEntries(filled), written, gathered);
    return Object.fromEntries(Object.keys(valid).map((key) => [key, value[key] as string]));
  };
}
