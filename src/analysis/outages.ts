// The one rule that reads two runs: what served through a loss in the earlier, and does not in the present.
import { findingsOf, type RuleSettings } from './findings';
import { idOfRow } from './identity';
import { membersOf, rowIdOf } from '../inventory/workload';
import { outageAdded } from '../rules/checks/outage-added';
import type { Finding, WorkloadResult } from '../rules/finding';
import type { Problem, RuleContext } from '../rules/rule';

interface Rows {
  readonly workloads?: readonly WorkloadResult[];
  readonly groups?: readonly WorkloadResult[];
}

/** By a workload's id. A group's row speaks for its members. */
function rowsById({ workloads = [], groups = [] }: Rows): Map<string, WorkloadResult> {
  return new Map([
    ...workloads.map((row) => [idOfRow(row), row] as const),
    ...groups.flatMap((row) => row.members!.map((id) => [id, row] as const)),
  ]);
}

/** One finding for each workload or group and each loss. `earlier` is called only if something goes down for certain. */
export function outagesAdded(
  context: RuleContext,
  earlier: () => Rows,
  settings: RuleSettings = {},
): Map<Finding, Problem> {
  let rows: Map<string, WorkloadResult> | undefined;
  const servedBefore: RuleContext['servedBefore'] = (unit, { name }) =>
    membersOf(unit).some((member) => {
      rows ??= rowsById(earlier());
      const losses = rows.get(rowIdOf(member))?.losses;
      return losses?.some(({ loss, outageSeconds }) => loss === name && outageSeconds === 0);
    });
  return findingsOf({ ...context, servedBefore }, [outageAdded], settings);
}
