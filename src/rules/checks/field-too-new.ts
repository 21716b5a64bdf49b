import type { Subject } from '../../inventory/catalog';
import { gatedFieldsOf } from '../../kinds/gated-fields';
import { containersOf } from '../../kubernetes/pod-requests';
import { affinityTermsOf } from '../../kubernetes/terms';
import type { KubeObject, PodSpec } from '../../kubernetes/types';
import { type MinorVersion, SINCE } from '../../kubernetes/version';
import { listed } from '../../support/words';
import { dropNewFields } from '../edits/versions';
import { Severity } from '../finding';
import type { Problem, Rule } from '../rule';

/** A field, the release that it needs, and whether it is set. */
type Use = readonly [field: string, since: MinorVersion, used: unknown];

const POLICY_V1 = 'apiVersion policy/v1';

function isSetIn<T>(items: readonly T[], field: keyof T): boolean {
  return items.some(({ [field]: value }) => (Array.isArray(value) ? value.length > 0 : value));
}

function podUses(spec: PodSpec): Use[] {
  const { topologySpreadConstraints: constraints = [], initContainers = [] } = spec;
  const terms = affinityTermsOf(spec);
  const resources = Object.keys({ ...spec.resources?.requests, ...spec.resources?.limits });
  return [
    ['topologySpreadConstraints', SINCE.topologySpreadConstraints, constraints.length],
    ['nodeAffinityPolicy', SINCE.nodeInclusionPolicies, isSetIn(constraints, 'nodeAffinityPolicy')],
    ['nodeTaintsPolicy', SINCE.nodeInclusionPolicies, isSetIn(constraints, 'nodeTaintsPolicy')],
    ['minDomains', SINCE.minDomains, isSetIn(constraints, 'minDomains')],
    ['matchLabelKeys in a spread constraint', SINCE.spreadMatchLabelKeys, isSetIn(constraints, 'matchLabelKeys')],
    ['restartPolicy on an init container', SINCE.sidecars, isSetIn(initContainers, 'restartPolicy')],
    ['preStop.sleep', SINCE.preStopSleep, containersOf(spec).some((each) => each.lifecycle?.preStop?.sleep)],
    ['matchLabelKeys in an affinity term', SINCE.affinityMatchLabelKeys, isSetIn(terms, 'matchLabelKeys')],
    ['mismatchLabelKeys', SINCE.affinityMatchLabelKeys, isSetIn(terms, 'mismatchLabelKeys')],
    ['resources on the pod', SINCE.podLevelResources, resources.length],
  ];
}

function objectUses({ apiVersion, kind, spec }: KubeObject): Use[] {
  switch (`${apiVersion} ${kind}`) {
    case 'apps/v1 StatefulSet':
      return [['minReadySeconds', SINCE.statefulSetMinReadySeconds, spec?.minReadySeconds]];
    case 'policy/v1 PodDisruptionBudget':
      return [
        [POLICY_V1, SINCE.policyV1Budget, true],
        ['unhealthyPodEvictionPolicy', SINCE.unhealthyPodEvictionPolicy, spec?.unhealthyPodEvictionPolicy],
      ];
    case 'v1 Service': {
      const since = spec?.trafficDistribution === 'PreferClose' ? SINCE.trafficDistribution : SINCE.preferSameZone;
      return [[`trafficDistribution: ${spec?.trafficDistribution}`, since, spec?.trafficDistribution]];
    }
    default:
      return [];
  }
}

function judge(subject: Subject, podSpec: PodSpec | undefined, version: MinorVersion): Problem | [] {
  const gated = gatedFieldsOf(subject.object, podSpec).map(({ field, since }): Use => [field, since, true]);
  const tooNew = [...objectUses(subject.object), ...(podSpec ? podUses(podSpec) : []), ...gated].filter(
    ([, since, used]) => used && since > version,
  );
  if (tooNew.length === 0) return [];
  const them = tooNew.length === 1 ? 'it' : 'them';
  const fields = tooNew.map(([field]) => field);
  const change = fields.includes(POLICY_V1) ? 'Use policy/v1beta1, without newer fields' : `Remove ${listed(fields)}`;
  const isOfConstructs = tooNew.some((use) => !gated.includes(use));
  const hint = isOfConstructs ? ` Constructs leave ${them} out with kubernetesVersion: '1.${version}'.` : '';
  return {
    subject,
    message: `Kubernetes 1.${version} drops or refuses ${tooNew.map(([field, since]) => `${field} (from 1.${since})`).join(', ')}.`,
    remedy: `${change}, or upgrade the cluster.${hint}`,
    offer: () => ({ edits: dropNewFields(subject, version) }),
  };
}

export const fieldTooNew: Rule = {
  id: 'field-too-new',
  severity: Severity.ERROR,
  summary: "A field is newer than the cluster's Kubernetes version.",
  check({ catalog, workloads, version }) {
    if (version === undefined) return [];
    const podSpecs = new Map(workloads.map(({ subject, set }) => [subject, set.template.spec]));
    // What the cluster holds has been through its API server, which may be newer than its kubelets.
    return catalog.subjects.flatMap((subject) =>
      subject.fromCluster ? [] : judge(subject, podSpecs.get(subject), version),
    );
  },
};
