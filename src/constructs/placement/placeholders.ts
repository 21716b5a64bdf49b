import type { Labels } from '../../kubernetes/types';
import { selectorLabels } from '../../policy/syntax';
import { isRecord, Reader } from '../../validation/readers';

/** Selector labels whose values may hold placeholders. All around a placeholder must be fit for a label. */
export function selectorLabelsWith(placeholder: RegExp): Reader<Labels> {
  return (value, prop, errors) => {
    if (!isRecord(value)) return selectorLabels(value, prop, errors);
    const filled = Object.entries(value).map(([key, entry]) => [
      key,
      typeof entry === 'string' ? entry.replace(placeholder, 'x') : entry,
    ]);
    const checked = selectorLabels(Object.fromEntries(filled), prop, errors);
    return checked && Object.fromEntries(Object.keys(checked).map((key) => [key, value[key] as string]));
  };
}
