// What Availability does. It loads this file only when it is used.
import { type App, Chart, Yaml } from 'cdk8s';
import { Construct, type IConstruct } from 'constructs';
import { type DescribedCluster, isRead, notesOnObjects } from './objects';
import type { TestCluster } from './test-cluster';
import type { Analysis } from '../../analysis/result';
import { apiObjectsUnder } from '../../constructs/cdk8s/api-objects';
import { objectiveFor } from '../../inventory/objectives';
import { membersOf, type Workload } from '../../inventory/workload';
import { idOfObject } from '../../kinds/kind-info';
import { listItems } from '../../kubernetes/lists';
import { entriesOfAnnotation, MUST_SURVIVE_ANNOTATION, type ObjectiveSpec } from '../../kubernetes/objectives';
import { termsInWords } from '../../kubernetes/phrases';
import type { KubeObject } from '../../kubernetes/types';
import { readDumps } from '../../manifests/read-cluster';
import { readObjects } from '../../manifests/syntax/objects';
import { objective as objectiveShape } from '../../policy/objectives';
import { publicReport } from '../../report/json';
import type { Report } from '../../report/model';
import type { AvailabilityReport } from '../../report/report';
import { formatFinding, formatText } from '../../report/text';
import { uncheckedLines } from '../../report/verdict';
import { objectiveMissed } from '../../rules/checks/objective-missed';
import { Severity } from '../../rules/finding';
import { missOf } from '../../rules/objectives';
import { cached } from '../../support/collections';
import { isMapping } from '../../support/values';
import { problem, throwProblems } from '../../validation/problems';
import { readProp } from '../../validation/props';
import { withAppContext } from '../app-context';
import { type Dumps, wholeCluster } from '../cluster-input';
import { optionsOf } from '../library';
import type { AvailabilityCheckOptions } from '../options';
import { runCheck } from '../run';

/** What reports call the inputs that are only in memory. */
const APP = '<app>';
const NODES = '<TestCluster>';
const OBJECTS = '<TestCluster.withObjects>';

const NAMES_THE_CLUSTER = 'the TestCluster is the cluster; remove it';
const WRITES = 'a test writes nothing; read the report, or use AvailabilityCheck';
const REFUSED_OPTIONS: Partial<Record<keyof AvailabilityCheckOptions, string>> = {
  clusterFile: NAMES_THE_CLUSTER,
  nodesFile: NAMES_THE_CLUSTER,
  podsFile: NAMES_THE_CLUSTER,
  format: WRITES,
  outputs: WRITES,
  fixesDir: WRITES,
  writeNeedsFile: WRITES,
};

function yamlOf(scope: IConstruct): string {
  if (!Chart.isChart(scope)) return (scope as App).synthYaml();
  const charts = scope.node.findAll().filter((each): each is Chart => Chart.isChart(each));
  return Yaml.stringify(...charts.flatMap((chart) => chart.toJson()));
}

/** The user's options, with those that name the cluster. */
function optionsFor(source: DescribedCluster, given: unknown): AvailabilityCheckOptions {
  const options = optionsOf('Availability.of', given);
  const errors = Object.entries(REFUSED_OPTIONS).map(([name, fix]) => {
    const value = options[name as keyof AvailabilityCheckOptions];
    return value !== undefined && problem(`options.${name}`, value, fix);
  });
  throwProblems('Availability.of', errors);
  if ('file' in source) return { ...options, clusterFile: source.file };
  const { kubernetesVersion = source.kubernetesVersion, fresh } = options;
  throwProblems('Availability.of', [
    fresh === false && problem('options.fresh', fresh, 'no pods run on a cluster from TestCluster.zones; remove it'),
    kubernetesVersion !== (source.kubernetesVersion ?? kubernetesVersion) &&
      problem('options.kubernetesVersion', kubernetesVersion, 'the TestCluster has another; give it once'),
  ]);
  return { ...options, nodesFile: NODES, kubernetesVersion, ...(source.objects && { fresh: true }) };
}

export class CheckedApp {
  public readonly publicReport: AvailabilityReport;
  private readonly report: Report;
  private readonly source: DescribedCluster;
  private readonly options: AvailabilityCheckOptions;
  private readonly manifests: Buffer;

  /** For the losses that the first run did not drill. */
  private readonly analysesByLoss = new Map<string, Analysis>();
  private hasWarned = false;

  public constructor(
    private readonly app: IConstruct,
    cluster: TestCluster,
    options: unknown,
  ) {
    throwProblems('Availability.of', [
      typeof (app as App)?.synthYaml !== 'function' &&
        !Chart.isChart(app) &&
        problem('app', app, 'use a cdk8s App or Chart'),
      !isMapping(cluster?._source) && problem('cluster', cluster, 'use TestCluster.zones() or TestCluster.fromFile()'),
    ]);
    this.source = cluster._source;
    this.options = optionsFor(this.source, options);
    this.manifests = Buffer.from(yamlOf(app));
    throwProblems('Availability.of', [
      this.manifests.length === 0 && `${app.node.path || 'the app'} has no object, so there is no workload to check.`,
    ]);
    this.report = this.run({});
    this.publicReport = publicReport(this.report);
  }

  public assertPasses(): void {
    if (!this.report.passed) throw new Error(`The availability check failed.\n\n${formatText(this.report)}`);
    this.warnOfUnchecked();
  }

