import { DNS_LABEL } from '../kubernetes/names';
import { isEmptySelector } from '../kubernetes/selectors';
import type { LabelSelector, Labels, Requirement } from '../kubernetes/types';
import { isRecord, listOf, Reader, refine, refuse, show, struct, when } from '../validation/readers';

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

export const labels: Reader<Labels> = (value, prop, errors) => {
  if (!isRecord(value)) return refuse(errors, prop, value, 'use an object of labels, such as { app: "web" }');
  const result: Record<string, string> = {};
  for (const [key, given] of Object.entries(value)) {
    if (given === undefined) continue;
    const validKey =
      key === 'constructor'
        ? refuse(
            errors,
            `a key of ${prop}`,
            key,
            'cdk8s cannot write this key; give it a prefix, such as example.org/constructor',
          )
        : labelKey(key, `a key of ${prop}`, errors);
    const validValue = labelValue(given, `${prop}[${show(key)}]`, errors);
    if (validKey !== undefined && validValue !== undefined) result[key] = validValue;
  }
  return result;
};

/** Labels that serve as a selector, and so must not be empty. */
export const selectorLabels: Reader<Labels> = (value, prop, errors) =>
  isRecord(value) && Object.values(value).every((entry) => entry === undefined)
    ? refuse(errors, prop, value, 'an empty selector matches every pod of the namespace; give at least one label')
    : labels(value, prop, errors);

const OPERATORS: unknown[] = ['In', 'NotIn', 'Exists', 'DoesNotExist'];

const requirement: Reader<Requirement> = refine(
  struct(
    {
      key: labelKey,
      operator: when<string>((value) => OPERATORS.includes(value), `use one of ${OPERATORS.join(', ')}`),
      values: listOf(labelValue),
    },
    { required: ['key', 'operator'] },
  ),
  ({ key, operator, values }, prop, errors) => {
    if (key === undefined || operator === undefined) return undefined;
    const needsValues = operator === 'In' || operator === 'NotIn';
    if (needsValues !== Boolean(values?.length)) {
      return refuse(
        errors,
        `${prop}.values`,
        values,
        `give ${operator} ${needsValues ? 'at least one value' : 'no values'}`,
      );
    }
    return needsValues ? { key, operator, values } : { key, operator };
  },
);

const selectorFields = struct({ matchExpressions: listOf(requirement), matchLabels: labels });

/** A cdk8s-plus `LabelSelector`, or the plain data that it stands for. */
export const labelSelector: Reader<LabelSelector> = (value, prop, errors) => {
  const plain: unknown = isRecord(value) && typeof value._toKube === 'function' ? value._toKube() : value;
  const before = errors.length;
  const selector = selectorFields(plain, prop, errors);
  if (selector === undefined || errors.length > before) return undefined;
  return isEmptySelector(selector)
    ? refuse(errors, prop, selector, 'a selector must not be empty; give it a label or an expression')
    : selector;
};
