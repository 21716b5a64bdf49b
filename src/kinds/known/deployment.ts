import { POD_TEMPLATE_HASH_LABEL } from '../../kubernetes/well-known';
import { nameOf, selectorOf, type KindInfo } from '../kind-info';
import { REPLICATED_LAYOUT, templateOf } from '../layout';
import { deploymentUpdate } from '../update';

export const deployment: KindInfo = {
  group: 'apps',
  kind: 'Deployment',
  layout: REPLICATED_LAYOUT,
  podSets: (object) => [
    {
      name: nameOf(object),
      controller: 'Deployment',
      replicas: object.spec?.replicas,
      selector: selectorOf(object),
      template: templateOf(object, REPLICATED_LAYOUT),
      revisionLabel: POD_TEMPLATE_HASH_LABEL,
      update: object.spec?.paused ? undefined : deploymentUpdate(object.spec?.strategy),
    },
  ],
};
