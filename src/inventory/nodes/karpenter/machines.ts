// The sizes of a NodePool's nodes. There is no catalogue: they come from its nodes, from requirements, or from the pod.
import type { NodePoolFacts } from './node-pool';
import { oneOf, type Requirements, requirementsFor } from './requirements';
import { describesMachine, machineKey } from './well-known';
import { INSTANCE_TYPE_LABEL } from '../../../kubernetes/machine-labels';
import { amountOf } from '../../../kubernetes/pod-requests';
import type { Labels, Node, ResourceList } from '../../../kubernetes/types';
import { AMPLE_STORAGE, capacityOf, DEFAULT_MAX_PODS } from '../node-group';
import type { Amounts } from '../pool';

const MI = 2 ** 20;
const GI = 2 ** 30;
const USUAL_CORES = [2, 4, 8, 16, 32, 64];
const USUAL_GI_PER_CORE = [2, 4, 8];

/** Karpenter expects the hypervisor and the system to take this much of a machine's memory. */
const MEMORY_OVERHEAD = 0.075;
const RESERVED_MEMORY = 355 * MI;

/** On AWS, the categories of instance types that have a device, and the property that counts it. */
const DEVICES = new Map([
  ['nvidia.com/gpu', { categories: ['g', 'gr', 'p'], count: 'gpu-count' }],
  ['amd.com/gpu', { categories: ['g'], count: 'gpu-count' }],
  ['aws.amazon.com/neuron', { categories: ['inf', 'trn'], count: 'accelerator-count' }],
]);

/** As in `m7g.2xlarge`: category m, generation 7, family m7g. */
const AWS_TYPE = /^(?<family>(?<category>[a-z]+)(?<generation>\d+)[\w-]*)\.(?<size>[\w-]+)$/;

/** The provider's label for a property of a machine, such as `cpu`. */
type KeyOf = (property: string) => string;

export interface Machine {
  readonly labels: Labels;
  readonly allocatable: ResourceList;
  readonly capacity: Amounts;

  /** Its size follows from the pod, and from nothing that is known of the NodePool. */
  readonly assumed: boolean;
}

export function holds({ allocatable }: Pick<Machine, 'allocatable'>, need: Amounts): boolean {
  return Object.entries(need).every(([resource, amount]) => amountOf(resource, allocatable[resource]) >= amount);
}

/** The machine of a node that the NodePool has made. */
export function machineOf({ metadata, status }: Node): Machine {
  const allocatable = status?.allocatable ?? status?.capacity ?? {};
  return {
    labels: Object.fromEntries(Object.entries(metadata?.labels ?? {}).filter(([key]) => describesMachine(key))),
    allocatable,
    capacity: capacityOf(status?.capacity ?? allocatable),
    assumed: false,
  };
}

/**
 * A few of the machines that hold a pod, from the smallest up, each with `step` times the CPU of the one before.
 * If none holds it, the largest, to show what it lacks.
 */
export function fewSizes(machines: readonly Machine[], need: Amounts, step: number): Machine[] {
  const ascending = [...machines].sort(
    (a, b) => a.capacity.cpu - b.capacity.cpu || a.capacity.memory - b.capacity.memory,
  );
  const fitting = ascending.filter((machine) => holds(machine, need));
  if (fitting.length === 0) return ascending.slice(-1);
  const chosen = [fitting[0]];
  for (const machine of fitting) {
    if (machine.capacity.cpu >= step * chosen.at(-1)!.capacity.cpu) chosen.push(machine);
  }
  return chosen;
}

/** The machines that requirements allow, apart from the instance types of which the NodePool has a node. */
export function unseenMachines(
  { nodeClassKind, maxPods }: NodePoolFacts,
  requirements: Requirements,
  need: Amounts,
  seen: readonly Machine[],
): Machine[] {
  const key: KeyOf = (property) => machineKey(nodeClassKind, property);
  const machines: Machine[] = [];
  for (const named of namedKinds(requirements, seen, key)) {
    const narrowed = withDevices(requirements.and(requirementsFor(named)), need, key);
    if (narrowed.conflict() !== undefined) continue;
    const knownCores = coresOfSize(named[key('size')]) ?? narrowed.values(key('cpu'));
    const isKnown = knownCores !== undefined && narrowed.values(key('memory')) !== undefined;
    const assumed = !isKnown || Object.keys(devicesIn(need)).length > 0;
    const allowedCores = (knownCores ?? openCores(narrowed, need, key('cpu'))).filter(
      (cores) => Number(cores) > 0 && narrowed.allows(key('cpu'), cores),
    );
    for (const cores of allowedCores) {
      for (const mebibytes of mebibytesFor(Number(cores), need, narrowed, key('memory'))) {
        const sized = narrowed.and(requirementsFor({ [key('cpu')]: cores, [key('memory')]: mebibytes }));
        const properties = Object.entries(sized.labels()).filter(([name]) => name.startsWith(key('')));
        const resources = resourcesOf(Number(cores), Number(mebibytes) * MI, need, maxPods);
        machines.push({ labels: { ...Object.fromEntries(properties), ...named }, ...resources, assumed });
      }
    }
  }
  return machines;
}

