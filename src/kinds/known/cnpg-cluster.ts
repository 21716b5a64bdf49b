import { PREFERRED, REQUIRED } from '../../kubernetes/terms';
import type { Affinity, KubeObject, Labels, PodAffinityTerm, PodDisruptionBudget } from '../../kubernetes/types';
import { HOSTNAME_LABEL } from '../../kubernetes/well-known';
import { claimTemplateOf, READ_WRITE_ONCE } from '../claim-templates';
import { OPERATOR_PROBE } from '../containers';
import { nameOf, operatorBudget, type KindInfo } from '../kind-info';
import { type Layout, templateOf } from '../layout';
import type { ClaimTemplate } from '../pod-set';
import { ONE_AT_A_TIME } from '../update';

export const CNPG_GROUP = 'postgresql.cnpg.io';
const CLUSTER_LABEL = 'cnpg.io/cluster';
const POD_ROLE_LABEL = 'cnpg.io/podRole';
const ROLES = { primary: { 'cnpg.io/instanceRole': 'primary' }, replica: { 'cnpg.io/instanceRole': 'replica' } };

const layout: Layout = {
  replicas: ['spec', 'instances'],
  podLabels: ['spec', 'inheritedMetadata', 'labels'],
  resources: ['spec', 'resources'],
  nodeSelector: ['spec', 'affinity', 'nodeSelector'],
  tolerations: ['spec', 'affinity', 'tolerations'],
  nodeAffinity: ['spec', 'affinity', 'nodeAffinity'],
  podAffinity: ['spec', 'affinity', 'additionalPodAffinity'],
  podAntiAffinity: ['spec', 'affinity', 'additionalPodAntiAffinity'],
  topologySpreadConstraints: ['spec', 'topologySpreadConstraints'],
  priorityClassName: ['spec', 'priorityClassName'],
  schedulerName: ['spec', 'schedulerName'],
};

export const cnpgCluster: KindInfo = {
  group: CNPG_GROUP,
  kind: 'Cluster',
  layout,
  jobPicksZone: true,
  hasOperatorBudget,
  podSets(object) {
    const name = nameOf(object);
    const annotations = object.metadata?.annotations;
    // Pooler and Job pods carry the cluster's label too.
    const matchLabels = { [CLUSTER_LABEL]: name, [POD_ROLE_LABEL]: 'instance' };
    const { metadata, spec } = templateOf(object, layout, cnpgLabels(name, 'instance', 'database'));
    const containers = [{ name: 'postgres', resources: object.spec?.resources, readinessProbe: OPERATOR_PROBE }];
    return [
      {
        name,
        controller: 'StatefulSet',
        replicas: annotations?.['cnpg.io/hibernation'] === 'on' ? 0 : object.spec?.instances,
        selector: { matchLabels },
        template: {
          metadata,
          spec: { ...spec, containers, affinity: withGeneratedTerm(spec.affinity, object, matchLabels) },
        },
        update: object.spec?.primaryUpdateStrategy === 'supervised' ? undefined : ONE_AT_A_TIME,
        ordered: true,
        volumeClaims: true,
        claimTemplates: claimTemplates(object),
        completedByOperator: true,
        operatorBudgets: budgets(object),
        roles: ROLES,
        notSimulated: annotations?.['cnpg.io/podPatch'] ? ['the annotation cnpg.io/podPatch'] : [],
      },
    ];
  },
};

/** The labels that the operator gives every pod of a cluster. */
export function cnpgLabels(cluster: string, podRole: string, component: string): Labels {
  return {
    [CLUSTER_LABEL]: cluster,
    [POD_ROLE_LABEL]: podRole,
    'app.kubernetes.io/name': 'postgresql',
    'app.kubernetes.io/instance': cluster,
    'app.kubernetes.io/component': component,
    'app.kubernetes.io/managed-by': 'cloudnative-pg',
  };
}

function hasOperatorBudget(object: KubeObject): boolean {
  return object.spec?.enablePDB !== false;
}

interface Storage {
  readonly storageClass?: string;
  readonly size?: string;
  readonly pvcTemplate?: object;
}

function claimTemplates({ spec }: KubeObject): ClaimTemplate[] | undefined {
  const claimFor = (name: string, { storageClass, size, pvcTemplate }: Storage): ClaimTemplate => {
    const written = claimTemplateOf({ spec: pvcTemplate });
    return {
      ...written,
      name,
      accessModes: written.accessModes ?? READ_WRITE_ONCE,
      storageClassName: storageClass ?? written.storageClassName,
      size: size ?? written.size,
    };
  };
  if (spec?.storage === undefined) return undefined;
  return [claimFor('pgdata', spec.storage), ...(spec.walStorage ? [claimFor('pg-wal', spec.walStorage)] : [])];
}

function withGeneratedTerm(
  affinity: Affinity | undefined,
  object: KubeObject,
  matchLabels: Labels,
): Affinity | undefined {
  const { enablePodAntiAffinity, topologyKey, podAntiAffinityType } = object.spec?.affinity ?? {};
  if (enablePodAntiAffinity === false) return affinity;
  const term: PodAffinityTerm = { topologyKey: topologyKey || HOSTNAME_LABEL, labelSelector: { matchLabels } };
  const written = affinity?.podAntiAffinity;
  const generated =
    podAntiAffinityType === 'required'
      ? { [REQUIRED]: [term, ...(written?.[REQUIRED] ?? [])] }
      : { [PREFERRED]: [{ weight: 100, podAffinityTerm: term }, ...(written?.[PREFERRED] ?? [])] };
  return { ...affinity, podAntiAffinity: { ...written, ...generated } };
}

function budgets(object: KubeObject): PodDisruptionBudget[] {
  if (!hasOperatorBudget(object)) return [];
  const name = nameOf(object);
  const { instances = 1, nodeMaintenanceWindow } = object.spec ?? {};
  const inMaintenance = nodeMaintenanceWindow?.inProgress === true && nodeMaintenanceWindow.reusePVC !== false;
  const budget = (budgetName: string, role: Labels, minAvailable: number): PodDisruptionBudget =>
    operatorBudget(object, budgetName, { selector: { matchLabels: { [CLUSTER_LABEL]: name, ...role } }, minAvailable });
  return [
    ...(inMaintenance && instances === 1 ? [] : [budget(`${name}-primary`, ROLES.primary, 1)]),
    ...(inMaintenance || instances < 3 ? [] : [budget(name, ROLES.replica, instances - 2)]),
  ];
}
