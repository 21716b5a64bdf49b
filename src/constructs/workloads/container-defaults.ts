import { Container, k8s, Probe } from 'cdk8s-plus-28';
import type { WorkloadSettings } from './workload-props';
import { MinorVersion, SINCE } from '../../kubernetes/version';
import { tooNew } from '../../policy/version-gate';

const DEFAULT_SLEEP_SECONDS = 5;
const MIN_GRACE_FOR_DEFAULT_SLEEP = 10;

/** Kubernetes' default, for a pod that states none. */
export const DEFAULT_GRACE_SECONDS = 30;

function sleepSeconds(given: number | undefined, grace: number, version: MinorVersion, errors: string[]): number {
  if (given === undefined) {
    return version >= SINCE.preStopSleep && grace >= MIN_GRACE_FOR_DEFAULT_SLEEP ? DEFAULT_SLEEP_SECONDS : 0;
  }
  if (given > 0 && version < SINCE.preStopSleep) {
    errors.push(tooNew('preStopSleep', given, SINCE.preStopSleep, version));
  }
  if (given > grace) {
    errors.push(
      `preStopSleep is ${given} seconds: the grace period is ${grace}; shorten the sleep, or raise terminationGracePeriod.`,
    );
  }
  return given;
}

/** The pod's containers, with a readiness probe and a `preStop` sleep where they serve a port and have none. */
export function withContainerDefaults(
  spec: k8s.PodSpec,
  containers: readonly Container[],
  settings: WorkloadSettings,
  version: MinorVersion,
  errors: string[],
): k8s.Container[] {
  const seconds = sleepSeconds(
    settings.preStopSleep,
    spec.terminationGracePeriodSeconds ?? DEFAULT_GRACE_SECONDS,
    version,
    errors,
  );
  return spec.containers.map((rendered, index) => {
    const container = containers[index];
    const needsProbe = settings.defaultReadinessProbe !== false && container.portNumber && !rendered.readinessProbe;
    const needsSleep = seconds > 0 && rendered.ports?.length && !rendered.lifecycle?.preStop;
    return {
      ...rendered,
      ...(needsProbe && { readinessProbe: Probe.fromTcpSocket()._toKube(container) }),
      ...(needsSleep && {
        lifecycle: { ...rendered.lifecycle, preStop: { sleep: { seconds } } as k8s.LifecycleHandler },
      }),
    };
  });
}
