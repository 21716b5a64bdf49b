import type { KubeObject, Labels, PodSpec, PodTemplateSpec } from '../kubernetes/types';

/** The keys that lead from an object's root to one of its fields. */
export type Path = readonly string[];

/** Where a kind keeps each field, named for the field of a pod that it becomes. One that the kind lacks is absent. */
export interface Layout {
  /** A whole pod spec. The fields from `nodeSelector` on then lie within it. */
  readonly podSpec?: Path;
  readonly podLabels?: Path;
  readonly selector?: Path;
  readonly replicas?: Path;

  /** The requests and limits of the container that the operator writes. */
  readonly resources?: Path;

  readonly nodeSelector?: Path;
  readonly tolerations?: Path;
  readonly nodeAffinity?: Path;
  readonly podAffinity?: Path;
  readonly podAntiAffinity?: Path;
  readonly topologySpreadConstraints?: Path;
  readonly priorityClassName?: Path;
  readonly schedulerName?: Path;
}

/** The value at a path. Undefined where it, or anything on the way, is missing or `null`. */
export function valueAt<T = unknown>(root: unknown, path: Path | undefined): T | undefined {
  if (path === undefined) return undefined;
  let value = root;
  for (const key of path) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = Reflect.get(value, key);
  }
  return (value ?? undefined) as T | undefined;
}

/** Placement fields that stand side by side under `parent`, named as in a pod spec. */
export function placementFieldsUnder(parent: Path): Layout {
  return {
    nodeSelector: [...parent, 'nodeSelector'],
    tolerations: [...parent, 'tolerations'],
    nodeAffinity: [...parent, 'affinity', 'nodeAffinity'],
    podAffinity: [...parent, 'affinity', 'podAffinity'],
    podAntiAffinity: [...parent, 'affinity', 'podAntiAffinity'],
    topologySpreadConstraints: [...parent, 'topologySpreadConstraints'],
    priorityClassName: [...parent, 'priorityClassName'],
    schedulerName: [...parent, 'schedulerName'],
  };
}

/** A standard pod template, with `metadata` and `spec`. */
export function podTemplateAt(template: Path): Layout {
  const podSpec = [...template, 'spec'];
  return { podSpec, podLabels: [...template, 'metadata', 'labels'], ...placementFieldsUnder(podSpec) };
}

/** `spec.replicas`, `spec.selector` and `spec.template`, as the kinds of the `apps` group have them. */
export const REPLICATED_LAYOUT: Layout = {
  ...podTemplateAt(['spec', 'template']),
  selector: ['spec', 'selector'],
  replicas: ['spec', 'replicas'],
};

/** The pod template that a layout describes. `addedLabels` are the controller's, and win over the user's. */
export function templateOf(object: KubeObject, layout: Layout, addedLabels: Labels = {}): Required<PodTemplateSpec> {
  const annotations = valueAt<Labels>(object, layout.podLabels && [...layout.podLabels.slice(0, -1), 'annotations']);
  return {
    metadata: {
      labels: { ...valueAt<Labels>(object, layout.podLabels), ...addedLabels },
      ...(annotations && { annotations }),
    },
    spec:
      layout.podSpec === undefined ? gatherPodSpec(object, layout) : (valueAt<PodSpec>(object, layout.podSpec) ?? {}),
  };
}

function gatherPodSpec(object: KubeObject, layout: Layout): PodSpec {
  const gather = (...fields: (keyof Layout)[]): object =>
    Object.fromEntries(
      fields.map((field) => [field, valueAt(object, layout[field])]).filter(([, value]) => value !== undefined),
    );
  const affinity = gather('nodeAffinity', 'podAffinity', 'podAntiAffinity');
  return {
    ...gather('nodeSelector', 'tolerations', 'topologySpreadConstraints', 'priorityClassName', 'schedulerName'),
    ...(Object.keys(affinity).length > 0 && { affinity }),
  };
}
