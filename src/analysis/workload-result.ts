import type { AnalyzedWorkload, ZoneLoss } from './result';
import type { NodeInfo } from '../inventory/node-info';
import type { Workload } from '../inventory/workload';
import type { WorkloadResult } from '../rules/finding';
import type { DrillResults } from '../simulation/results';
import { countBy } from '../support/collections';

function podsByNode(nodes: readonly NodeInfo[]): Map<string, number> {
  return countBy(
    [...nodes].sort((a, b) => a.position - b.position),
    ({ name }) => name,
  );
}

/** A workload's row in the report. */
export function analyzedWorkload(workload: Workload, result: DrillResults | undefined): AnalyzedWorkload {
  const { subject, namespace, set, replicas } = workload;
  const losses = result?.whole ? [...result.afterLoss] : [];
  const row: WorkloadResult = {
    kind: subject.object.kind,
    namespace,
    name: set.name,
    replicas,
    ...(result && {
      running: result.start.nodes.length,
      placement: Object.fromEntries(podsByNode(result.start.nodes)),
    }),
    ...(result?.whole && {
      ...(set.update && { rollout: result.stuckRollout ? 'stuck' : 'completes' }),
      drain: result.blockedDrain ? 'blocked' : 'completes',
      recovered: Object.fromEntries(losses.map(([zone, { nodes }]) => [zone, nodes.length])),
    }),
  };
  const lossOf = (zone: string): ZoneLoss | undefined => {
    const recovery = result?.whole ? result.afterLoss.get(zone) : undefined;
    return recovery && { before: podsByNode(recovery.before), after: podsByNode(recovery.nodes) };
  };
  return { result: row, lossOf };
}
