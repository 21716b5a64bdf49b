// What may help against the causes that several rules share.
import { loosenAntiAffinity, loosenPodAffinity } from './affinity';
import { type Edit, partsOf } from './edit';
import { forEachMember } from './groups';
import { restart } from './pod-fields';
import { loosenSpread, softenSpread, tightenSpread } from './spread';
import { tolerateSelectedNodes } from './tolerations';
import type { Inventory } from '../../inventory';
import type { NodeInfo } from '../../inventory/node-info';
import { isDaemon, type Workload } from '../../inventory/workload';
import type { Diagnosis } from '../../simulation/scheduler/diagnosis';
import { diskAdvice } from '../held-by-disks';

/** What a rule offers to try against a finding. */
export interface Offer {
  readonly edits: readonly Edit[];

  /** More nodes that this workload may use could help too. */
  readonly nodesFor?: Workload;

  /** The nodes whose loss the finding is about. None like them is added. */
  readonly lost?: (node: NodeInfo) => boolean;

  /** A node label, besides those of the zone and of the workload's own rules, by which added nodes are told apart. */
  readonly apartBy?: string;

  /** The advice that is left when all of this has been tried in vain. The rule's own may name what was tried. */
  readonly otherwise?: string;

  /** The outcome depends on the room that other workloads leave, so a change to one of those could alter it. */
  readonly competes?: boolean;
}

type Cause = Diagnosis['filter'];

/** Neither the pod's own rules nor the number of nodes plays a part in these. */
const BEYOND_THE_SCHEDULER: readonly Cause[] = ['admission', 'quota', 'volume-attach', 'volume-single-pod'];
const UP_TO_OTHER_PODS: readonly Cause[] = ['resources', 'host-ports', 'pod-affinity'];

/** For the causes whose usual remedy names something that the search tries. The others keep theirs. */
const UNTRIED: Partial<Record<NonNullable<Cause>, string>> = {
  'host-ports': 'Reach the pods through a Service instead of a host port.',
  'pod-affinity': 'See that the pods that it needs run, and that the input has them.',
  'pod-anti-affinity': 'Add nodes in more of the domains that the anti-affinity keeps apart.',
  resources: "Lower the pods' requests, or use larger nodes.",
  taints: 'Give it nodes without that taint.',
  'topology-label': 'Give the nodes the label that the constraint names.',
  'topology-spread': 'Add nodes in more domains of the constraint.',
  'volume-zone': 'A disk holds the pod in its zone. Use storage that is not tied to a zone.',
  cordon: 'Give it more kinds of node that it may use.',
};

/** What is left to advise, once the search has tried its edits and more nodes in vain. */
function untriedRemedy({ filter, remedy }: Diagnosis, { pools }: Inventory): string {
  // The search changes no pool.
  const isAboutPool = pools.groups.some(({ pool }) => remedy.includes(pool.title));
  return (filter === undefined || isAboutPool ? undefined : UNTRIED[filter]) ?? remedy;
}

/** For pods that find no node. */
export function offerToPlace(workload: Workload, inventory: Inventory, diagnosis: Diagnosis | undefined): Offer {
  const otherwise = diagnosis && untriedRemedy(diagnosis, inventory);
  if (BEYOND_THE_SCHEDULER.includes(diagnosis?.filter)) return { edits: [], competes: true, otherwise };

  // A pool's reason for starting no node may lie in any filter.
  const filters = inventory.hasPools ? undefined : diagnosis?.filters;
  const refusedBy = (...causes: Cause[]): boolean => filters?.some((each) => causes.includes(each)) ?? true;
  const offered = (causes: Cause[], editsOf: (member: Workload, inventory: Inventory) => Edit[]): Edit[] =>
    refusedBy(...causes) ? forEachMember(workload, (member) => editsOf(member, inventory)) : [];
  const looserAffinity = offered(['pod-anti-affinity'], loosenAntiAffinity);
  const keepsOnlyFromItself =
    looserAffinity.length > 0 && partsOf(looserAffinity).every(({ object }) => object === workload.subject.id);
  return {
    edits: [
      ...offered(['taints'], tolerateSelectedNodes),
      ...offered(['topology-spread'], loosenSpread),
      ...offered(['topology-label', 'topology-spread'], softenSpread),
      ...looserAffinity,
      ...offered(['pod-affinity'], loosenPodAffinity),
    ],
    nodesFor: isDaemon(workload) ? undefined : workload,
    otherwise,
    competes: refusedBy(...UP_TO_OTHER_PODS) || (refusedBy('pod-anti-affinity') && !keepsOnlyFromItself),
  };
}

/** For pods that crowd one domain of some of the keys. */
export function offerToSpread(workload: Workload, inventory: Inventory, keys: readonly string[]): Offer {
  return {
    edits: [...forEachMember(workload, restart), ...tightenSpread(workload, inventory, keys)],
    nodesFor: workload,
    otherwise: keys.map((key) => diskAdvice(workload, key)?.remedy).find((remedy) => remedy !== undefined),
  };
}

export function withEdits(offer: Offer, edits: readonly Edit[]): Offer {
  return { ...offer, edits: [...edits, ...offer.edits] };
}
