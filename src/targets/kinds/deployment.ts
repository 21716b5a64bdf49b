import { POD_TEMPLATE_HASH_LABEL } from '../../kubernetes/well-known';
import { REPLICATED_LAYOUT, templateOf } from '../layout';
import { nameOf, selectorOf, type Target } from '../target';
import { deploymentUpdate } from '../update';

export const deployment: Target = {
  group: 'apps',
  kind: 'Deployment',
  layout: REPLICATED_LAYOUT,
  podSets: (object) => [{
    name: nameOf(object),
    controller: 'Deployment',
    replicas: object.spec?.replicas,
    selector: selectorOf(object),
    template: templateOf(object, REPLICATED_LAYOUT),
    revisionLabel: POD_TEMPLATE_HASH_LABEL,
    update: object.spec?.paused ? undefined : deploymentUpdate(object.spec?.strategy),
  }],
};
