import { runDrills } from './drills';
import { findingsOf } from './findings';
import type { Analysis, AnalysisInput } from './result';
import { startResult, workloadResult } from './workload-result';
import { isPresent } from '../inventory/node-info';
import { zonesAmong } from '../kubernetes/zones';
import { RULES } from '../rules/checks';

export { RULES };

/** Runs the drills, and then every rule. */
export function analyze(input: AnalysisInput): Analysis {
  const { context, nodesAdded } = runDrills(input);
  const { judgedWorkloads, daemonSets, reportedWorkloads, nodes, results } = context;
  const inInputOrder = [...nodes].sort((a, b) => a.position - b.position);
  const used = new Set(reportedWorkloads.flatMap((workload) => results.get(workload)?.start.nodes ?? []));
  const zones = zonesAmong(nodes);
  const problems = findingsOf(context, input.rules ?? RULES, input);
  return {
    context,
    workloads: judgedWorkloads.map((workload) => workloadResult(workload, context, zones)),
    groups: context.groups.map((group) => workloadResult(group, context, zones)),
    daemonSets: daemonSets.map((daemonSet) => startResult(daemonSet, context)),
    skippedWorkloads: reportedWorkloads.length - judgedWorkloads.length - daemonSets.length,
    findings: [...problems.keys()],
    problems,
    drilled: nodes.length > 0 || context.hasPools,
    nodes: inInputOrder.filter(isPresent).map(({ name, zone }) => ({ name, ...(zone !== undefined && { zone }) })),
    poolNodes: inInputOrder
      .filter((node) => !isPresent(node) && used.has(node))
      .map(({ name, zone }) => ({ name, zone })),
    nodesAdded: context.hasPools ? nodesAdded : undefined,
    kubernetesVersion: context.version,
    notes: context.notes,
  };
}
