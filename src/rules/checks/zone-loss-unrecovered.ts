import { quorumLost } from './quorum-lost';
import { singleNode } from './single-node';
import { singleReplica } from './single-replica';
import { singleZone } from './single-zone';
import { toleratesNodeFailure } from './tolerates-node-failure';
import { lossesLeaving } from '../zone-losses';
import { listed } from '../../support/words';
import { Severity } from '../finding';
import { drillProblems, type Rule } from '../rule';
import { spreadRemedy } from '../spreading';

export const zoneLossUnrecovered: Rule = {
  id: 'zone-loss-unrecovered',
  severity: Severity.WARNING,
  summary: "Pods do not come back after a zone's loss.",
  yieldsTo: [singleNode, quorumLost, singleReplica, singleZone, toleratesNodeFailure],
  check: (context) =>
    drillProblems(context, (workload, result) => {
      const { replicas, set } = workload;
      // No StatefulSet's pod is replaced while its node is unreachable, so there only the survivors count.
      const stateful = set.controller === 'StatefulSet';
      const [worst, ...others] = lossesLeaving(result, stateful ? 0 : replicas - 1);
      if (worst === undefined) return undefined;
      const [zone, { nodes, diagnosis }] = worst;
      const left = `After the loss of zone ${zone}, ${nodes.length} of ${replicas} pods ${nodes.length === 1 ? 'runs' : 'run'}`;
      const alike = others.length > 0 ? ` It also stays short without ${listed(others.map(([name]) => name))}.` : '';
      if (diagnosis !== undefined) return { message: `${left}: ${diagnosis.cause}.${alike}`, remedy: diagnosis.remedy };
      return stateful
        ? {
            message: `${left}: members on an unreachable node are not replaced.${alike}`,
            remedy: spreadRemedy(workload, context.topologyKey),
          }
        : {
            message: `${left}: their replacements are bound to the unreachable nodes.${alike}`,
            remedy: 'Remove nodeName, or the toleration that allows it.',
          };
    }),
};
