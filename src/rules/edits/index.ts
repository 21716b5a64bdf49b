// What may help against the causes that several rules share.
import { loosenAntiAffinity, loosenPodAffinity } from './affinity';
import { type Edit, partsOf } from './edit';
import { forEachMember } from './groups';
import { restart } from './pod-fields';
import { loosenSpread, softenSpread, tightenSpread } from './spread';
import { tolerateSelectedNodes } from './tolerations';
import { untriedRemedy } from './untried';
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

/** For a finding about the loss of some zones. A node in one of several can stand in for another, so only a sole one is left out. */
export function afterLossOf(zones: readonly string[], offer: Offer): Offer {
  return zones.length === 1 ? { ...offer, lost: ({ zone }) => zone === zones[0] } : offer;
}

export function withEdits(offer: Offer, edits: readonly Edit[]): Offer {
  return { ...offer, edits: [...edits, ...offer.edits] };
}
