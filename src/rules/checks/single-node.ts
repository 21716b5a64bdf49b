import { isActive } from '../../inventory/live/live-pod';
import type { Workload } from '../../inventory/workload';
import { HOSTNAME_LABEL } from '../../kubernetes/well-known';
import { heldByDisk, verbFor } from '../crowding';
import { type Offer, offerToSpread } from '../edits';
import { Severity } from '../finding';
import { type Advice, eachDrilled, oddsOf, problemsOf, type Rule, type RuleContext } from '../rule';
import { eligibleAmong, spreadRemedy } from '../spreading';

function exposed(workload: Workload, crowded: string): Advice {
  const remedy = spreadRemedy(workload, HOSTNAME_LABEL);
  return { message: `${crowded}, so the loss of that node takes them all down.`, remedy };
}

function adviceOn(workload: Workload, crowded: string, context: RuleContext): Advice {
  const offer = (): Offer => offerToSpread(workload, context, [context.topologyKey, HOSTNAME_LABEL]);
  if (eligibleAmong(context.nodes, workload).length !== 1) return { ...exposed(workload, crowded), offer };
  return {
    message: `${crowded}, the only one that they may use.`,
    remedy: 'Add a node, or widen its selectors and tolerations to reach another.',
    offer,
  };
}

/** Where no drill ran, the dump's pods still name their nodes. */
function inDump(workload: Workload): Advice | undefined {
  const nodes = workload.live.flatMap((pod) => (isActive(pod) ? (pod.nodeName ?? []) : []));
  const hasAllPods = nodes.length >= Math.max(2, workload.replicas);
  if (workload.applied || !hasAllPods || nodes.some((node) => node !== nodes[0])) return undefined;
  const crowded = `All ${nodes.length} pods run on node ${nodes[0]}`;
  return heldByDisk(workload, crowded) ?? exposed(workload, crowded);
}

export const singleNode: Rule = {
  id: 'single-node',
  severity: Severity.ERROR,
  impact: 'loss',
  summary: 'Two or more replicas all run on one node.',
  needsDrills: true,
  check(context) {
    if (context.results.size === 0) return problemsOf(context.units, inDump);
    return eachDrilled((workload, result) => {
      const { nodes } = result.start;
      if (nodes.length < 2 || nodes.some((node) => node !== nodes[0])) return undefined;
      // A virtual node is no machine.
      if (nodes[0].provider?.supplies === 'virtual-node') return undefined;
      const crowded = `All ${nodes.length} pods ${verbFor(workload)} on node ${nodes[0].name}`;
      const advice = heldByDisk(workload, crowded) ?? adviceOn(workload, crowded, context);
      return { ...advice, odds: oddsOf(result, ({ start }) => start.pods > 1 && start.nodes === 1) };
    })(context);
  },
};
