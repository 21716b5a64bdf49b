import { nameOf, type KindInfo } from '../kind-info';
import { podTemplateAt, templateOf } from '../layout';

const layout = podTemplateAt([]);

/** A bare pod, such as a chart's test hook. Nothing replaces it, so it is treated like a Job's. */
export const pod: KindInfo = {
  group: '',
  kind: 'Pod',
  layout,
  unscalable: true,
  podSets: (object) => [
    {
      name: nameOf(object),
      controller: 'Job',
      // It owns no other pod, and an empty selector would claim them all.
      selector: {
        matchExpressions: [
          { key: 'name', operator: 'Exists' },
          { key: 'name', operator: 'DoesNotExist' },
        ],
      },
      template: templateOf(object, layout),
    },
  ],
};
