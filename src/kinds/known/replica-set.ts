import { nameOf, selectorOf, type KindInfo } from '../kind-info';
import { REPLICATED_LAYOUT, templateOf } from '../layout';

export const replicaSet: KindInfo = {
  group: 'apps',
  kind: 'ReplicaSet',
  layout: REPLICATED_LAYOUT,
  podSets: (object) => [
    {
      name: nameOf(object),
      controller: 'ReplicaSet',
      replicas: object.spec?.replicas,
      selector: selectorOf(object),
      template: templateOf(object, REPLICATED_LAYOUT),
    },
  ],
};
