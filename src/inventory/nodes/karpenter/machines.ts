// The sizes of a NodePool's nodes. There is no catalogue: they come from its nodes, from requirements, or from the pod.
import type { NodePoolFacts } from './node-pool';
import { type Requirements, requirementsFor } from './requirements';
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

/** A larger machine is offered beside a smaller one when it has this many times the CPU. */
const SIZE_STEP = 4;

/** Karpenter expects the hypervisor and the system to take this much of a machine's memory. */
const MEMORY_OVERHEAD = 0.075;
const RESERVED_MEMORY = 355 * MI;

const GPU_RESOURCES = ['nvidia.com/gpu', 'amd.com/gpu'];
const GPU_CATEGORIES = ['g', 'gr', 'p'];

/** As in `m7g.2xlarge`: category m, generation 7, family m7g. */
const AWS_TYPE = /^(?<family>(?<category>[a-z]+)(?<generation>\d+)[\w-]*)\.(?<size>[\w-]+)$/;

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

/** A few of the machines that hold a pod, from the smallest up. If none does, the largest, to show what it lacks. */
export function fewSizes(machines: readonly Machine[], need: Amounts): Machine[] {
  const ascending = [...machines].sort(
    (a, b) => a.capacity.cpu - b.capacity.cpu || a.capacity.memory - b.capacity.memory,
  );
  const fitting = ascending.filter((machine) => holds(machine, need));
  if (fitting.length === 0) return ascending.slice(-1);
  const chosen = [fitting[0]];
  for (const machine of fitting) {
    const previous = chosen.at(-1)!.capacity.cpu;
    const isLargest = machine === fitting.at(-1) && chosen.length === 1;
    if (machine.capacity.cpu >= SIZE_STEP * previous || (isLargest && machine.capacity.cpu > previous)) {
      chosen.push(machine);
    }
  }
  return chosen;
}

/** The machines that requirements allow, apart from the instance types of which the NodePool has a node. */
export function unseenMachines(
  facts: NodePoolFacts,
  requirements: Requirements,
  need: Amounts,
  seen: readonly Machine[],
): Machine[] {
  const key = (property: string): string => machineKey(facts.nodeClassKind, property);
  const types = requirements.values(INSTANCE_TYPE_LABEL);
  const named: Labels[] = types
    ?.filter((type) => !seen.some(({ labels }) => labels[INSTANCE_TYPE_LABEL] === type))
    .map((type) => labelsOfType(type, key)) ??
    requirements.values(key('size'))?.map((size) => ({ [key('size')]: size })) ?? [{}];

  return named.flatMap((labels) => {
    const narrowed = withGpus(requirements.and(requirementsFor(labels)), need, key);
    if (narrowed.conflict() !== undefined) return [];
    const coresByName = coresOfSize(labels[key('size')]);
    const coresNeeded = 2 ** Math.ceil(Math.log2(need.cpu / 1000 + 1));
    const listedCores = coresByName ?? narrowed.values(key('cpu'));
    const candidates = listedCores ?? [...USUAL_CORES, coresNeeded, ...evenBounds(narrowed, key('cpu'))].map(String);
    return [...new Set(candidates)]
      .filter((cores) => Number(cores) > 0 && narrowed.allows(key('cpu'), cores))
      .flatMap((cores) =>
        mebibytesFor(Number(cores), need, narrowed, key('memory')).map((mebibytes) => {
          const all = narrowed.and(requirementsFor({ [key('cpu')]: cores, [key('memory')]: mebibytes }));
          const machineLabels = Object.entries(all.labels()).filter(([name]) => name.startsWith(key('')));
          return {
            labels: { ...Object.fromEntries(machineLabels), ...labels },
            ...resourcesOf(Number(cores), Number(mebibytes) * MI, need, facts.maxPods),
            assumed: listedCores === undefined || narrowed.values(key('memory')) === undefined,
          };
        }),
      );
  });
}

/** What the name of an instance type says. */
function labelsOfType(type: string, key: (property: string) => string): Labels {
  const parts = Object.entries(AWS_TYPE.exec(type)?.groups ?? {});
  return { [INSTANCE_TYPE_LABEL]: type, ...Object.fromEntries(parts.map(([name, value]) => [key(name), value])) };
}

/** On AWS, `large` has two cores, `xlarge` four and `2xlarge` twice that. The smaller sizes have at most two. */
function coresOfSize(size = ''): string[] | undefined {
  if (['nano', 'micro', 'small', 'medium', 'large'].includes(size)) return ['2'];
  const times = /^(\d*)xlarge$/.exec(size)?.[1];
  return times === undefined ? undefined : [String(4 * Number(times || 1))];
}

/** Machines have one core or an even number, so `Lt 33` means at most 32, and `Lt 8` at most 6. */
function evenBounds(requirements: Requirements, key: string): number[] {
  return requirements.boundValues(key).flatMap((text) => {
    const cores = Number(text);
    return cores % 2 === 0 || cores === 1 ? [cores] : [cores - 1, cores + 1];
  });
}

/** A pod that asks for GPUs needs a machine of a kind that has them. */
function withGpus(requirements: Requirements, need: Amounts, key: (property: string) => string): Requirements {
  const gpus = Math.max(...GPU_RESOURCES.map((resource) => need[resource] ?? 0));
  if (gpus === 0) return requirements;
  const enough = { key: key('gpu-count'), operator: 'Gte', values: [String(gpus)] };
  const category = { key: key('category'), operator: 'In', values: GPU_CATEGORIES };
  return requirements.and([enough, category]);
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
  const devices = Object.fromEntries(
    Object.entries(need).filter(([resource]) => resource.includes('/') || resource.startsWith('hugepages-')),
  );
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
