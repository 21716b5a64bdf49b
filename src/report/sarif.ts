import { createHash } from 'node:crypto';
import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { RULES } from '../rules/checks';
import type { AvailabilityReport, ReportedFinding } from './report';
import { notesOf, summary, uncheckedLines, verdictOf } from './verdict';
import { causeOf, placeOf } from './words';
import { IGNORE_ANNOTATION_PREFIX } from '../kubernetes/well-known';

const BASELINE_STATES: Readonly<Record<string, string>> = { new: 'new', worse: 'updated', known: 'unchanged' };

/** Code scanning matches a URI against the repository, so it is relative to the working directory wherever it can be. */
function uriOf(file: string): string {
  const path = relative(process.cwd(), file);
  const steps = path.split(sep);
  return isAbsolute(path) || steps[0] === '..' ? pathToFileURL(file).href : steps.map(encodeURIComponent).join('/');
}

/** In a SARIF message, `[text](target)` is a link. */
function plain(text: string): { readonly text: string } {
  return { text: text.replace(/\[([^[\]]*)\](?=\()/g, '\\[$1\\]') };
}

function resultOf(finding: ReportedFinding, occurrence: number): object {
  const { rule, severity, object, remedy, fingerprint, baseline, source, fix } = finding;
  const { file, line } = placeOf(finding);
  const hash = createHash('sha256').update(`${rule}\n${object}`).digest('hex').slice(0, 32);
  const props = fix?.props === undefined ? '' : ` As props: ${fix.props}`;
  return {
    ruleId: rule,
    ruleIndex: RULES.findIndex(({ id }) => id === rule),
    level: severity,
    message: plain(`${object}: ${causeOf(finding)} ${remedy}${props}`),
    locations: [
      {
        physicalLocation: { artifactLocation: { uri: uriOf(file) }, region: { startLine: line } },
        logicalLocations: [
          { fullyQualifiedName: object, kind: 'resource' },
          ...(source ? [{ fullyQualifiedName: source.path, kind: 'object' }] : []),
        ],
      },
    ],
    // GitHub reads only the first. Without it, it hashes the lines around the finding, which every edit changes.
    partialFingerprints: { primaryLocationLineHash: `${fingerprint}:1`, 'ruleAndObject/v1': `${hash}:${occurrence}` },
    ...(baseline && { baselineState: BASELINE_STATES[baseline] }),
  };
}

/** The report as SARIF 2.1.0. */
export function formatSarif(report: AvailabilityReport): string {
  const occurrences = new Map<string, number>();
  const results: object[] = [];
  const accepted: object[] = [];
  for (const finding of report.findings) {
    const key = `${finding.rule} ${finding.object}`;
    occurrences.set(key, (occurrences.get(key) ?? 0) + 1);
    const result = resultOf(finding, occurrences.get(key)!);
    const kind = finding.suppressedBy === 'annotation' ? 'inSource' : 'external';
    if (finding.suppressed)
      accepted.push({ ...result, suppressions: [{ kind, status: 'accepted', justification: finding.reason }] });
    else results.push(result);
  }
  const driver = {
    name: 'cdk8s-ha',
    version: report.toolVersion,
    rules: RULES.map((rule) => ({
      id: rule.id,
      shortDescription: { text: rule.summary },
      fullDescription: { text: rule.summary },
      help: {
        text: `${rule.summary} To accept a finding, annotate its object with ${IGNORE_ANNOTATION_PREFIX}${rule.id} and a reason.`,
      },
      defaultConfiguration: { level: rule.severity },
      properties: { tags: ['kubernetes', 'availability'] },
    })),
  };
  const verdict = verdictOf(report);
  const toolExecutionNotifications = [
    ...uncheckedLines(report).map((line) => ({ level: 'warning', message: plain(`${verdict}. Not checked: ${line}`) })),
    ...notesOf(report).map((note) => ({ level: 'note', message: plain(note) })),
  ];
  const run = {
    tool: { driver },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
    results,
    // GitHub's code scanning ignores `suppressions`, and would open an alert for each of these if they were results.
    properties: { verdict, summary: summary(report), suppressedResults: accepted },
  };
  return `${JSON.stringify({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] }, undefined, 2)}\n`;
}
