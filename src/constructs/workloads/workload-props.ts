import { RestartPolicy, WorkloadProps } from 'cdk8s-plus-28';
import { PLACEMENT_FIELDS } from '../../policy/layer';
import { selectorLabels } from '../../policy/syntax';
import { isRecord } from '../../support/values';
import { int32, type PropsOf, propsOf, readProp, seconds } from '../../validation/props';
import { flag, type Shape, when } from '../../validation/shape';
import { type Fields } from '../../validation/struct';

const count = int32(0);
const duration = seconds(0);

function isDeferred(value: unknown): boolean {
  return isRecord(value) && (typeof value.produce === 'function' || typeof value.resolve === 'function');
}

const WORKLOAD_FIELDS = {
  ...PLACEMENT_FIELDS,
  selectorLabels,
  defaultReadinessProbe: flag,
  preStopSleep: ((value, written) => (value === 0 ? 0 : duration(value, written))) as Shape<number>,
};

const list = when(Array.isArray, 'use an array');

/** Props of the base class that it would pass on unchecked, or throw on before the other errors are known. */
const BASE_FIELDS = {
  replicas: ((value, written) => (isDeferred(value) ? value : count(value, written))) as Shape<unknown>,
  minReady: duration,
  terminationGracePeriod: duration,
  containers: list,
  initContainers: list,
  volumes: list,
  hostAliases: list,
  restartPolicy: when((value) => value === RestartPolicy.ALWAYS, 'the pods of this kind always restart; remove it'),
  spread: when(
    (value) => value === false,
    'it is required anti-affinity on node and zone, under which replicas beyond the zone count stay Pending and a rollout can stick; ' +
      'remove it, since the pods spread already, or tune zoneSpread and hostnameSpread',
  ),
};

const UNCHECKED_BASE_PROPS = [
  'metadata',
  'podMetadata',
  'select',
  'isolate',
  'serviceAccount',
  'automountServiceAccountToken',
  'securityContext',
  'dns',
  'dockerRegistryAuth',
  'hostNetwork',
] satisfies (keyof WorkloadProps)[];

/** `HighlyAvailableWorkloadOptions` as plain data. */
export type WorkloadSettings = PropsOf<typeof WORKLOAD_FIELDS>;

export interface ReadProps<P, F extends Fields> {
  readonly settings: PropsOf<typeof WORKLOAD_FIELDS & typeof BASE_FIELDS & F>;

  /** What the base class gets. It neither selects by `selectorLabels` nor isolates: that needs a finished construct. */
  readonly base: P;
  readonly errors: string[];
}

/** The reader of one workload class's props. `fields` and `others` are what that class adds, checked and unchecked. */
export function workloadProps<P extends WorkloadProps, F extends Fields>(
  fields: F,
  others: readonly (keyof P & string)[],
): (props: P | undefined, subclassed: boolean) => ReadProps<P, F> {
  const all = { ...WORKLOAD_FIELDS, ...BASE_FIELDS, ...fields };
  const rules = { others: [...UNCHECKED_BASE_PROPS, ...others] };
  const [strict, open] = [propsOf(all, rules), propsOf(all, { ...rules, closed: false })];
  const checked = Object.keys({ ...BASE_FIELDS, ...fields });
  return (props, subclassed) => {
    const errors: string[] = [];
    const settings = (readProp<object>(subclassed ? open : strict, props ?? {}, '', errors) ?? {}) as ReadProps<
      P,
      F
    >['settings'];
    const base: Record<string, unknown> = {
      ...props,
      isolate: false,
      ...(settings.selectorLabels && { select: false }),
    };
    for (const name of checked) {
      if (name in base && !(name in settings)) base[name] = undefined;
    }
    return { settings, base: base as P, errors };
  };
}
