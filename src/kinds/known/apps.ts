// The kinds of the `apps` group, which differ in how they replace their pods.
import type { KubeObject } from '../../kubernetes/types';
import { POD_TEMPLATE_HASH_LABEL, STATEFUL_REVISION_LABEL } from '../../kubernetes/well-known';
import { claimTemplateOf } from '../claim-templates';
import { type Circumstances, nameOf, selectorOf, type KindInfo } from '../kind-info';
import { REPLICATED_LAYOUT, templateOf } from '../layout';
import type { ControllerKind, PodSet } from '../pod-set';
import { daemonSetUpdate, deploymentUpdate, statefulSetUpdate } from '../update';

function appsKind(
  kind: ControllerKind,
  particulars?: (object: KubeObject, circumstances?: Circumstances) => Partial<PodSet>,
): KindInfo {
  return {
    group: 'apps',
    kind,
    layout: REPLICATED_LAYOUT,
    podSets: (object, _siblings, circumstances) => [
      {
        name: nameOf(object),
        controller: kind,
        replicas: object.spec?.replicas,
        selector: selectorOf(object),
        template: templateOf(object, REPLICATED_LAYOUT),
        ...particulars?.(object, circumstances),
      },
    ],
  };
}

export const replicaSet = appsKind('ReplicaSet');

export const deployment = appsKind('Deployment', ({ spec }) => ({
  revisionLabel: POD_TEMPLATE_HASH_LABEL,
  update: spec?.paused ? undefined : deploymentUpdate(spec?.strategy),
}));

export const statefulSet = appsKind('StatefulSet', ({ spec }, circumstances) => ({
  revisionLabel: STATEFUL_REVISION_LABEL,
  update: statefulSetUpdate(spec?.updateStrategy, circumstances),
  ordered: spec?.podManagementPolicy !== 'Parallel',
  volumeClaims: spec?.volumeClaimTemplates?.length > 0,
  claimTemplates: spec?.volumeClaimTemplates?.map(claimTemplateOf),
  firstOrdinal: spec?.ordinals?.start,
}));

export const daemonSet: KindInfo = {
  ...appsKind('DaemonSet', ({ spec }) => ({ replicas: undefined, update: daemonSetUpdate(spec?.updateStrategy) })),
  layout: { ...REPLICATED_LAYOUT, replicas: undefined },
  unscalable: true,
};
