import { parseQuantity } from './quantity';
import type { Container, PodSpec, Quantity, ResourceRequirements } from './types';
import type { MinorVersion } from './version';
import { cached } from '../support/collections';

/** What a pod takes of a node. CPU is in millicores, all else in whole units. */
export interface PodRequests {
  readonly cpu: number;
  readonly memory: number;

  /** Extended resources, huge pages and ephemeral storage. */
  readonly others: readonly (readonly [name: string, amount: number])[];

  /** As the least-allocated score counts them: a container that requests none is taken to need a little. */
  readonly scoredCpu: number;
  readonly scoredMemory: number;
}

const ASSUMED_CPU = 100;
const ASSUMED_MEMORY = 200 * 2 ** 20;

// A hundred thousand pods spell their requests in a few dozen ways.
const millicores = new Map<Quantity, number>();
const units = new Map<Quantity, number>();

export function amountOf(resource: string, quantity: Quantity | undefined): number {
  if (quantity === undefined) return 0;
  const isCpu = resource === 'cpu';
  return cached(isCpu ? millicores : units, quantity, () => parseQuantity(quantity, isCpu ? 3 : 0) ?? 0);
}

export function isSidecar(container: Container): boolean {
  return container.restartPolicy === 'Always';
}

export function podRequestsOf(spec: PodSpec): PodRequests {
  return {
    cpu: podAmountOf(spec, 'cpu'),
    memory: podAmountOf(spec, 'memory'),
    others: otherResources(spec)
      .map((name) => [name, podAmountOf(spec, name)] as const)
      .filter(([, amount]) => amount > 0),
    scoredCpu: podAmountOf(spec, 'cpu', ASSUMED_CPU),
    scoredMemory: podAmountOf(spec, 'memory', ASSUMED_MEMORY),
  };
}

/** The first release whose least-allocated score adds the sidecars of a running pod to its containers. */
const SIDECARS_SCORED_SINCE: MinorVersion = 32;

/** What the scheduler books for a pod that runs. Older releases score the larger of its containers and its init containers. */
export function bookedRequestsOf(spec: PodSpec, version: MinorVersion = Infinity): PodRequests {
  const requests = podRequestsOf(spec);
  if (version >= SIDECARS_SCORED_SINCE || !spec.initContainers?.some(isSidecar)) return requests;
  const larger = (name: string, assumed: number): number =>
    Math.max(
      podAmountOf({ ...spec, initContainers: [] }, name, assumed),
      podAmountOf({ ...spec, containers: [] }, name) || assumed,
    );
  return { ...requests, scoredCpu: larger('cpu', ASSUMED_CPU), scoredMemory: larger('memory', ASSUMED_MEMORY) };
}

/** A spec that requests what `spec` has as limits. */
export function limitsAsRequests(spec: PodSpec): PodSpec {
  const swap = (container: Container): Container => ({
    ...container,
    resources: { requests: container.resources?.limits },
  });
  return {
    ...spec,
    containers: spec.containers?.map(swap),
    initContainers: spec.initContainers?.map(swap),
    resources: spec.resources && { requests: spec.resources.limits },
  };
}

function otherResources(spec: PodSpec): string[] {
  const names: string[] = [];
  const add = (list: object | undefined): void => {
    for (const name in list) {
      if (name !== 'cpu' && name !== 'memory' && !names.includes(name)) names.push(name);
    }
  };
  for (const { resources } of containersOf(spec)) {
    add(resources?.requests);
    add(resources?.limits);
  }
  add(spec.overhead);
  return names;
}

/** The API server takes a limit for a request that is left out. */
export function requestOf(resources: ResourceRequirements | undefined, name: string): Quantity | undefined {
  return resources?.requests?.[name] ?? resources?.limits?.[name];
}

/** What a pod requests of one resource. */
export function podAmountOf(spec: PodSpec, name: string, assumed = 0): number {
  const overhead = amountOf(name, spec.overhead?.[name]);
  const ofPod = podLevelRequest(spec, name);
  if (ofPod !== undefined) return amountOf(name, ofPod) + overhead;

  const need = ({ resources }: Container): number => {
    const request = requestOf(resources, name);
    return request === undefined ? assumed : amountOf(name, request);
  };
  let running = 0;
  let startUp = 0;
  for (const container of spec.initContainers ?? []) {
    startUp = Math.max(startUp, running + need(container));
    if (isSidecar(container)) running += need(container);
  }
  for (const container of spec.containers ?? []) running += need(container);
  return Math.max(running, startUp) + overhead;
}

/** A pod's own limit stands in for its request only when no container asks for the resource. */
function podLevelRequest(spec: PodSpec, name: string): Quantity | undefined {
  const { resources } = spec;
  if (resources === undefined) return undefined;
  const containersAsk = containersOf(spec).some((container) => requestOf(container.resources, name) !== undefined);
  return containersAsk ? resources.requests?.[name] : requestOf(resources, name);
}

export function containersOf({ containers = [], initContainers = [] }: PodSpec): Container[] {
  return containers.concat(initContainers);
}
