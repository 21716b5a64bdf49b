// One run of the drills and the rules: on the manifests, or on what there is before them.
import { runDrills } from './drills';
import { findingsOf } from './findings';
import type { Resolved } from './resolved';
import type { AnalysisInput, Side } from './result';
import { type Row, rowOf, startRow } from './row';
import { asWritten, type Subject } from '../inventory/catalog';
import { isPresent } from '../inventory/node-info';
import { hasRow, isDaemon, isJudged, isReported, type Workload } from '../inventory/workload';
import { zonesAmong } from '../kubernetes/zones';
import type { Before } from '../rules/before';
import { RULES } from '../rules/checks';
import { changeRefused } from '../rules/checks/change-refused';
import type { Finding } from '../rules/finding';
import type { Problem } from '../rules/rule';

function placesIn(input: AnalysisInput): (subject: Subject) => number {
  const places = new Map(input.objects.map(({ object }, index) => [object, index]));
  return (subject: Subject): number => places.get(asWritten(subject)) ?? subject.position;
}

export function inInputOrder(problems: ReadonlyMap<Finding, Problem>, input: AnalysisInput): Map<Finding, Problem> {
  const placeOf = placesIn(input);
  return new Map([...problems].sort(([, a], [, b]) => placeOf(a.subject) - placeOf(b.subject)));
}

export function analyzeSide(
  side: Resolved<AnalysisInput>,
  before: Before | undefined,
  settings = side.input.settings,
): Side {
  const { input } = side;
  const { context: drilled, nodesAdded } = runDrills(side, settings);
  const context = { ...drilled, before };
  const { groups, nodes, results } = context;
  const reported = context.workloads.filter(isReported);
  const placeOf = placesIn(input);

  const problems = inInputOrder(findingsOf(context, input.rules ?? RULES, input), input);

  // A change that is refused starts no rollout.
  const refused = new Set(
    [...problems].flatMap(([{ rule }, { subject }]) => (rule === changeRefused.id ? subject : [])),
  );
  const rowsOf = (workloads: readonly Workload[], makeRow: (workload: Workload) => Row): Row[] =>
    [...workloads]
      .sort((a, b) => placeOf(a.subject) - placeOf(b.subject))
      .map((workload) => {
        const row = makeRow(workload);
        const { rollout, ...unrolled } = row;
        return rollout === 'completes' && refused.has(workload.subject) ? unrolled : row;
      });

  const zones = zonesAmong(nodes);
  const asGiven = [...nodes].sort((a, b) => a.position - b.position);
  const used = new Set(reported.flatMap((workload) => results.get(workload)?.start.nodes ?? []));
  return {
    context,
    workloads: rowsOf(reported.filter(isJudged), (workload) => rowOf(workload, context, zones)),
    groups: rowsOf(groups, (group) => rowOf(group, context, zones)),
    daemonSets: rowsOf(reported.filter(isDaemon), (daemonSet) => startRow(daemonSet, context)),
    skippedWorkloads: reported.filter((workload) => !hasRow(workload)).length,
    findings: [...problems.keys()],
    problems,
    drilled: nodes.length > 0 || context.hasPools,
    nodes: asGiven.filter(isPresent).map(({ name, zone }) => ({ name, ...(zone !== undefined && { zone }) })),
    poolNodes: asGiven.filter((node) => !isPresent(node) && used.has(node)).map(({ name, zone }) => ({ name, zone })),
    nodesAdded: context.hasPools ? nodesAdded : undefined,
    kubernetesVersion: context.version,
    notes: context.notes,
  };
}
