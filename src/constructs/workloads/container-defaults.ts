import { isDeepStrictEqual } from 'node:util';
import type { WorkloadSettings } from './workload-props';
import { DEFAULT_GRACE_SECONDS, DEFAULT_PERIOD_SECONDS } from '../../kubernetes/pod-waits';
import { MinorVersion, SINCE } from '../../kubernetes/version';
import { checkSince } from '../../policy/version-gate';
import { Container, k8s, Probe, Protocol } from '../cdk8s/plus';
import { renderedProbe } from '../cdk8s/rendering';

const DEFAULT_SLEEP_SECONDS = 5;
const MIN_GRACE_FOR_DEFAULT_SLEEP = 10;
const DEFAULT_FAILURE_THRESHOLD = 3;
const DEFAULT_STARTUP_SECONDS = 300;

export function sleepSeconds(
  given: number | undefined,
  grace: number,
  version: MinorVersion,
  errors: string[],
): number {
  if (given === undefined) {
    return version >= SINCE.preStopSleep && grace >= MIN_GRACE_FOR_DEFAULT_SLEEP ? DEFAULT_SLEEP_SECONDS : 0;
  }
  if (given > 0) checkSince(errors, 'preStopSleep', given, SINCE.preStopSleep, version);
  if (given > grace) {
    errors.push(
      `preStopSleep is ${given} seconds: the grace period is ${grace}; shorten the sleep, or raise terminationGracePeriod.`,
    );
  }
  return given;
}

/** Of several `ports` any might be the one that serves, so the first is probed only on request. */
function portToProbe({ portNumber, ports }: Container, defaultReadinessProbe: boolean | undefined): number | undefined {
  if (defaultReadinessProbe === false) return undefined;
  if (portNumber || defaultReadinessProbe === undefined) return portNumber;
  return ports.find(({ protocol }) => (protocol ?? Protocol.TCP) === Protocol.TCP)?.number;
}

/** A container whose startup probe allows `seconds`, unless it has a threshold of its own. */
export function withStartupTime(container: k8s.Container, seconds: number): k8s.Container {
  const { startupProbe, livenessProbe } = container;
  const probe = startupProbe ?? livenessProbe;
  if (probe === undefined || (startupProbe && startupProbe.failureThreshold !== DEFAULT_FAILURE_THRESHOLD)) {
    return container;
  }
  const { initialDelaySeconds = 0, periodSeconds = DEFAULT_PERIOD_SECONDS } = probe;
  const failureThreshold = Math.max(1, Math.ceil((seconds - initialDelaySeconds) / periodSeconds));
  return { ...container, startupProbe: { ...probe, failureThreshold } };
}

/** Whether a startup probe is the one that cdk8s-plus makes for a `portNumber`, which kills the container after 30 seconds. */
function isGenerated(probe: k8s.Probe | undefined, container: Container): boolean {
  const port = container.portNumber;
  return Boolean(port) && isDeepStrictEqual(probe, renderedProbe(Probe.fromTcpSocket({ port }), container));
}

/** The pod's containers, with time to start, and a readiness probe and a `preStop` sleep where they serve a port and have none. */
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
    const port = portToProbe(container, settings.defaultReadinessProbe);
    const needsProbe = Boolean(port) && !rendered.readinessProbe;
    const needsSleep = seconds > 0 && rendered.ports?.length && !rendered.lifecycle?.preStop;
    const needsTime = settings.startsWithin === undefined && isGenerated(rendered.startupProbe, container);
    return {
      ...(needsTime ? withStartupTime(rendered, DEFAULT_STARTUP_SECONDS) : rendered),
      ...(needsProbe && { readinessProbe: renderedProbe(Probe.fromTcpSocket({ port }), container) }),
      ...(needsSleep && {
        lifecycle: { ...rendered.lifecycle, preStop: { sleep: { seconds } } as k8s.LifecycleHandler },
      }),
    };
  });
}
