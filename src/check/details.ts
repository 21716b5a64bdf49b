// What a reader needs besides the results: whose each object is, what it bears on, and the state of the nodes.
import { idOfRow } from '../analysis/identity';
import type { Row } from '../analysis/row';
import type { Inventory } from '../inventory';
import type { Catalog } from '../inventory/catalog';
import { dependentsOf } from '../inventory/links/dependents';
import { ZONE_LOSS } from '../inventory/losses';
import { isPlaceholder, isReported, membersOf, rowIdOf, type Workload } from '../inventory/workload';
import { parseObjectId } from '../kubernetes/objects';
import { labelValue } from '../kubernetes/selectors';
import { isSpot } from '../kubernetes/spot';
import { impactFinder } from '../report/harm';
import type { Report } from '../report/model';
import type { ReportedFinding, ReportedNode } from '../report/report';
import { ruleWithId } from '../rules/checks';
import type { RuleContext } from '../rules/rule';
import { cached, groupBy } from '../support/collections';

/** Or the report would grow with the square of the input, where every budget selects every pod. */
const MOST_ROWS_OF_A_BUDGET = 50;
const END_OF_SENTENCE = /\.(?= |$)/;

/** By an object's id, the rows of the workloads that it makes, scales or selects. */
function rowsByObject({ workloads, everyBudget, services }: Inventory): Map<string, Set<string>> {
  const rows = new Map<string, Set<string>>();
  const link = ({ subject }: Pick<Workload, 'subject'>, workload: Workload): unknown =>
    cached(rows, subject.id, () => new Set()).add(rowIdOf(workload));
  for (const workload of workloads.filter(isReported)) {
    link(workload, workload);
    if (workload.autoscaler) link(workload.autoscaler, workload);
  }
  for (const budget of everyBudget) {
    for (const { workload } of budget.covers.slice(0, MOST_ROWS_OF_A_BUDGET)) link(budget, workload);
  }
  for (const service of services.all) for (const workload of services.backendsOf(service)) link(service, workload);
  return rows;
}

/** Applying an object adds to the labels that it has. An empty value names nobody. */
function ownerOf(catalog: Catalog, id: string, key: string): string | undefined {
  const subject = catalog.findById(id);
  const { namespace } = parseObjectId(id);
  const own = labelValue({ ...subject?.live?.metadata?.labels, ...subject?.object.metadata?.labels }, key);
  return own || (namespace && labelValue(catalog.namespaceLabels(namespace), key)) || undefined;
}

function nodeDescriber({ nodes, losses }: Inventory): (node: ReportedNode) => ReportedNode {
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const keys = new Set(losses.map(({ key }) => key));
  return (node) => {
    const facts = byName.get(node.name)!;
    const labels = Object.entries(facts.labels).filter(([key]) => keys.has(key));
    return {
      ...node,
      ...(facts.down && { down: true }),
      ...(facts.unschedulable && { cordoned: true }),
      ...(isSpot(facts) && { spot: true }),
      ...(labels.length > 0 && { labels: Object.fromEntries(labels) }),
    };
  };
}

/** A workload that ends with fewer pods than outlived the loss has been preempted. Placeholders are meant to be. */
function neighboursPreempted({ results }: RuleContext): Pick<Report, 'neighboursPreempted'> {
  const pods = new Map<string, number>();
  for (const [workload, { losses }] of results) {
    if (workload.subject.reported || isPlaceholder(workload)) continue;
    for (const [zone, { survivors, recovered }] of losses.get(ZONE_LOSS)?.byDomain ?? []) {
      if (recovered < survivors) pods.set(zone, (pods.get(zone) ?? 0) + survivors - recovered);
    }
  }
  return pods.size > 0 ? { neighboursPreempted: Object.fromEntries(pods) } : {};
}

/** Gives a finding its harm and, where it tells of an outage, who goes down with its workloads. */
function harmDescriber(report: Report): (finding: ReportedFinding) => ReportedFinding {
  const { workloads, groupOf, links } = report.analysis.context;
  const byRow = groupBy(workloads, rowIdOf);
  const impactOf = impactFinder(report);
  return (finding) => {
    const { rule, object, workloads: rows = [object] } = finding;
    const { isDown, ...impact } = impactOf(finding);
    if (!isDown && impact.harm !== 'down-now' && !ruleWithId(rule)?.takesDown) return { ...finding, ...impact };
    const down = rows.flatMap((row) => byRow.get(row) ?? []).flatMap((each) => membersOf(groupOf.get(each) ?? each));
    const dependents = dependentsOf(down, links).map(rowIdOf);
    return { ...finding, ...impact, ...(dependents.length > 0 && { dependents }) };
  };
}

function notesOnOwners({ workloads, daemonSets, findings }: Report, key: string): string[] {
  const isUsed = [...workloads, ...daemonSets, ...findings].some(({ owner }) => owner !== undefined);
  return isUsed ? [] : [`No workload or namespace has the label ${key}, so none has an owner. Correct --owner-label.`];
}

/** The report with its owners and node states, and with the links between objects and rows. */
export function withDetails(report: Report, ownerLabel: string | undefined): Report {
  const { context } = report.analysis;
  const rowsOfObject = rowsByObject(context);
  const makers = new Map(context.workloads.filter(isReported).map((each) => [rowIdOf(each), each.subject.id]));
  const selections = context.services.all.flatMap(({ subject: { id, name } }) =>
    [...(rowsOfObject.get(id) ?? [])].map((row) => ({ row, name })),
  );
  const servicesByRow = groupBy(selections, ({ row }) => row);

  const owned = (objects: readonly string[]): { owner?: string } => {
    const owner = ownerLabel && objects.map((id) => ownerOf(context.catalog, id, ownerLabel)).find(Boolean);
    return owner ? { owner } : {};
  };
  const describeRow = (row: Row): Row => {
    const ids = row.members ?? [idOfRow(row)];
    const services = [...new Set(ids.flatMap((id) => servicesByRow.get(id) ?? []).map(({ name }) => name))];
    return { ...row, ...owned(ids.map((id) => makers.get(id) ?? id)), ...(services.length > 0 && { services }) };
  };
  const describeFinding = (finding: ReportedFinding): ReportedFinding => {
    const rows = [...(rowsOfObject.get(finding.object) ?? [])];
    const isElsewhere = rows.some((row) => row !== finding.object);
    const causeOwner = owned(finding.because?.slice(-1) ?? []).owner;
    const whose = (): string => ` (${parseObjectId(finding.because!.at(-1)!).name} belongs to ${causeOwner}).`;
    const remedy = causeOwner ? finding.remedy.replace(END_OF_SENTENCE, whose) : finding.remedy;
    return { ...finding, remedy, ...owned([finding.object]), ...(isElsewhere && { workloads: rows }) };
  };
  const describeNode = nodeDescriber(context);

  const { daemonSets, groups, fixed, nodes, poolNodes } = report;
  const detailed: Report = {
    ...report,
    workloads: report.workloads.map(describeRow),
    daemonSets: daemonSets.map(describeRow),
    groups: groups.map(describeRow),
    findings: report.findings.map(describeFinding).map(harmDescriber(report)),
    ...(fixed && { fixed: fixed.map(describeFinding) }),
    ...neighboursPreempted(context),
    nodes: nodes.map(describeNode),
    ...(poolNodes && { poolNodes: poolNodes.map(describeNode) }),
  };
  if (ownerLabel === undefined) return detailed;
  return { ...detailed, ownerLabel, notes: [...detailed.notes, ...notesOnOwners(detailed, ownerLabel)] };
}
