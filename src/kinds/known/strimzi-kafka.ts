import { kafkaBudget, kafkaPods, kafkaSelector, poolsOf, STRIMZI_GROUP, strimziLayout } from './strimzi';
import type { KubeObject } from '../../kubernetes/types';
import { nameOf, type KindInfo } from '../kind-info';
import { templateOf } from '../layout';
import type { PodSet } from '../pod-set';

const layout = strimziLayout(['spec', 'kafka']);

export const strimziKafka: KindInfo = {
  group: STRIMZI_GROUP,
  kind: 'Kafka',
  layout,
  hasOperatorBudget: () => true,
  governedPods: brokers,
  podSets(object, siblings) {
    const pods = brokers(object);
    // Only releases from before node pools count the brokers here. With pools, the pods are the pools'.
    if (pods.replicas === undefined || poolsOf(pods.name, siblings).length > 0) return [];
    return [
      {
        ...pods,
        operatorBudgets: [kafkaBudget(object, pods.name, object, pods.replicas)],
        notSimulated: object.spec.zookeeper ? ['the ZooKeeper pods'] : [],
      },
    ];
  },
};

function brokers(object: KubeObject): PodSet {
  return kafkaPods(object, kafkaSelector(nameOf(object)), templateOf(object, layout), object.spec?.kafka ?? {});
}
