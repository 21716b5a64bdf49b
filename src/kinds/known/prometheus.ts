import { MONITORING_GROUP, MONITORING_LAYOUT, monitoringPods } from './prometheus-operator';
import type { KubeObject, Labels, TopologySpreadConstraint } from '../../kubernetes/types';
import { OPERATOR_PROBE } from '../containers';
import { nameOf, type KindInfo } from '../kind-info';
import type { PodSet } from '../pod-set';

const SHARD_LABEL = 'operator.prometheus.io/shard';
const MAX_SHARDS = 1000;

export const prometheus: KindInfo = {
  group: MONITORING_GROUP,
  kind: 'Prometheus',
  layout: MONITORING_LAYOUT,
  podSets: (object) =>
    Array.from({ length: Math.min(shardCount(object), MAX_SHARDS) }, (_, shard) => shardPods(object, shard)),
  // One list of constraints serves all shards. Shards hold different data, so each must spread by itself.
  governedPods: (object) => ({ ...pods(object, {}), partitionLabel: shardCount(object) > 1 ? SHARD_LABEL : undefined }),
};

function shardCount(object: KubeObject): number {
  return object.spec?.shards > 1 ? object.spec.shards : 1;
}

function pods(object: KubeObject, shardLabel: Labels): PodSet {
  const name = nameOf(object);
  const container = { name: 'prometheus', resources: object.spec?.resources, readinessProbe: OPERATOR_PROBE };
  const matchLabels = { 'app.kubernetes.io/name': 'prometheus', 'operator.prometheus.io/name': name, ...shardLabel };
  return monitoringPods(object, container, matchLabels, { prometheus: name, [SHARD_LABEL]: '0' });
}

function shardPods(object: KubeObject, shard: number): PodSet {
  const set = pods(object, { [SHARD_LABEL]: String(shard) });
  const topologySpreadConstraints = set.template.spec?.topologySpreadConstraints?.map((written) =>
    completed(written, set.selector.matchLabels),
  );
  return {
    ...set,
    name: shard === 0 ? set.name : `${set.name}-shard-${shard}`,
    template: { ...set.template, spec: { ...set.template.spec, topologySpreadConstraints } },
    notSimulated: shard === 0 && shardCount(object) > MAX_SHARDS ? [`the shards beyond the first ${MAX_SHARDS}`] : [],
  };
}

/** The operator adds its own labels to the selector of a constraint that asks for them. */
function completed(
  written: TopologySpreadConstraint & { additionalLabelSelectors?: string },
  own: Labels = {},
): TopologySpreadConstraint {
  const { additionalLabelSelectors, ...constraint } = written;
  if (!additionalLabelSelectors) return constraint;
  const added = Object.entries(own).filter(([key]) => key !== SHARD_LABEL || additionalLabelSelectors === 'OnShard');
  const matchLabels = { ...constraint.labelSelector?.matchLabels, ...Object.fromEntries(added) };
  return { ...constraint, labelSelector: { ...constraint.labelSelector, matchLabels } };
}
