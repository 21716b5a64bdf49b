import { exceptionsOf } from './exceptions';
import { needsToWrite } from './write-needs';
import { analyze } from '../analysis';
import { capacityOf, requireAuditForCapacity } from './capacity';
import type { Dumps } from './cluster-input';
import { notesOn, requireWorkloads, uncheckedDrills } from './coverage';
import { withDetails } from './details';
import type * as Fixing from './fix-findings';
import { readInputs } from './inputs';
import { requireLosses } from './loss-coverage';
import { mark } from './mark';
import { type AvailabilityCheckOptions, FailOn, type ReportFormat } from './options';
import { refuseClashingOutputs } from './outputs';
import { packageVersion } from './package-version';
import { render } from './render';
import { eventShown } from './show';
import type { Maker } from './sources';
import { writeFiles } from './write-files';
import type { AnalysisInput } from '../analysis/result';
import { releaseOf } from '../inventory/release';
import type { Unchecked } from '../kubernetes/unchecked';
import type { MinorVersion } from '../kubernetes/version';
import type { Report } from '../report/model';
import type { ReportedFinding } from '../report/report';
import { counts, failsCheck } from '../report/verdict';
import { uncheckedInDrills } from '../rules/doubts';
import { isError } from '../rules/rule';

export const DEFAULT_PATH = 'dist';
const MAX_INPUT_NOTES = 20;

export type Progress = (task: string, done: number, total: number) => void;

export interface RunContext {
  readonly onProgress?: Progress;

  /** Remarks on the input that the caller has. */
  readonly notes?: readonly string[];

  /** What the caller knows to be left out. */
  readonly unchecked?: readonly Unchecked[];

  /** The cluster, where the caller has read it. */
  readonly cluster?: Dumps;

  /** At synth, the construct that made an object. */
  readonly makerOf?: (id: string) => Maker | undefined;

  /** The version that the app is written for. The options and the cluster's nodes outrank it. */
  readonly fallbackVersion?: MinorVersion;

  /** Inputs that are not on disk, by the paths that stand for them. */
  readonly inMemory?: ReadonlyMap<string, Buffer>;
}

/** A run that has only warnings, and passes, does not pay even for loading the search. */
function fixIfWanted(
  counting: readonly ReportedFinding[],
  { fixes = true, failOn, fixesDir }: AvailabilityCheckOptions,
  request: Fixing.FixRequest,
): Fixing.Fixed {
  const matters = (finding: ReportedFinding): boolean => isError(finding) || failsCheck({ failOn }, finding);
  if (fixes && (fixesDir !== undefined || counting.some(matters))) {
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    return (require('./fix-findings') as typeof Fixing).fixFindings(request);
  }
  const worthASearch = fixes && counting.some(({ odds }) => odds !== undefined);
  const hint =
    'A run that passes looks for no proven fix. With --fail-on warning or --write-fixes, the warnings get theirs.';
  return { amendments: new Map(), notes: worthASearch ? [hint] : [] };
}

/**
 * Reads, simulates and judges, and writes the files that the options ask for. Without `paths` it is an audit.
 * The options are valid; bad input is an InputError.
 */
export function runCheck(
  paths: readonly string[] | undefined,
  options: AvailabilityCheckOptions,
  context: RunContext = {},
): Report {
  const { onProgress, cluster, makerOf } = context;
  const { failOn = FailOn.ERROR } = options;
  const progressOf = (task: string): AnalysisInput['onProgress'] => onProgress?.bind(undefined, task);
  const inputNotes = new Set(context.notes);
  const note = (text: string): void => {
    if (inputNotes.size < MAX_INPUT_NOTES) inputNotes.add(text);
  };
  const reading = {
    note,
    inMemory: context.inMemory,
    onProgress: (file: string, done: number, total: number) => onProgress?.(`Reading ${file}`, done, total),
  };
  requireAuditForCapacity(paths, options);
  refuseClashingOutputs([...(paths ?? []), ...(options.basePaths ?? [])], options);
  const inputs = readInputs(paths, options, reading, cluster);
  const input: AnalysisInput = {
    ...inputs.input,
    ...(releaseOf(inputs.input).version === undefined && { kubernetesVersion: context.fallbackVersion }),
  };
  const analysis = analyze({ ...input, onProgress: progressOf('Running the drills') });
  requireWorkloads(paths, inputs, analysis);
  requireLosses(analysis, options);
  const event = options.show === undefined ? undefined : eventShown(options.show, analysis, input);
  const { writeNeedsFile } = options;
  const draftOfNeeds = writeNeedsFile ? [needsToWrite(writeNeedsFile, analysis.context, input.needs)] : [];

  const { findings: marked, unused, fixed, notes: markNotes } = mark(analysis, inputs);
  const unchecked = [
    ...uncheckedDrills(analysis, options),
    ...inputs.unchecked,
    ...(context.unchecked ?? []),
    ...analysis.context.unchecked,
    ...uncheckedInDrills(analysis.context),
  ];
  const findingFails = marked.some((finding) => counts(finding) && failsCheck({ failOn }, finding));

  const { amendments, notes: fixNotes } = fixIfWanted(marked.filter(counts), options, {
    base: { input, analysis },
    countingIn: (state) => {
      const again = mark(state.analysis, inputs).findings;
      return state.analysis.findings.filter((_, index) => counts(again[index]));
    },
    makerOf,
    fixesDir: options.fixesDir,
    warningsMatter: failOn === FailOn.WARNING || options.fixesDir !== undefined,
    onProgress: progressOf('Looking for fixes'),
  });
  const findings = marked.map((finding, index): ReportedFinding => {
    const source = makerOf?.(finding.object)?.source;
    return { ...finding, ...(source && { source }), ...amendments.get(analysis.findings[index]) };
  });

  const report: Report = {
    formatVersion: 1,
    toolVersion: packageVersion(),
    passed: !findingFails && !(options.requireComplete && unchecked.length > 0),
    failOn,
    drilled: analysis.drilled,
    start: analysis.context.start,
    ...(analysis.kubernetesVersion !== undefined && { kubernetesVersion: `1.${analysis.kubernetesVersion}` }),
    unchecked,
    workloads: [...analysis.workloads],
    daemonSets: [...analysis.daemonSets],
    groups: [...analysis.groups],
    findings,
    ...(fixed && { fixed }),
    unusedSuppressions: unused.filter(({ rule }) => options.rules?.[rule] !== 'off'),
    skippedDocuments: inputs.manifests.skippedDocuments,
    notes: [...notesOn(analysis, inputs), ...markNotes, ...inputNotes, ...fixNotes],
    event,
    analysis,
    nodes: [...analysis.nodes],
    ...(analysis.nodesAdded && { poolNodes: [...analysis.poolNodes], nodesAdded: analysis.nodesAdded }),
    ...(options.capacity && { capacity: capacityOf({ input, analysis }, progressOf('Counting nodes')) }),
    exceptions: exceptionsOf(findings, { input, analysis }),
  };
  const detailed = withDetails(report, options.ownerLabel);
  const reports = Object.entries(options.outputs ?? {}).map(
    ([format, file]) => [file, render(detailed, format as ReportFormat, {})] as const,
  );
  writeFiles([...draftOfNeeds, ...reports]);
  return detailed;
}
