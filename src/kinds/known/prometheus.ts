import { declaredPorts, MONITORING_KIND, monitoringPods } from './prometheus-operator';
import { rangeInForce, type ReplicaRange, scalingOf } from '../../kubernetes/scaling';
import type { KubeObject, Labels, TopologySpreadConstraint } from '../../kubernetes/types';
import { ZONE_LABEL } from '../../kubernetes/well-known';
import { OPERATOR_PROBE } from '../containers';
import { type Circumstances, nameOf, type KindInfo, type Siblings } from '../kind-info';
import type { PodSet } from '../pod-set';

const SHARD_LABEL = 'operator.prometheus.io/shard';
const MAX_SHARDS = 1000;
const WEB_PORT = 9090;
const THANOS_SIDECAR_PORTS = [10901, 10902];

export const prometheus: KindInfo = {
  ...MONITORING_KIND,
  kind: 'Prometheus',
  scalesShards: true,
  podSets(object, siblings, circumstances) {
    const shards = shardCount(object, siblings, circumstances);
    return Array.from({ length: Math.min(shards, MAX_SHARDS) }, (_, shard) => ({
      ...shardPods(object, shard, circumstances),
      notSimulated: shard === 0 && shards > MAX_SHARDS ? [`the shards beyond the first ${MAX_SHARDS}`] : [],
    }));
  },
  // One list of constraints serves all shards. Shards hold different data, so each must spread by itself.
  governedPods: (object, siblings) => ({
    ...pods(object, {}),
    partitionLabel: shardCount(object, siblings, { peak: true }) > 1 ? SHARD_LABEL : undefined,
  }),
};

function autoscaledShards(object: KubeObject, siblings: Siblings): ReplicaRange | undefined {
  const autoscaler = [...siblings.ofKind('ScaledObject'), ...siblings.ofKind('HorizontalPodAutoscaler')].find(
    (each) => {
      const { kind, name } = scalingOf(each);
      return kind === object.kind && name === nameOf(object);
    },
  );
  return autoscaler && rangeInForce(autoscaler);
}

function shardCount(object: KubeObject, siblings: Siblings, { peak }: Circumstances = {}): number {
  const written = object.spec?.shards > 1 ? object.spec.shards : 1;
  const { min, max } = autoscaledShards(object, siblings) ?? { min: written, max: written };
  return Math.max(1, peak ? max : Math.min(Math.max(written, min), max));
}

function pods(object: KubeObject, shardLabel: Labels, circumstances?: Circumstances): PodSet {
  const name = nameOf(object);
  const container = {
    name: 'prometheus',
    resources: object.spec?.resources,
    ports: declaredPorts(object, WEB_PORT, object.spec?.thanos ? THANOS_SIDECAR_PORTS : []),
    readinessProbe: OPERATOR_PROBE,
  };
  const matchLabels = { 'app.kubernetes.io/name': 'prometheus', 'operator.prometheus.io/name': name, ...shardLabel };
  const otherLabels = { prometheus: name, [SHARD_LABEL]: '0' };
  return monitoringPods(object, { container, matchLabels, otherLabels, volumeSuffix: 'db' }, circumstances);
}

/** Topology sharding deals the listed zones out to the shards in turn. */
function zoneOfShard(object: KubeObject, shard: number): string | undefined {
  const { mode, topology } = object.spec?.shardingStrategy ?? {};
  const zones: readonly string[] = topology?.values ?? [];
  return mode === 'Topology' && zones.length > 0 ? zones[shard % zones.length] : undefined;
}

function shardPods(object: KubeObject, shard: number, circumstances: Circumstances | undefined): PodSet {
  const set = pods(object, { [SHARD_LABEL]: String(shard) }, circumstances);
  const { spec = {} } = set.template;
  const topologySpreadConstraints = spec.topologySpreadConstraints?.map((written) =>
    completed(written, set.selector.matchLabels),
  );
  const zone = zoneOfShard(object, shard);
  const nodeSelector = zone === undefined ? spec.nodeSelector : { ...spec.nodeSelector, [ZONE_LABEL]: zone };
  return {
    ...set,
    name: shard === 0 ? set.name : `${set.name}-shard-${shard}`,
    template: { ...set.template, spec: { ...spec, nodeSelector, topologySpreadConstraints } },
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
