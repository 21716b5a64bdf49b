import { LabelIndex } from '../../kubernetes/label-index';
import { isSidecar } from '../../kubernetes/pod-requests';
import type { Labels, PodSpec } from '../../kubernetes/types';
import { Severity } from '../finding';
import type { Rule } from '../rule';

function reportsReadiness({ containers = [], initContainers = [], readinessGates = [] }: PodSpec): boolean {
  return (
    readinessGates.length > 0 ||
    [...containers, ...initContainers.filter(isSidecar)].some(({ readinessProbe }) => readinessProbe)
  );
}

interface ServiceSpec {
  readonly selector?: Labels;
  readonly type?: string;
  readonly publishNotReadyAddresses?: boolean;
  readonly ports?: readonly { readonly name?: string }[];
}

/** A Service that only lets metrics be scraped loses nothing by an early request. */
function dependsOnReadiness({ selector = {}, type, publishNotReadyAddresses, ports = [] }: ServiceSpec = {}): boolean {
  const onlyMetrics = ports.length > 0 && ports.every(({ name }) => name?.endsWith('metrics'));
  return Object.keys(selector).length > 0 && type !== 'ExternalName' && !publishNotReadyAddresses && !onlyMetrics;
}

export const noReadinessProbe: Rule = {
  id: 'no-readiness-probe',
  severity: Severity.WARNING,
  summary: 'A Service selects pods that have no readiness probe.',
  check({ workloads, catalog }) {
    const unprobed = new LabelIndex(workloads.filter(({ spec }) => spec.containers?.length && !reportsReadiness(spec)));
    return catalog.all('', 'Service').flatMap(({ name, namespace, object: { spec } }) => {
      if (!dependsOnReadiness(spec)) return [];
      return unprobed.select(namespace, { matchLabels: spec.selector }).map(({ subject }) => ({
        subject,
        message: `Service ${name} selects its pods, and no container has a readiness probe, so a new pod gets requests before it can answer.`,
        remedy: 'Add a readinessProbe to the container that serves them.',
      }));
    });
  },
};
