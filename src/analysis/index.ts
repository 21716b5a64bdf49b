import type { Analysis, AnalysisInput } from './result';
import { inventoryOf } from '../inventory';
import { analyzedWorkload, type Verdict, verdictsOf } from './verdict';
import type { Subject } from '../inventory/catalog';
import type { CheckedWorkload } from '../inventory/workloads';
import { RULES } from '../rules/checks';
import type { Finding } from '../rules/finding';
import type { Problem, Rule, RuleContext } from '../rules/rule';
import { cached } from '../support/collections';

export { RULES };

/** Runs the drills, where there is a cluster, and then every rule. */
export function analyze(input: AnalysisInput): Analysis {
  const inventory = inventoryOf(input);
  const { workloads, allWorkloads, nodes, version } = inventory;
  const verdicts =
    nodes.length > 0 ? verdictsOf(inventory, { onProgress: input.onProgress }) : new Map<CheckedWorkload, Verdict>();
  const used = new Set(
    [...verdicts.values()].flatMap(({ deployed, afterLoss }) =>
      [deployed, ...afterLoss.values()].flatMap((each) => each.nodes),
    ),
  );
  return {
    workloads: workloads.map((workload) => analyzedWorkload(workload, verdicts.get(workload))),
    skippedWorkloads: allWorkloads.length - workloads.length,
    findings: findingsOf({ ...inventory, verdicts }),
    nodes: nodes
      .filter((node) => !node.spareOf || used.has(node))
      .sort((a, b) => a.position - b.position)
      .map(({ name, zone }) => ({ name, zone })),
    daemonSets: [],
    notes: [],
    drilled: nodes.length > 0,
    kubernetesVersion: version,
  };
}

/** By object, in input order. A rule that says the same of two pod sets of one object says it once. */
function findingsOf(context: RuleContext): Finding[] {
  const bySubject = new Map<Subject, { rule: Rule; problem: Problem }[]>();
  for (const rule of RULES) {
    for (const problem of rule.check(context)) {
      const earlier = cached(bySubject, problem.subject, () => []);
      const said = earlier.some(
        (each) => rule.yieldsTo?.includes(each.rule) || (each.rule === rule && each.problem.remedy === problem.remedy),
      );
      if (!said) earlier.push({ rule, problem });
    }
  }
  return [...bySubject]
    .sort(([a], [b]) => a.position - b.position)
    .flatMap(([{ id, file, line }, found]) =>
      found.map(({ rule, problem: { severity = rule.severity, message, remedy } }) => ({
        rule: rule.id,
        severity,
        object: id,
        file,
        line,
        message,
        remedy,
      })),
    );
}
