import type { Analysis, AnalysisInput } from './result';
import { inventoryOf } from '../inventory';
import { simulate } from '../simulation';
import { analyzedWorkload } from './workload-result';
import type { Subject } from '../inventory/catalog';
import { RULES } from '../rules/checks';
import type { Finding } from '../rules/finding';
import type { Problem, Rule, RuleContext } from '../rules/rule';
import { cached } from '../support/collections';

export { RULES };

/** Resolves the input and, where there is a cluster, runs the drills on it. */
function drilled(input: AnalysisInput): RuleContext {
  for (let attempt = 0; ; attempt++) {
    const inventory = inventoryOf(input, attempt);
    if (inventory.nodes.length === 0) return { ...inventory, results: new Map() };
    const { byWorkload, ranOutOfSpares } = simulate(inventory, { ...input.settings, onProgress: input.onProgress });
    if (!ranOutOfSpares) return { ...inventory, results: byWorkload };
  }
}

/** Runs the drills, and then every rule. */
export function analyze(input: AnalysisInput): Analysis {
  const context = drilled(input);
  const { workloads, allWorkloads, nodes, version, results } = context;
  const used = new Set(
    [...results.values()].flatMap(({ start, afterLoss }) =>
      [start, ...afterLoss.values()].flatMap((each) => each.nodes),
    ),
  );
  return {
    workloads: workloads.map((workload) => analyzedWorkload(workload, results.get(workload))),
    skippedWorkloads: allWorkloads.length - workloads.length,
    findings: findingsOf(context),
    context,
    nodes: nodes
      .filter((node) => !node.spareOf || used.has(node))
      .sort((a, b) => a.position - b.position)
      .map(({ name, zone }) => ({ name, zone })),
    daemonSets: [],
    notes: context.notes,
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
