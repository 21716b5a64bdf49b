import { DEFAULT_GRACE_SECONDS } from '../../kubernetes/pod-waits';
import { formatSelector, isEmptySelector, matchesSelector } from '../../kubernetes/selectors';
import type { PodSpec } from '../../kubernetes/types';
import { SINCE } from '../../kubernetes/version';
import type { ResolvedPlacement } from '../../policy/resolve';
import { dnsLabel, labels, labelSelector, objectName } from '../../policy/syntax';
import { checkSince } from '../../policy/version-gate';
import { refuse, showProp } from '../../validation/problems';
import { readProp } from '../../validation/props';
import { when } from '../../validation/shape';
import type { WorkloadJson } from '../cdk8s/patched';

function checkContainers(pod: PodSpec, { version, versionStated }: ResolvedPlacement, errors: string[]): void {
  const grace = pod.terminationGracePeriodSeconds ?? DEFAULT_GRACE_SECONDS;
  const names = new Set<string | undefined>();
  for (const list of ['containers', 'initContainers'] as const) {
    pod[list]?.forEach(({ name, image, ports = [], lifecycle, restartPolicy }, index) => {
      const prop = `${list}[${index}]`;
      if (names.has(name)) {
        refuse(
          errors,
          `${prop}.name`,
          name,
          'another container has this name, and "main" is the default; give each its own',
        );
      }
      names.add(name);
      if (image === '') refuse(errors, `${prop}.image`, image, 'name an image, such as example.org/web:1');
      // A container that a method added has not passed the shapes of the props.
      ports.forEach(({ containerPort }, at) => {
        if (typeof containerPort !== 'string' || !/^\d+$/.test(containerPort)) return;
        refuse(errors, `${prop}.ports[${at}].number`, containerPort, 'use a number, without quotes');
      });
      const sleep = lifecycle?.preStop?.sleep?.seconds;
      if (sleep !== undefined && sleep > grace && !errors.some((error) => error.startsWith('preStopSleep'))) {
        errors.push(
          `${prop} sleeps ${sleep} seconds in preStop: the grace period is ${grace}; set a shorter preStopSleep, or a longer grace period.`,
        );
      }
      // A sidecar that worked under cdk8s-plus is not refused on the strength of a version that nobody stated.
      if (restartPolicy && versionStated) {
        checkSince(errors, `${prop}.restartPolicy`, restartPolicy, SINCE.sidecars, version);
      }
    });
  }
}

/** Reports what the API server would refuse in the parts of a workload that cdk8s-plus passes on unchecked. */
export function checkWorkload({ metadata, spec }: WorkloadJson, placement: ResolvedPlacement, errors: string[]): void {
  readProp(objectName, metadata?.name, 'metadata.name', errors);
  if (metadata?.namespace) readProp(dnsLabel, metadata.namespace, 'metadata.namespace', errors);
  readProp(labels, metadata?.labels ?? {}, 'metadata.labels', errors);
  const podLabels = spec?.template?.metadata?.labels ?? {};
  readProp(labels, podLabels, 'podMetadata.labels', errors);
  if (!spec?.selector || isEmptySelector(spec.selector)) {
    errors.push(
      'The selector is empty, which would match every pod of the namespace: set selectorLabels, call select(), or remove select: false.',
    );
  } else if (readProp(labelSelector, spec.selector, 'selector', errors) && !matchesSelector(spec.selector, podLabels)) {
    errors.push(
      `The selector is ${formatSelector(spec.selector)}: it does not match the pods' labels ${showProp(podLabels)}; change podMetadata.labels or the selector.`,
    );
  }
  checkContainers(spec?.template?.spec ?? {}, placement, errors);
}

/** For a workload whose `metadata.name` is also that of its headless Service. */
export const serviceName = when(
  (name) => /^[a-z](?:[a-z0-9-]{0,61}[a-z0-9])?$/.test(String(name)),
  'it names the Service too; start with a letter and use no ".", or pass a service',
);
