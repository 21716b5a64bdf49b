import { quorumLost } from './quorum-lost';
import { singleNode } from './single-node';
import { Severity } from '../finding';
import { drillProblems, type Rule } from '../rule';
import { eligibleAmong, sampleWithin, spreadRemedy } from '../spreading';

export const singleZone: Rule = {
  id: 'single-zone',
  severity: Severity.WARNING,
  summary: 'Two or more replicas all run in one zone.',
  yieldsTo: [singleNode, quorumLost],
  check: (context) =>
    drillProblems(context, (workload, { start: { nodes } }) => {
      const { zone } = nodes[0];
      if (nodes.length < 2 || zone === undefined || nodes.some((node) => node.zone !== zone)) return undefined;
      const crowded = `All ${nodes.length} pods land in zone ${zone}`;
      if (workload.sharedClaims.length > 0) {
        return {
          message: `${crowded}, with the volume of claim ${workload.sharedClaims[0]}.`,
          remedy: 'Give each pod its own claim in a StatefulSet, or use ReadWriteMany storage.',
        };
      }
      const eligible = eligibleAmong(context.nodes, workload);
      if (eligible.every((node) => node.zone === zone)) {
        return {
          message: `${crowded}, the only one with nodes that they may use.`,
          remedy: 'Give it nodes that it may use in another zone.',
        };
      }
      const sample = sampleWithin(zone, context.nodes, eligible);
      const why =
        sample === undefined
          ? ''
          : ` The scheduler scores only ${sample} nodes for each pod, and those can all be in that zone.`;
      return {
        message: `${crowded}, so that zone takes them all down.${why}`,
        remedy: spreadRemedy(workload, context.topologyKey),
      };
    }),
};