  public assertSurvives(workload: IConstruct, given: unknown): void {
    const errors: string[] = [];
    const objective = readProp(objectiveShape, given, 'objective', errors)!;
    const isOwn = Construct.isConstruct(workload) && workload.node.scopes.includes(this.app);
    throwProblems('Availability.assertSurvives', [
      !isOwn && problem('workload', workload, 'use a construct of the app or chart that Availability.of was given'),
      ...errors,
    ]);

    const { context } = this.analysisWith(objective.loss);
    const ids = this.idsUnder(workload);
    const units = context.units.filter((unit) => membersOf(unit).some(({ subject }) => ids.has(subject.id)));
    const name = workload.node.path || 'The app';
    throwProblems('Availability.assertSurvives', [
      units.length === 0 &&
        `${name} had no workload with replicas when Availability.of was called. Jobs, DaemonSets and unknown kinds are not drilled.`,
      context.results.size === 0 && `the cluster has no nodes, so ${name} could not be drilled.`,
    ]);
    const missing = units.filter((unit) =>
      missOf(unit, objectiveFor(unit, objective), context.results.get(unit)!, context),
    );
    if (missing.length > 0) {
      const findings = this.findingsOn(missing, objective);
      throw new Error(
        [`${name} does not survive the loss "${objective.loss}"${termsInWords(objective)}.`, ...findings].join('\n\n'),
      );
    }
    this.warnOfUnchecked();
  }

  private run(changes: AvailabilityCheckOptions, manifests = this.manifests): Report {
    const inMemory = new Map([[APP, manifests]]);
    if ('nodes' in this.source) inMemory.set(NODES, Buffer.from(JSON.stringify(this.source.nodes)));
    const notes = notesOnObjects(this.source);
    const cluster = this.withObjects(inMemory, (text) => notes.push(text));
    const options = { ...this.options, ...changes };
    return withAppContext(this.app, options.namespace ?? 'default', (context) =>
      runCheck([APP], options, { ...context, notes: [...(context.notes ?? []), ...notes], inMemory, cluster }),
    );
  }

  /** The cluster, where objects were added to it. Any other is read from the file that the options name. */
  private withObjects(inMemory: Map<string, Buffer>, note: (text: string) => void): Dumps | undefined {
    const { source } = this;
    const objects = source.objects?.filter(isRead) ?? [];
    if (objects.length === 0) return undefined;
    inMemory.set(OBJECTS, Buffer.from(JSON.stringify(objects, undefined, 2)));
    const path = 'file' in source ? source.file : NODES;
    const dump = readDumps([path, OBJECTS], ['Node', 'Pod'], { note, inMemory });
    return { ...wholeCluster(dump, path), isDescribed: 'nodes' in source };
  }

  private analysisWith(loss: string): Analysis {
    const { analysis } = this.report;
    if (analysis.context.losses.some(({ name }) => name === loss)) return analysis;
    return cached(this.analysesByLoss, loss, () => this.run({ objectives: [{ loss }], fixes: false }).analysis);
  }

  private idOf(object: KubeObject): string {
    return idOfObject(object, this.options.namespace ?? 'default');
  }

  private idsUnder(scope: IConstruct): Set<string> {
    const written = apiObjectsUnder(scope).map((each) => each.toJson());
    const objects: KubeObject[] = written.flatMap((json) => listItems(json) ?? [json]);
    return new Set(objects.filter((object) => object?.apiVersion).map((object) => this.idOf(object)));
  }

  /** The app's manifests, with one more objective in the annotation of some objects. */
  private manifestsWith(objective: ObjectiveSpec, ids: ReadonlySet<string>): Buffer {
    const objects = [...readObjects(APP, { bytes: this.manifests, note: () => {} })].map(({ value }) => {
      const object = value as KubeObject;
      if (!object.apiVersion || !ids.has(this.idOf(object))) return object;
      const { annotations } = object.metadata ?? {};
      const objectives = [...(entriesOfAnnotation(annotations?.[MUST_SURVIVE_ANNOTATION] ?? '[]') ?? []), objective];
      const added = { [MUST_SURVIVE_ANNOTATION]: JSON.stringify(objectives) };
      return { ...object, metadata: { ...object.metadata, annotations: { ...annotations, ...added } } };
    });
    return Buffer.from(JSON.stringify(objects, undefined, 2));
  }

  /** What the check says of workloads that state an objective which they miss. */
  private findingsOn(units: readonly Workload[], objective: ObjectiveSpec): string[] {
    const ids = new Set(units.map(({ subject }) => subject.id));
    const isWanted = ({ rule, object }: { rule: string; object: string }): boolean =>
      rule === objectiveMissed.id && ids.has(object);
    const report = this.run(
      {
        // The other findings need no search for their fixes, and nothing may excuse this one.
        ignore: this.report.findings
          .filter((finding) => !isWanted(finding))
          .map(({ rule, object }) => ({ rule, object, reason: 'Not asserted.' })),
        ignoreFile: undefined,
        baselineFile: undefined,
        allowAnnotations: false,
        rules: { ...this.options.rules, [objectiveMissed.id]: Severity.ERROR },
      },
      this.manifestsWith(objective, ids),
    );
    return report.findings.filter((finding) => isWanted(finding) && finding.loss === objective.loss).map(formatFinding);
  }

  private warnOfUnchecked(): void {
    const lines = uncheckedLines(this.report);
    if (lines.length > 0 && !this.hasWarned) console.warn(['Passed in part. Not checked:', ...lines].join('\n  '));
    this.hasWarned = true;
  }
}
