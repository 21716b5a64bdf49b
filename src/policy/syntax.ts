import { DNS_LABEL } from '../kubernetes/names';
import { isEmptySelector } from '../kubernetes/selectors';
import type { Labels, LabelSelector, Requirement } from '../kubernetes/types';
import { isRecord } from '../support/values';
import { showProp } from '../validation/problems';
import { propsOf } from '../validation/props';
import {
  allOrNothing,
  attempt,
  checked,
  FieldError,
  listOf,
  oneOf,
  refine,
  refusal,
  report,
  type Shape,
  when,
} from '../validation/shape';

const LABEL_VALUE = /^(?:[A-Za-z0-9](?:[\w.-]{0,61}[A-Za-z0-9])?)?$/;
const DNS_SUBDOMAIN = /^[a-z0-9](?:[a-z0-9-]*[a-z0-9])?(?:\.[a-z0-9](?:[a-z0-9-]*[a-z0-9])?)*$/;

function isDnsSubdomain(value: unknown): boolean {
  return typeof value === 'string' && value.length <= 253 && DNS_SUBDOMAIN.test(value);
}

function isLabelKey(value: unknown): boolean {
  if (typeof value !== 'string') return false;
  const slash = value.indexOf('/');
  const name = value.slice(slash + 1);
  return name !== '' && LABEL_VALUE.test(name) && (slash < 0 || isDnsSubdomain(value.slice(0, slash)));
}

export const labelKey = when<string>(
  isLabelKey,
  'use a label key such as example.org/rack: an optional lower-case domain and "/", then up to 63 letters, digits, "-", "_" or ".", with a letter or digit at both ends',
);

export const labelValue = when<string>(
  (value) => typeof value === 'string' && LABEL_VALUE.test(value),
  'use a string of up to 63 letters, digits, "-", "_" or ".", with a letter or digit at both ends',
);

export const dnsLabel = when<string>(
  (value) => typeof value === 'string' && DNS_LABEL.test(value),
  'use up to 63 lower-case letters, digits or "-", with a letter or digit at both ends',
);

export const objectName = when<string>(
  isDnsSubdomain,
  'use up to 253 lower-case letters, digits, "-" or ".", with a letter or digit at both ends and beside each "."',
);

const writableLabelKey = checked(labelKey, (key) => {
  if (key === 'constructor') {
    throw refusal(key, 'cdk8s cannot write this key; give it a prefix, such as example.org/constructor');
  }
});

export const labels: Shape<Labels> = (value, written, gathered) => {
  if (!isRecord(value)) throw refusal(value, 'use an object of labels, such as { app: "web" }');
  const fits = (shape: Shape, part: unknown, rename: (field: string) => string): boolean => {
    const errors: FieldError[] = [];
    attempt(shape, part, written, errors);
    for (const error of errors) report(error.about(rename), gathered);
    return errors.length === 0;
  };
  const result: Record<string, string> = {};
  for (const [key, given] of Object.entries(value)) {
    if (given === undefined) continue;
    const keyFits = fits(writableLabelKey, key, (field) => `a key of ${field}`);
    const valueFits = fits(labelValue, given, (field) => `${field}[${showProp(key)}]`);
    if (keyFits && valueFits) result[key] = given as string;
  }
  return result;
};

/** Labels that serve as a selector, and so must not be empty. */
export const selectorLabels: Shape<Labels> = (value, written, gathered) => {
  if (isRecord(value) && Object.values(value).every((entry) => entry === undefined)) {
    throw refusal(value, 'an empty selector matches every pod of the namespace; give at least one label');
  }
  return labels(value, written, gathered);
};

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

function requirementWith(...operators: string[]): Shape<Requirement | undefined> {
  const fields = propsOf(
    { key: labelKey, operator: oneOf(...operators), values: listOf(labelValue) },
    { required: ['key', 'operator'] },
  );
  return refine(allOrNothing(fields), (read) => {
    if (read === undefined) return undefined;
    const { key = '', operator = '', values } = read;
    if (operator === 'Exists' || operator === 'DoesNotExist') {
      if (!values?.length) return { key, operator };
      throw refusal(values, `give ${operator} no values`, 'values');
    }
    if ((operator === 'Gt' || operator === 'Lt') && (values?.length !== 1 || !/^\d+$/.test(values[0]))) {
      throw refusal(values, `give ${operator} one whole number, as a string`, 'values');
    }
    if (!values?.length) throw refusal(values, `give ${operator} at least one value`, 'values');
    return { key, operator, values };
  });
}

const requirement = requirementWith('In', 'NotIn', 'Exists', 'DoesNotExist');

/** What a cdk8s-plus `NodeLabelQuery` stands for. */
export const nodeRequirement = requirementWith('In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt');

const selectorFields = allOrNothing(propsOf({ matchExpressions: listOf(requirement), matchLabels: labels }));

export const labelSelector: Shape<LabelSelector | undefined> = (value, written, gathered) => {
  const selector = selectorFields(value, written, gathered);
  if (selector !== undefined && isEmptySelector(selector)) {
    throw refusal(selector, 'a selector must not be empty; give it a label or an expression');
  }
  return selector;
};