/** The labels of each instance type or size that the requirements list. Where they list none, one kind that is open. */
function namedKinds(requirements: Requirements, seen: readonly Machine[], key: KeyOf): Labels[] {
  const types = requirements.values(INSTANCE_TYPE_LABEL);
  if (types === undefined) return requirements.values(key('size'))?.map((size) => ({ [key('size')]: size })) ?? [{}];
  const seenTypes = new Set(seen.map(({ labels }) => labels[INSTANCE_TYPE_LABEL]));
  return types.filter((type) => !seenTypes.has(type)).map((type) => labelsOfType(type, key));
}

/** What the name of an instance type says. */
function labelsOfType(type: string, key: KeyOf): Labels {
  const parts = Object.entries(AWS_TYPE.exec(type)?.groups ?? {});
  return { [INSTANCE_TYPE_LABEL]: type, ...Object.fromEntries(parts.map(([name, value]) => [key(name), value])) };
}

/** On AWS, `large` has two cores, `xlarge` four and `2xlarge` twice that. The smaller sizes have at most two. */
function coresOfSize(size = ''): string[] | undefined {
  if (['nano', 'micro', 'small', 'medium', 'large'].includes(size)) return ['2'];
  const times = /^(\d*)xlarge$/.exec(size)?.[1];
  return times === undefined ? undefined : [String(4 * Number(times || 1))];
}

/** The usual numbers of cores, one that is enough for the pod, and those nearest to any bounds. */
function openCores(requirements: Requirements, need: Amounts, key: string): string[] {
  const enough = 2 ** Math.ceil(Math.log2(need.cpu / 1000 + 1));
  // Machines have one core or an even number, so `Lt 8` means at most 6.
  const nearBounds = requirements
    .boundValues(key)
    .map(Number)
    .flatMap((cores) => (cores % 2 === 0 || cores === 1 ? [cores] : [cores - 1, cores + 1]));
  return [...new Set([...USUAL_CORES, Math.max(enough, USUAL_CORES[0]), ...nearBounds])].map(String);
}

/** A pod that asks for a device needs a machine of a kind that has it. */
function withDevices(requirements: Requirements, need: Amounts, key: KeyOf): Requirements {
  const implied = [...DEVICES]
    .filter(([resource]) => need[resource] > 0)
    .flatMap(([resource, { categories, count }]) => [
      { key: key(count), operator: 'Gte', values: [String(need[resource])] },
      oneOf(key('category'), categories),
    ]);
  return requirements.and(implied);
}

export function devicesIn(need: Amounts): Amounts {
  const isDevice = (resource: string): boolean => resource.includes('/') || resource.startsWith('hugepages-');
  return Object.fromEntries(Object.entries(need).filter(([resource]) => isDevice(resource)));
}

/** The values of the memory label for a machine: those that are listed, or else one that suits the pod. */
function mebibytesFor(cores: number, need: Amounts, requirements: Requirements, key: string): string[] {
  const listed = requirements.values(key);
  if (listed !== undefined) return listed.filter((value) => Number(value) > 0);
  const perCore =
    USUAL_GI_PER_CORE.find((gi) => (gi * GI * need.cpu) / 1000 >= need.memory) ?? USUAL_GI_PER_CORE.at(-1)!;
  const least = (need.memory + RESERVED_MEMORY) / (1 - MEMORY_OVERHEAD);
  const wanted = Math.max(cores * perCore * GI, 2 ** Math.ceil(Math.log2(least))) / MI;
  if (requirements.allows(key, String(wanted))) return [String(wanted)];
  const distance = (value: string): number => Math.abs(Number(value) - wanted);
  const bounds = requirements.boundValues(key).sort((a, b) => distance(a) - distance(b));
  return bounds.slice(0, 1);
}

/** The millicores that the kubelet keeps back: 6% of the first core, 1% of the second, and less of the others. */
function reservedCpu(cores: number): number {
  const coresBetween = (from: number, to: number): number => Math.max(0, Math.min(cores, to) - from);
  return 60 + 10 * coresBetween(1, 2) + 5 * coresBetween(2, 4) + 2.5 * coresBetween(4, Infinity);
}

function resourcesOf(
  cores: number,
  memory: number,
  need: Amounts,
  pods = DEFAULT_MAX_PODS,
): Pick<Machine, 'allocatable' | 'capacity'> {
  const devices = devicesIn(need);
  return {
    allocatable: {
      ...devices,
      cpu: `${Math.floor(cores * 1000 - reservedCpu(cores))}m`,
      memory: Math.max(0, Math.floor(memory * (1 - MEMORY_OVERHEAD)) - RESERVED_MEMORY),
      pods,
      'ephemeral-storage': AMPLE_STORAGE,
    },
    capacity: { ...devices, cpu: cores * 1000, memory, pods, nodes: 1 },
  };
}
