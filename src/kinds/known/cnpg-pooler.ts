import { CNPG_GROUP, cnpgLabels } from './cnpg-cluster';
import { POD_TEMPLATE_HASH_LABEL } from '../../kubernetes/well-known';
import { OPERATOR_PROBE, withOperatorContainer } from '../containers';
import { nameOf, type KindInfo } from '../kind-info';
import { type Layout, podTemplateAt, templateOf, valueAt } from '../layout';
import { deploymentUpdate } from '../update';

const layout: Layout = { ...podTemplateAt(['spec', 'template']), replicas: ['spec', 'instances'] };
const CONTAINERS = ['spec', 'template', 'spec', 'containers'];

export const cnpgPooler: KindInfo = {
  group: CNPG_GROUP,
  kind: 'Pooler',
  layout,
  // The CRD refuses a pod spec without `containers`, though the operator adds its own.
  impliedValues: (object) => (valueAt(object, CONTAINERS) === undefined ? [{ path: CONTAINERS, value: [] }] : []),
  podSets(object) {
    const name = nameOf(object);
    const matchLabels = { 'cnpg.io/poolerName': name };
    const { metadata, spec } = templateOf(object, layout, {
      ...cnpgLabels(object.spec?.cluster?.name ?? '', 'pooler', 'pooler'),
      ...matchLabels,
    });
    const pgbouncer = { name: 'pgbouncer', ports: [{ containerPort: 5432 }], readinessProbe: OPERATOR_PROBE };
    const containers = withOperatorContainer(pgbouncer, spec.containers);
    return [
      {
        name,
        controller: 'Deployment',
        replicas: object.spec?.instances,
        selector: { matchLabels },
        template: { metadata, spec: { ...spec, containers } },
        completedByOperator: true,
        revisionLabel: POD_TEMPLATE_HASH_LABEL,
        update: deploymentUpdate(object.spec?.deploymentStrategy),
      },
    ];
  },
};
