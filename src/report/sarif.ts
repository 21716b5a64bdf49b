import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { worstFirst } from './harm';
import type { Report } from './model';
import { itemInWords, openingOf } from './opening';
import { plainLines, sharedBy, sharesOf } from './overview';
import type { ReportedFinding } from './report';
import { activeFindings, knownFindings, summary, suppressedFindings, verdictOf } from './verdict';
import { causeOf, placeOf, remedyLabel } from './words';
import { IGNORE_ANNOTATION_PREFIX } from '../kubernetes/well-known';
import { RULES } from '../rules/checks';
import { isError } from '../rules/rule';
import { groupBy } from '../support/collections';

const BASELINE_STATES: Readonly<Record<string, string>> = { new: 'new', worse: 'updated', known: 'unchanged' };

/** Code scanning refuses a run with more results. */
const MAX_RESULTS = 25_000;

/** Code scanning matches a URI against the repository, and follows no symbolic link. */
function uriOf(file: string): string {
  const path = relative(process.cwd(), existsSync(file) ? realpathSync(file) : file);
  const steps = path.split(sep);
  return isAbsolute(path) || steps[0] === '..' ? pathToFileURL(file).href : steps.map(encodeURIComponent).join('/');
}

/** In a SARIF message, `[text](target)` is a link. */
function plain(text: string): { readonly text: string } {
  return { text: text.replace(/\[([^[\]]*)\](?=\()/g, '\\[$1\\]') };
}

function resultOf(finding: ReportedFinding, occurrence: number): object {
  const { rule, severity, object, remedy, fingerprint, baseline, source, fix, harm, owner, group } = finding;
  const { file, line: given } = placeOf(finding);
  // What was read from a server has no file and no line, and code scanning refuses the whole run for one such result.
  const line = given || 1;
  const hash = createHash('sha256').update(`${rule}\n${object}`).digest('hex').slice(0, 32);
  const props = fix?.props === undefined ? '' : ` As props: ${fix.props}`;
  // Code scanning documents all four as required. Only the line is known, so this is its first character.
  const region = { startLine: line, startColumn: 1, endLine: line, endColumn: 2 };
  return {
    ruleId: rule,
    ruleIndex: RULES.findIndex(({ id }) => id === rule),
    level: severity,
    message: plain(`${object}: ${causeOf(finding)} ${remedyLabel(finding)}: ${remedy}${props}`),
    locations: [
      {
        physicalLocation: { artifactLocation: { uri: uriOf(file) }, region },
        logicalLocations: [
          { fullyQualifiedName: object, kind: 'resource' },
          ...(source ? [{ fullyQualifiedName: source.path, kind: 'object' }] : []),
        ],
      },
    ],
    // GitHub reads only the first. Without it, it hashes the lines around the finding, which every edit changes.
    partialFingerprints: { primaryLocationLineHash: `${fingerprint}:1`, 'ruleAndObject/v1': `${hash}:${occurrence}` },
    ...(baseline && { baselineState: BASELINE_STATES[baseline] }),
    properties: { harm, owner, group },
  };
}

/** From 1, in input order, among the findings of one rule on one object. */
function occurrencesOf(findings: readonly ReportedFinding[]): Map<ReportedFinding, number> {
  const alike = groupBy(findings, ({ rule, object }) => `${rule} ${object}`);
  return new Map([...alike.values()].flatMap((group) => group.map((finding, index) => [finding, index + 1] as const)));
}

function overviewOf(report: Report): object {
  const counts = sharesOf(report).map(({ name, findings, ...numbers }) => ({ [sharedBy(report)]: name, ...numbers }));
  const { failedBy, toMend } = openingOf(report);
  const first = [failedBy, toMend].flatMap((list) => list?.items.map(itemInWords) ?? []);
  return { verdict: verdictOf(report), summary: summary(report), mendFirst: first, counts };
}

/** The report as SARIF 2.1.0. */
export function formatSarif(report: Report): string {
  const active = activeFindings(report);
  const leftOut = new Set(
    [...new Set([...active.filter(isError), ...active]), ...knownFindings(report)].slice(MAX_RESULTS),
  );
  const occurrences = occurrencesOf(report.findings);
  const toResult = (finding: ReportedFinding): object => resultOf(finding, occurrences.get(finding)!);
  const results = worstFirst(report, (finding) => !finding.suppressed && !leftOut.has(finding)).map(toResult);
  const accepted = suppressedFindings(report).map((finding) => {
    const kind = finding.suppressedBy === 'annotation' ? 'inSource' : 'external';
    return { ...toResult(finding), suppressions: [{ kind, status: 'accepted', justification: finding.reason }] };
  });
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
      properties: { tags: ['kubernetes', 'availability'], 'problem.severity': rule.severity },
    })),
  };
  const { warnings, notes } = plainLines(report, Infinity);
  const cut = `Code scanning takes ${MAX_RESULTS} results, so the ${leftOut.size} mildest are left out.`;
  const toolExecutionNotifications = [
    ...(leftOut.size > 0 ? [cut, ...warnings] : warnings).map((text) => ({ level: 'warning', message: plain(text) })),
    ...notes.map((text) => ({ level: 'note', message: plain(text) })),
  ];
  const run = {
    tool: { driver },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
    results,
    // GitHub's code scanning ignores `suppressions`, and would open an alert for each of these if they were results.
    properties: { ...overviewOf(report), suppressedResults: accepted },
  };
  return `${JSON.stringify({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] }, undefined, 2)}\n`;
}
