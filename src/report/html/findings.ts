// The page's findings: what is worst, and what to change.
import { Severity } from '../../rules/finding';
import { counted } from '../../support/words';
import type { AvailabilityReport, ReportedFinding } from '../report';
import { activeFindings, knownFindings, suppressedFindings } from '../verdict';
import { oddsInWords, placeOf, remedyLabel } from '../words';
import { type Content, folded, markup } from './markup';
import { pickLink } from './rows';

/** Warnings beyond these are folded, so that the table and the cluster stay within reach. */
const OPEN = { errors: 10, findings: 4 };

function codeBlock(text: string | undefined, classOf: (line: string) => string | undefined): Content {
  const lines = text?.trimEnd().split('\n');
  return lines && markup`<pre>${lines.map((line) => markup`<span class="${classOf(line)}">${line}</span>`)}</pre>`;
}

function diffClass(line: string): string | undefined {
  if (/^(\+\+\+|---|@@) /.test(line)) return 'faint';
  return { '+': 'added', '-': 'removed' }[line[0]];
}

function advice(finding: ReportedFinding): Content {
  const { suppressed, suppressedBy, reason, remedy, fix } = finding;
  if (suppressed) {
    const by = suppressedBy === 'annotation' ? 'an annotation' : 'an ignore entry';
    return markup`<p class="fix"><b>Suppressed by ${by}:</b> ${reason}</p>`;
  }
  return markup`<div class="fix"><p><b>${remedyLabel(finding)}:</b> ${remedy}</p>
    ${codeBlock(fix?.props, () => undefined)}${codeBlock(fix?.diff, diffClass)}</div>`;
}

function card(finding: ReportedFinding): Content {
  const { rule, severity, object, message, baseline, source, suppressed } = finding;
  const { file, line } = placeOf(finding);
  const tone = severity === Severity.ERROR ? 'bad' : 'weak';
  const odds = oddsInWords(finding);
  return markup`<article class="finding ${!suppressed && `is-${tone}`}" data-object="${object}">
    <h3><span class="tag ${tone}">${severity}</span> ${baseline && markup`<span class="tag">${baseline}</span>`}
    ${pickLink(object)} <code>${rule}</code></h3>
    <p>${message} ${odds !== '' && markup`<em>${odds}</em>`}</p>
    ${advice(finding)}
    <p class="place faint"><code>${file}:${line}</code>${source && markup`, construct <code>${source.path}</code>`}</p>
  </article>`;
}

function fixedCard({ rule, object }: ReportedFinding): Content {
  return markup`<article class="finding is-good" data-object="${object}">
    <h3><span class="tag good">fixed</span> ${object} <code>${rule}</code></h3></article>`;
}

export function findingsSection(report: AvailabilityReport): Content {
  const { fixed } = report;
  const active = activeFindings(report);
  const errors = active.filter(({ severity }) => severity === Severity.ERROR).length;
  const open = active.slice(0, Math.max(OPEN.findings, Math.min(OPEN.errors, errors)));
  const rest = active.slice(open.length);
  const known = knownFindings(report);
  const suppressed = suppressedFindings(report);
  return markup`<section id="findings"><h2>${fixed === undefined ? 'Findings' : 'New and worse findings'}</h2>
    ${open.length > 0 ? open.map(card) : markup`<p class="faint">None.</p>`}
    ${folded(counted(rest.length, 'more finding'), rest.map(card))}
    ${folded(`${fixed?.length} fixed since the baseline`, fixed?.map(fixedCard) ?? [])}
    ${folded(`${known.length} known from the baseline`, known.map(card))}
    ${folded(`${suppressed.length} suppressed`, suppressed.map(card))}
  </section>`;
}
