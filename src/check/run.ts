import { analyze } from '../analysis';
import type { AnalysisInput } from '../analysis/result';
import { compareWithBaseline, withFingerprints } from '../report/baseline';
import type { AvailabilityReport, ReportedFinding } from '../report/report';
import { counts } from '../report/verdict';
import { Severity } from '../rules/finding';
import type { Dumps } from './cluster-input';
import { notesOn, requireWorkloads, uncheckedDrills } from './coverage';
import { readInputs } from './inputs';
import { type AvailabilityCheckOptions, FailOn } from './options';
import { refuseClashingOutputs, writeOutputs } from './outputs';
import { packageVersion } from './package-version';
import { suppress } from './suppress';

export const DEFAULT_PATH = 'dist';
const MAX_INPUT_NOTES = 20;

export type Progress = (task: string, done: number, total: number) => void;

export interface RunContext {
  readonly onProgress?: Progress;

  /** Remarks on the input that the caller has. */
  readonly notes?: readonly string[];

  /** The cluster, where the caller has read it. */
  readonly cluster?: Dumps;
}

export function fails(severity: Severity, failOn = FailOn.ERROR): boolean {
  return failOn === FailOn.WARNING || (failOn === FailOn.ERROR && severity === Severity.ERROR);
}

/**
 * Reads, simulates and judges, and writes the files that the options ask for. Without `paths` it is an audit.
 * The options are valid; bad input is an InputError.
 */
export function runCheck(
  paths: readonly string[] | undefined,
  options: AvailabilityCheckOptions,
  context: RunContext = {},
): AvailabilityReport {
  const { onProgress, cluster } = context;
  const { failOn = FailOn.ERROR } = options;
  const inputNotes = new Set(context.notes);
  const note = (text: string): void => {
    if (inputNotes.size < MAX_INPUT_NOTES) inputNotes.add(text);
  };
  const reading = {
    note,
    onProgress: (file: string, done: number, total: number) => onProgress?.(`Reading ${file}`, done, total),
  };
  refuseClashingOutputs(paths ?? [], options);
  const inputs = readInputs(paths, options, reading, cluster);
  const input: AnalysisInput = { ...inputs.input, severities: options.rules };
  const analysis = analyze({ ...input, onProgress: (done, total) => onProgress?.('Running the drills', done, total) });
  requireWorkloads(paths, inputs, analysis);

  const { findings: marked, unused } = suppress(
    withFingerprints(analysis.findings),
    inputs.annotations,
    inputs.entries,
  );
  const workloads = analysis.workloads.map(({ result }) => result);
  const present = { workloads, drilled: analysis.drilled, rules: options.rules };
  const compared = inputs.baseline && compareWithBaseline(marked, inputs.baseline, present);
  const findings: ReportedFinding[] = compared?.findings ?? marked;
  const unchecked = [...uncheckedDrills(analysis, options), ...inputs.unchecked];
  const findingFails = findings.some((finding) => counts(finding) && fails(finding.severity, failOn));
  const report: AvailabilityReport = {
    formatVersion: 1,
    toolVersion: packageVersion(),
    passed: !findingFails && !(options.requireComplete && unchecked.length > 0),
    failOn,
    drilled: analysis.drilled,
    start: analysis.context.start,
    ...(analysis.kubernetesVersion !== undefined && { kubernetesVersion: `1.${analysis.kubernetesVersion}` }),
    unchecked,
    workloads,
    daemonSets: [...analysis.daemonSets],
    findings,
    ...(compared && { fixed: compared.fixed }),
    unusedSuppressions: unused.filter(({ rule }) => options.rules?.[rule] !== 'off'),
    skippedDocuments: inputs.manifests.skippedDocuments,
    notes: [...notesOn(analysis, inputs), ...inputNotes],
    nodes: [...analysis.nodes],
    ...(analysis.nodesAdded && { poolNodes: [...analysis.poolNodes], nodesAdded: analysis.nodesAdded }),
  };
  writeOutputs(report, options);
  return report;
}
