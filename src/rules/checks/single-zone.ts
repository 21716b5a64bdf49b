import { reaches } from '../../inventory/disks/free-volumes';
import type { Workload } from '../../inventory/workload';
import { heldByDisk, verbFor } from '../crowding';
import { offerToSpread } from '../edits';
import { forEachMember } from '../edits/groups';
import { tolerateSelectedNodes } from '../edits/tolerations';
import { Severity } from '../finding';
import { type Advice, eachDrilled, oddsOf, type Rule, type RuleContext } from '../rule';
import { quorumLost } from './quorum-lost';
import { singleNode } from './single-node';
import { eligibleAmong, sampleWithin, spreadRemedy } from '../spreading';

/** More nodes in the zone or another spread would not end this, so it is told beside a finding that asks for those. */
function heldByStorageClass(
  workload: Workload,
  zone: string,
  crowded: string,
  context: RuleContext,
): Advice | undefined {
  const elsewhere = eligibleAmong(context.nodes, workload).filter((node) => node.zone !== zone);
  const toBeMade = workload.memberClaims(0).filter(({ bound, candidates }) => !bound && candidates.all.length === 0);
  const claim = toBeMade.find(
    ({ provisioning }) => provisioning && !elsewhere.some((node) => reaches(provisioning.allowed, node)),
  );
  if (claim === undefined || elsewhere.length === 0) return undefined;
  return {
    message: `${crowded}, the only one in which the StorageClass of claim ${claim.name} makes volumes.`,
    remedy: 'Name a StorageClass whose allowedTopologies have more zones.',
    hasOwnCause: true,
  };
}

function adviceOn(workload: Workload, zone: string, crowded: string, context: RuleContext): Advice {
  const eligible = eligibleAmong(context.nodes, workload);
  if (eligible.every((node) => node.zone === zone)) {
    const remedy = 'Give it nodes that it may use in another zone.';
    return {
      message: `${crowded}, the only one with nodes that they may use.`,
      remedy,
      offer: () => ({
        edits: forEachMember(workload, (member) => tolerateSelectedNodes(member, context)),
        otherwise: remedy,
      }),
    };
  }
  const sample = sampleWithin(zone, context.nodes, eligible);
  const why =
    sample === undefined
      ? ''
      : ` The scheduler scores only ${sample} nodes for each pod, and those can all be in that zone.`;
  return {
    message: `${crowded}, so the loss of that zone takes them all down.${why}`,
    remedy: spreadRemedy(workload, context.topologyKey),
    offer: () => offerToSpread(workload, context, [context.topologyKey]),
  };
}

export const singleZone: Rule = {
  id: 'single-zone',
  severity: Severity.WARNING,
  impact: 'loss',
  summary: 'Two or more replicas all run in one zone.',
  needsDrills: true,
  yieldsTo: [singleNode, quorumLost],
  check: eachDrilled((workload, result, context) => {
    const { nodes } = result.start;
    const zone = nodes[0]?.zone;
    if (nodes.length < 2 || zone === undefined || nodes.some((node) => node.zone !== zone)) return undefined;
    const crowded = `All ${nodes.length} pods ${verbFor(workload)} in zone ${zone}`;
    const advice =
      heldByDisk(workload, crowded) ??
      heldByStorageClass(workload, zone, crowded, context) ??
      adviceOn(workload, zone, crowded, context);
    return { ...advice, odds: oddsOf(result, ({ start }) => start.pods > 1 && start.zones === 1) };
  }),
};
