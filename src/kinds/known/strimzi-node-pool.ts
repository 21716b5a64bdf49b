import { CLUSTER_LABEL, kafkaBudget, kafkaPods, kafkaSelector, poolsOf, STRIMZI_GROUP, strimziLayout } from './strimzi';
import { strimziKafka } from './strimzi-kafka';
import type { KubeObject } from '../../kubernetes/types';
import { sumOf } from '../../support/collections';
import { findSibling, nameOf, type Siblings, type KindInfo } from '../kind-info';
import { templateOf } from '../layout';

const layout = strimziLayout(['spec']);
const POD_TEMPLATE = ['spec', 'template', 'pod'];

export const strimziNodePool: KindInfo = {
  group: STRIMZI_GROUP,
  kind: 'KafkaNodePool',
  layout,
  hasOperatorBudget: () => true,
  // A pool's pod template replaces the Kafka's whole, so a pool that gets its first must keep what it had from there.
  impliedValues(object, siblings) {
    const inherited = kafkaOf(object, siblings)?.spec?.kafka?.template?.pod;
    return inherited && !object.spec?.template?.pod ? [{ path: POD_TEMPLATE, value: inherited }] : [];
  },
  podSets(object, siblings) {
    const name = nameOf(object);
    const cluster = clusterOf(object);
    const kafka = kafkaOf(object, siblings);
    const { replicas, resources, storage, roles, template } = object.spec ?? {};
    const hasRole = (role: string): boolean => Array.isArray(roles) && roles.includes(role);
    const roleLabels = {
      'strimzi.io/broker-role': String(hasRole('broker')),
      'strimzi.io/controller-role': String(hasRole('controller')),
    };
    const matchLabels = { ...kafkaSelector(cluster), 'strimzi.io/pool-name': name };
    const podTemplate =
      kafka && !template?.pod
        ? templateOf(kafka, strimziKafka.layout, roleLabels)
        : templateOf(object, layout, roleLabels);
    // In `v1` a Kafka has no resources.
    const inherited = kafka?.apiVersion === `${STRIMZI_GROUP}/v1` ? undefined : kafka?.spec?.kafka?.resources;
    const pods = kafkaPods(object, matchLabels, podTemplate, {
      replicas,
      resources: resources ?? inherited,
      storage,
      rack: hasRole('broker') ? kafka?.spec?.kafka?.rack : undefined,
    });

    const others = poolsOf(cluster, siblings).filter((pool) => nameOf(pool) !== name && pool.spec?.replicas !== 0);
    const nodes = sumOf([object, ...others], (pool) => pool.spec?.replicas ?? 1);
    const isFirst = replicas !== 0 && others.every((pool) => nameOf(pool) > name);
    return [{ ...pods, operatorBudgets: isFirst ? [kafkaBudget(object, cluster, kafka, nodes)] : [] }];
  },
};

function clusterOf(pool: KubeObject): string {
  return pool.metadata?.labels?.[CLUSTER_LABEL] ?? '';
}

function kafkaOf(pool: KubeObject, siblings: Siblings): KubeObject | undefined {
  return findSibling(siblings, STRIMZI_GROUP, 'Kafka', clusterOf(pool));
}
