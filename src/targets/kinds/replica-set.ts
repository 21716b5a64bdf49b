import { REPLICATED_LAYOUT, templateOf } from '../layout';
import { nameOf, selectorOf, type Target } from '../target';

export const replicaSet: Target = {
  group: 'apps',
  kind: 'ReplicaSet',
  layout: REPLICATED_LAYOUT,
  podSets: (object) => [{
    name: nameOf(object),
    controller: 'ReplicaSet',
    replicas: object.spec?.replicas,
    selector: selectorOf(object),
    template: templateOf(object, REPLICATED_LAYOUT),
  }],
};
