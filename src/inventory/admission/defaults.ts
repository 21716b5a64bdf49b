import { DEFAULT_TOLERATION_SECONDS } from '../../kubernetes/failure-waits';
import { mapAffinityTerms } from '../../kubernetes/terms';
import { failureTolerations, tolerates } from '../../kubernetes/tolerations';
import type {
  Container,
  KubeObject,
  Labels,
  PodAffinityTerm,
  PodSpec,
  ResourceList,
  Toleration,
} from '../../kubernetes/types';
import { type MinorVersion, SINCE } from '../../kubernetes/version';

export interface RuntimeClass extends KubeObject {
  readonly overhead?: { readonly podFixed?: ResourceList };
  readonly scheduling?: { readonly nodeSelector?: Labels; readonly tolerations?: readonly Toleration[] };
}

export type LimitRange = KubeObject<{ readonly limits?: readonly LimitRangeItem[] }>;

export interface LimitRangeItem {
  readonly type: string;
  readonly min?: ResourceList;
  readonly max?: ResourceList;
  readonly default?: ResourceList;
  readonly defaultRequest?: ResourceList;
  readonly maxLimitRequestRatio?: ResourceList;
}

/** A pod's spec with what the API server adds. `limitRanges` are those of its namespace. */
export function admit(spec: PodSpec, limitRanges: readonly LimitRange[], runtimeClass?: RuntimeClass): PodSpec {
  const items = itemsOf(limitRanges, 'Container');
  const limits = Object.assign({}, ...items.flatMap((item) => [item.max, item.default]));
  const requests = Object.assign(
    {},
    ...items.flatMap((item) => [item.min, item.max, item.default, item.defaultRequest]),
  );
  const withRequests = (container: Container): Container => ({
    ...container,
    resources: {
      requests: { ...requests, ...container.resources?.limits, ...container.resources?.requests },
      limits: { ...limits, ...container.resources?.limits },
    },
  });
  return {
    ...spec,
    containers: spec.containers?.map(withRequests),
    initContainers: spec.initContainers?.map(withRequests),
    overhead: spec.overhead ?? runtimeClass?.overhead?.podFixed,
    nodeSelector: { ...spec.nodeSelector, ...runtimeClass?.scheduling?.nodeSelector },
    tolerations: [
      ...(spec.tolerations ?? []),
      ...(runtimeClass?.scheduling?.tolerations ?? []),
      ...failureTolerations(DEFAULT_TOLERATION_SECONDS).filter((each) => !tolerates(spec, each)),
    ],
  };
}

export function itemsOf(limitRanges: readonly LimitRange[], wanted: string): LimitRangeItem[] {
  return limitRanges.flatMap(({ spec }) => spec?.limits ?? []).filter(({ type }) => type === wanted);
}

/** The API server drops the fields that its version lacks. */
export function withoutNewerFields(spec: PodSpec, version: MinorVersion): PodSpec {
  const from = <T>(since: MinorVersion, value: T): T | undefined => (version >= since ? value : undefined);
  const term = (each: PodAffinityTerm): PodAffinityTerm => ({
    ...each,
    matchLabelKeys: from(SINCE.affinityMatchLabelKeys, each.matchLabelKeys),
    mismatchLabelKeys: from(SINCE.affinityMatchLabelKeys, each.mismatchLabelKeys),
  });
  return {
    ...mapAffinityTerms(spec, term),
    resources: from(SINCE.podLevelResources, spec.resources),
    initContainers: spec.initContainers?.map((container) => ({
      ...container,
      restartPolicy: from(SINCE.sidecars, container.restartPolicy),
    })),
    topologySpreadConstraints: from(SINCE.topologySpreadConstraints, spec.topologySpreadConstraints)?.map(
      (constraint) => ({
        ...constraint,
        minDomains: from(SINCE.minDomains, constraint.minDomains),
        nodeAffinityPolicy: from(SINCE.nodeInclusionPolicies, constraint.nodeAffinityPolicy),
        nodeTaintsPolicy: from(SINCE.nodeInclusionPolicies, constraint.nodeTaintsPolicy),
        matchLabelKeys: from(SINCE.spreadMatchLabelKeys, constraint.matchLabelKeys),
      }),
    ),
  };
}
