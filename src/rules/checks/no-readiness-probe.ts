import type { PodSpec } from '../../kubernetes/types';
import { isSidecar } from '../../simulation/demand';
import { LabelIndex } from '../../simulation/label-index';
import { Severity } from '../finding';
import type { Rule } from '../rule';

function reportsReadiness({ containers = [], initContainers = [], readinessGates = [] }: PodSpec): boolean {
  return readinessGates.length > 0 || [...containers, ...initContainers.filter(isSidecar)].some(({ readinessProbe }) => readinessProbe);
}

export const noReadinessProbe: Rule = {
  id: 'no-readiness-probe',
  severity: Severity.WARNING,
  summary: 'A Service selects pods that have no readiness probe.',
  check({ workloads, catalog }) {
    const unprobed = new LabelIndex(workloads.filter(({ spec }) => spec.containers?.length && !reportsReadiness(spec)));
    return catalog.all('', 'Service').flatMap(({ name, namespace, object: { spec } }) => {
      // Readiness means nothing to these Services.
      if (Object.keys(spec?.selector ?? {}).length === 0 || spec.type === 'ExternalName' || spec.publishNotReadyAddresses === true) return [];
      return unprobed.select(namespace, { matchLabels: spec.selector }).map(({ subject }) => ({
        subject,
        message: `Service ${name} selects its pods, and no container has a readiness probe, so a new pod gets requests before it can answer.`,
        remedy: 'Add a readinessProbe to the container that serves them.',
      }));
    });
  },
};
