import { createHash } from 'node:crypto';
import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { notesOf, type CheckResult } from './summary';
import { IGNORE_ANNOTATION_PREFIX } from '../kubernetes/well-known';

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

/** The report as SARIF 2.1.0. */
export function formatSarif({ report, rules, annotated, toolVersion }: CheckResult): string {
  const occurrences = new Map<string, number>();
  const results = report.findings.map((finding) => {
    const { rule, severity, object, file, line, message, remedy, suppressed, reason } = finding;
    // Neither lines nor numbers go into it, so an alert outlives edits around it.
    const hash = createHash('sha256').update(`${rule}\n${object}`).digest('hex').slice(0, 32);
    occurrences.set(hash, (occurrences.get(hash) ?? 0) + 1);
    return {
      ruleId: rule,
      ruleIndex: rules.findIndex(({ id }) => id === rule),
      level: severity,
      message: plain(`${object}: ${message} ${remedy}`),
      locations: [
        {
          physicalLocation: { artifactLocation: { uri: uriOf(file) }, region: { startLine: line } },
          logicalLocations: [{ fullyQualifiedName: object, kind: 'resource' }],
        },
      ],
      partialFingerprints: { 'ruleAndObject/v1': `${hash}:${occurrences.get(hash)}` },
      ...(suppressed && {
        suppressions: [
          { kind: annotated.has(finding) ? 'inSource' : 'external', status: 'accepted', justification: reason },
        ],
      }),
    };
  });

  const driver = {
    name: 'cdk8s-ha',
    version: toolVersion,
    rules: rules.map(({ id, severity, summary }) => ({
      id,
      shortDescription: { text: summary },
      fullDescription: { text: summary },
      help: {
        text: `${summary} To accept a finding, annotate its object with ${IGNORE_ANNOTATION_PREFIX}${id} and a reason.`,
      },
      defaultConfiguration: { level: severity },
      properties: { tags: ['kubernetes', 'availability'] },
    })),
  };
  const notes = notesOf(report);
  const invocation = {
    executionSuccessful: true,
    toolExecutionNotifications: notes.map((note) => ({ level: 'note', message: plain(note) })),
  };
  const log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, invocations: [invocation], results }],
  };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}
