// Edits that fit an object to the cluster's release.
import { type Edit, editOf, type FieldPath, Size } from './edit';
import type { Subject } from '../../inventory/catalog';
import { layoutOf } from '../../kinds';
import { valueAt } from '../../kinds/layout';
import { isEmptySelector } from '../../kubernetes/selectors';
import { type MinorVersion, SINCE } from '../../kubernetes/version';
import { listed } from '../../support/words';

/** In these, the fields of the old version mean the same in the new one. */
const SAME_FIELDS = /^(batch|node\.k8s\.io|policy|scheduling\.k8s\.io|storage\.k8s\.io)\/|^autoscaling\/v2beta2$/;

export function apiVersionChange(subject: Subject, apiVersion: string): Edit[] {
  const { object } = subject;
  // An empty selector matches no pod in policy/v1beta1, and every pod in policy/v1.
  const changesMeaning = object.kind === 'PodDisruptionBudget' && isEmptySelector(object.spec?.selector ?? {});
  if (!SAME_FIELDS.test(object.apiVersion) || changesMeaning) return [];
  const changes = [{ path: ['apiVersion'], value: apiVersion }];
  return editOf(subject, { words: `set apiVersion: ${apiVersion}`, size: Size.SETTING, changes });
}

/** The paths that are there, of those that a pattern stands for. `*` is every index of a list. */
function pathsLike(value: unknown, [key, ...rest]: readonly string[]): FieldPath[] {
  if (key === undefined) return value === undefined ? [] : [[]];
  const steps = key === '*' ? [...(Array.isArray(value) ? value.keys() : [])] : [key];
  return steps.flatMap((step) => pathsLike(valueAt(value, [String(step)]), rest).map((path) => [step, ...path]));
}

/** Fields that only refine, so that the object does its job without them. Each has the release that it needs. */
function optionalFieldsOf({ object }: Subject): [pattern: string, since: MinorVersion][] {
  const { topologySpreadConstraints, podAntiAffinity, podSpec } = layoutOf(object) ?? {};
  const constraint = `${topologySpreadConstraints?.join('.')}.*`;
  const preferred = `${podAntiAffinity?.join('.')}.preferredDuringSchedulingIgnoredDuringExecution.*.podAffinityTerm`;
  return [
    [`${constraint}.nodeAffinityPolicy`, SINCE.nodeInclusionPolicies],
    [`${constraint}.nodeTaintsPolicy`, SINCE.nodeInclusionPolicies],
    [`${constraint}.minDomains`, SINCE.minDomains],
    [`${constraint}.matchLabelKeys`, SINCE.spreadMatchLabelKeys],
    [`${preferred}.matchLabelKeys`, SINCE.affinityMatchLabelKeys],
    [`${podSpec?.join('.')}.containers.*.lifecycle.preStop.sleep`, SINCE.preStopSleep],
    ['spec.minReadySeconds', object.kind === 'StatefulSet' ? SINCE.statefulSetMinReadySeconds : 0],
    ['spec.unhealthyPodEvictionPolicy', SINCE.unhealthyPodEvictionPolicy],
    ['spec.trafficDistribution', SINCE.trafficDistribution],
  ];
}

export function dropNewFields(subject: Subject, version: MinorVersion): Edit[] {
  const paths = optionalFieldsOf(subject)
    .filter(([, since]) => since > version)
    .flatMap(([pattern]) => pathsLike(subject.object, pattern.split('.')))
    // A hook without an action is refused.
    .map((path) => (path.at(-1) === 'sleep' ? path.slice(0, -1) : path));
  const needsOldBudget = subject.object.apiVersion === 'policy/v1' && version < SINCE.policyV1Budget;
  const removal = editOf(subject, {
    words: `remove ${listed([...new Set(paths.map((path) => String(path.at(-1))))])}`,
    size: Size.SETTING,
    changes: paths.map((path) => ({ path })),
    settings: { kubernetesVersion: `1.${version}` },
  });
  return [...(paths.length > 0 ? removal : []), ...(needsOldBudget ? apiVersionChange(subject, 'policy/v1beta1') : [])];
}
