import { claimTemplateOf } from '../claim-templates';
import { nameOf, selectorOf, type KindInfo } from '../kind-info';
import { REPLICATED_LAYOUT, templateOf } from '../layout';
import { statefulSetUpdate } from '../update';

export const STATEFUL_REVISION_LABEL = 'controller-revision-hash';

export const statefulSet: KindInfo = {
  group: 'apps',
  kind: 'StatefulSet',
  layout: REPLICATED_LAYOUT,
  podSets: (object, _siblings, circumstances) => [
    {
      name: nameOf(object),
      controller: 'StatefulSet',
      replicas: object.spec?.replicas,
      selector: selectorOf(object),
      template: templateOf(object, REPLICATED_LAYOUT),
      revisionLabel: STATEFUL_REVISION_LABEL,
      update: statefulSetUpdate(object.spec?.updateStrategy, circumstances),
      ordered: object.spec?.podManagementPolicy !== 'Parallel',
      volumeClaims: object.spec?.volumeClaimTemplates?.length > 0,
      claimTemplates: object.spec?.volumeClaimTemplates?.map(claimTemplateOf),
      firstOrdinal: object.spec?.ordinals?.start,
    },
  ],
};
