// Compares two spellings of a value as the API server would, once it has filled in its defaults.
import { parseQuantity } from './quantity';
import type { Quantity } from './types';
import { isMapping } from '../support/values';

/** What the server fills in, by the field's name. No name has two defaults among the fields that cannot change. */
const DEFAULTS: Readonly<Record<string, unknown>> = {
  apiVersion: 'v1',
  completionMode: 'NonIndexed',
  defaultMode: 0o644,
  dnsPolicy: 'ClusterFirst',
  enableServiceLinks: true,
  expirationSeconds: 3600,
  failureThreshold: 3,
  periodSeconds: 10,
  podManagementPolicy: 'OrderedReady',
  preemptionPolicy: 'PreemptLowerPriority',
  protocol: 'TCP',
  reclaimPolicy: 'Delete',
  restartPolicy: 'Always',
  revisionHistoryLimit: 10,
  schedulerName: 'default-scheduler',
  scheme: 'HTTP',
  successThreshold: 1,
  terminationGracePeriodSeconds: 30,
  terminationMessagePath: '/dev/termination-log',
  terminationMessagePolicy: 'File',
  timeoutSeconds: 1,
  volumeBindingMode: 'Immediate',
  volumeMode: 'Filesystem',
};

/** Maps whose keys are the user's. */
const FREE_MAPS = ['labels', 'annotations', 'matchLabels', 'nodeSelector', 'parameters'];
const QUANTITY_MAPS = ['requests', 'limits', 'overhead'];
const QUANTITIES = ['sizeLimit', 'divisor'];

/** Elsewhere, an empty value is the same as none. */
const EMPTY_COUNTS = ['storageClassName', 'completions', 'revisionHistoryLimit', 'terminationGracePeriodSeconds'];

function defaultOf(key: string, holder: Record<string, unknown>): unknown {
  if (key === 'serviceAccount') return holder[key];
  if (key !== 'imagePullPolicy') return DEFAULTS[key];
  const [, tag, digest] = /(?::([^:/@]+))?(@.*)?$/.exec(String(holder.image))!;
  return tag === 'latest' || (tag ?? digest) === undefined ? 'Always' : 'IfNotPresent';
}

function unlessEmpty(entries: readonly (readonly [string, unknown])[]): object | undefined {
  return entries.length === 0 ? undefined : Object.fromEntries(entries);
}

/** A value without all that goes without saying, and with numbers for its quantities. */
function stored(value: unknown, key = ''): unknown {
  if (Array.isArray(value)) {
    return value.length === 0 ? undefined : value.map((item) => (isMapping(item) ? (stored(item) ?? {}) : item));
  }
  if (!isMapping(value)) {
    if (!value) return EMPTY_COUNTS.includes(key) ? (value ?? undefined) : undefined;
    return QUANTITIES.includes(key) ? parseQuantity(value as Quantity, 3) : value;
  }
  if (FREE_MAPS.includes(key)) return unlessEmpty(Object.entries(value));
  if (QUANTITY_MAPS.includes(key)) {
    return unlessEmpty(Object.entries(value).map(([name, amount]) => [name, parseQuantity(amount as Quantity, 3)]));
  }
  // `serviceAccount` is the older name of `serviceAccountName`.
  const fields = { serviceAccountName: value.serviceAccount, ...value };
  return unlessEmpty(
    Object.entries(fields)
      .filter(([name, given]) => given !== defaultOf(name, value))
      .map(([name, given]) => [name, stored(given, name)] as const)
      .filter(([, given]) => given !== undefined),
  );
}

function pathsThatDiffer(a: unknown, b: unknown, path: string): string[] {
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length ? a.flatMap((item, i) => pathsThatDiffer(item, b[i], `${path}[${i}]`)) : [path];
  }
  if (!isMapping(a ?? {}) || !isMapping(b ?? {})) return a === b ? [] : [path];
  const [x, y] = [a ?? {}, b ?? {}] as Record<string, unknown>[];
  const found = Object.keys({ ...x, ...y })
    .sort()
    .flatMap((key) => pathsThatDiffer(x[key], y[key], path === '' ? key : `${path}.${key}`));
  // What is within these is one value to the reader.
  const isOneValue = [...FREE_MAPS, 'selector', 'affinity'].some((key) => path.endsWith(`.${key}`));
  return isOneValue && found.length > 0 ? [path] : found;
}

/** The paths at which two values differ. */
export function differences(a: unknown, b: unknown): string[] {
  return pathsThatDiffer(stored(a), stored(b), '');
}

/** As much of `whole` as `part` speaks of. Of a list, that is the item most like each of those in `part`. */
function cutTo(whole: unknown, part: unknown): unknown {
  if (Array.isArray(whole) && Array.isArray(part)) {
    return part.map((item, index) => {
      const cuts = whole.map((each) => cutTo(each, item));
      return cuts.find((cut) => pathsThatDiffer(cut, item, '').length === 0) ?? cuts[index];
    });
  }
  if (!isMapping(whole) || !isMapping(part)) return whole;
  return Object.fromEntries(Object.keys(part).map((key) => [key, cutTo(whole[key], part[key])]));
}

/** The paths at which `stated` says what `live` does not. `live` may have more, as admission adds to it. */
export function contradictions(live: unknown, stated: unknown): string[] {
  const part = stored(stated) ?? {};
  return pathsThatDiffer(cutTo(stored(live) ?? {}, part), part, '');
}
