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

function rowOf({ subject, namespace, set, replicas }: Workload, result: DrillResults | undefined): WorkloadResult {
  const row = { kind: subject.object.kind, namespace, name: set.name, replicas };
  if (result === undefined) return row;
  const { start, whole, stuckRollout } = result;
  const isRolled = set.update !== undefined && (whole || stuckRollout?.atStart === true);
  return {
    ...row,
    running: start.nodes.length,
    placement: Object.fromEntries(podsByNode(start.nodes)),
    ...(isRolled && { rollout: stuckRollout ? 'stuck' : 'completes' }),
  };
}

function drillFields(result: DrillResults, zones: readonly string[]): Partial<WorkloadResult> {
  const { start, blockedDrain, afterLoss, survivors, afterScaleIn } = result;
  const byZone = (pods: (zone: string) => number | undefined): Record<string, number> =>
    Object.fromEntries(zones.map((zone) => [zone, Math.min(pods(zone) ?? Infinity, start.nodes.length)]));
  const zonesAfterScaleIn = afterScaleIn?.nodes.flatMap(({ zone }) => zone ?? []).sort();
  return {
    drain: blockedDrain ? 'blocked' : 'completes',
    recovered: byZone((zone) => afterLoss.get(zone)?.nodes.length),
    survivors: byZone((zone) => survivors.get(zone)),
    ...(zonesAfterScaleIn && { afterScaleIn: Object.fromEntries(countBy(zonesAfterScaleIn, (zone) => zone)) }),
  };
}

/** A workload's row in the report. */
export function workloadResult(
  workload: Workload,
  result: DrillResults | undefined,
  zones: readonly string[],
): WorkloadResult {
  return { ...rowOf(workload, result), ...(result?.whole && drillFields(result, zones)) };
}

/** No drill but the rollout moves a DaemonSet's pods. */
export function daemonSetResult(daemonSet: Workload, result: DrillResults | undefined): WorkloadResult {
  return rowOf(daemonSet, result);
}
