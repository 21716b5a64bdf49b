import { ZONE_LOSS } from '../../inventory/losses';
import { hasRow } from '../../inventory/workload';
import { zonesAmong } from '../../kubernetes/zones';
import { listed } from '../../support/words';
import { Severity } from '../finding';
import { lostInWords } from '../lost';
import { oddsOf, eachWorkload, type Rule } from '../rule';

export const preemptsOthers: Rule = {
  id: 'preempts-others',
  severity: Severity.WARNING,
  summary: "Its pods run only by pushing out another workload's.",
  needsDrills: true,
  check: eachWorkload(hasRow, (workload, context) => {
    const result = context.results.get(workload);
    // A negative priority marks pods that hold room for others, and are meant to give way.
    const victims = result?.preempted?.victims.filter(({ spec }) => (spec.priority ?? 0) >= 0) ?? [];
    if (result === undefined || victims.length === 0) return undefined;
    const { zone } = result.preempted!;
    const lost = zone && lostInWords(workload, { loss: ZONE_LOSS, domain: zone }, context);
    const when = lost === undefined ? 'Its pods find room' : `After the loss of ${lost}, its pods come back`;
    return {
      message: `${when} only by preempting those of ${listed(victims.map(({ subject }) => subject.id))}.`,
      remedy: 'Add nodes, so that both fit, or accept that the lower priority gives way.',
      odds: oddsOf(result, ({ preempts }) => preempts),
      offer: () => ({
        edits: [],
        nodesFor: workload,
        // Of two zones, each may need room for the pods of the other.
        lost: zone === undefined || zonesAmong(context.nodes).length < 3 ? undefined : (node) => node.zone === zone,
        otherwise: 'Use larger nodes, or accept that the lower priority gives way.',
        competes: true,
      }),
    };
  }),
};
