import { nameOf, selectorOf, type KindInfo } from '../kind-info';
import { type Layout, REPLICATED_LAYOUT, templateOf } from '../layout';
import type { UpdateStrategy } from '../pod-set';
import type { WrittenStrategy } from '../update';

const layout: Layout = { ...REPLICATED_LAYOUT, replicas: undefined };

export const daemonSet: KindInfo = {
  group: 'apps',
  kind: 'DaemonSet',
  layout,
  unscalable: true,
  podSets: (object) => [
    {
      name: nameOf(object),
      controller: 'DaemonSet',
      selector: selectorOf(object),
      template: templateOf(object, layout),
      update: daemonSetUpdate(object.spec?.updateStrategy),
    },
  ],
};

function daemonSetUpdate(strategy: WrittenStrategy | undefined): UpdateStrategy | undefined {
  if (strategy?.type === 'OnDelete') return undefined;
  return {
    type: 'RollingUpdate',
    maxSurge: strategy?.rollingUpdate?.maxSurge ?? 0,
    maxUnavailable: strategy?.rollingUpdate?.maxUnavailable ?? 1,
  };
}
