import { HOSTNAME_LABEL } from '../../kubernetes/well-known';
import { Severity } from '../finding';
import { drillProblems, type Rule } from '../rule';
import { eligibleAmong, spreadRemedy } from '../spreading';

export const singleNode: Rule = {
  id: 'single-node',
  severity: Severity.ERROR,
  summary: 'Two or more replicas all run on one node.',
  check: (context) =>
    drillProblems(context, (workload, { start: { nodes } }) => {
      if (nodes.length < 2 || nodes.some((node) => node !== nodes[0])) return undefined;
      const crowded = `All ${nodes.length} pods land on node ${nodes[0].name}`;
      return eligibleAmong(context.nodes, workload).length === 1
        ? {
            message: `${crowded}, the only one that they may use.`,
            remedy: 'Add a node, or widen its selectors and tolerations to reach another.',
          }
        : { message: `${crowded}, so that node takes them all down.`, remedy: spreadRemedy(workload, HOSTNAME_LABEL) };
    }),
};
