// The page's findings: what is worst, and what to change.
import { sumOf } from '../../support/collections';
import { counted, fileAndLine } from '../../support/words';
import { type Cause, causesOf, leading, objectsInWords, type Symptom } from '../causes';
import type { Report } from '../model';
import type { ReportedFinding } from '../report';
import { activeFindings, knownFindings, suppressedFindings } from '../verdict';
import { marksOf, placeOf, remedyLabel } from '../words';
import { findingKeys, pickLink } from './keys';
import { type Content, folded, markup } from './markup';
import { isError } from '../../rules/rule';

/** Causes beyond these are folded, so that the table and the cluster stay within reach. */
const OPEN = { most: 10, least: 4 };
const OPEN_OBJECTS = 5;

function codeBlock(text: string | undefined, classOf?: (line: string) => string | undefined): Content {
  const lines = text?.trimEnd().split('\n');
  return lines && markup`<pre>${lines.map((line) => markup`<span class="${classOf?.(line)}">${line}</span>`)}</pre>`;
}

function diffClass(line: string): string | undefined {
  if (/^(\+\+\+|---|@@) /.test(line)) return 'faint';
  return { '+': 'added', '-': 'removed' }[line[0]];
}

function advice({ findings: [first], remedy, props }: Cause, diff?: Content): Content {
  const { suppressed, suppressedBy, reason } = first;
  if (suppressed) {
    const by = suppressedBy === 'annotation' ? 'an annotation' : 'an ignore entry';
    return markup`<p class="fix"><b>Suppressed by ${by}:</b> ${reason}</p>`;
  }
  return markup`<div class="fix"><p><b>${remedyLabel(first)}:</b> ${remedy}</p>
    ${codeBlock(props)}${diff}</div>`;
}

/** The script shows and counts what has these. */
function foundBy(report: Report, finding: ReportedFinding): Content {
  return markup`data-object="${finding.object}" data-keys="${JSON.stringify(findingKeys(report, finding))}"`;
}

function place(finding: ReportedFinding): Content {
  const marks = marksOf(finding).map(([label, value]) => markup`, ${label} <code>${value}</code>`);
  return markup`<span class="place faint"><code>${fileAndLine(placeOf(finding))}</code>${marks}</span>`;
}

function symptomList(report: Report, { message, findings }: Symptom): Content {
  const items = findings.map((finding) => {
    const diff = finding.fix?.diff !== undefined && folded('Its patch', [codeBlock(finding.fix.diff, diffClass)]);
    return markup`<li ${foundBy(report, finding)}>${pickLink(finding.object)} ${place(finding)}${diff}</li>`;
  });
  const rest = items.slice(OPEN_OBJECTS);
  return markup`<div class="symptom"><p>${message}</p><ul>${items.slice(0, OPEN_OBJECTS)}</ul>
    ${fold(markup`<ul>${rest}</ul>`, rest.length, 'more', false)}</div>`;
}

function card(report: Report, cause: Cause): Content {
  const { findings, symptoms } = cause;
  const [first] = findings;
  const { rule, severity, object, baseline, suppressed } = first;
  const tone = isError(first) ? 'bad' : 'weak';
  const heading = (subject: Content): Content => markup`<h3><span class="tag ${tone}">${severity}</span>
    ${baseline && markup`<span class="tag">${baseline}</span>`} ${subject} <code>${rule}</code></h3>`;
  const classes = suppressed ? 'finding' : `finding is-${tone}`;
  if (findings.length === 1) {
    return markup`<article class="${classes}" ${foundBy(report, first)}>${heading(pickLink(object))}
      <p>${symptoms[0].message}</p>${advice(cause, codeBlock(first.fix?.diff, diffClass))}<p>${place(first)}</p></article>`;
  }
  return markup`<article class="${classes} shared">${heading(objectsInWords(findings))}
    ${symptoms.map((symptom) => symptomList(report, symptom))}${advice(cause)}</article>`;
}

function fixedCard(report: Report, finding: ReportedFinding): Content {
  return markup`<article class="finding is-good" ${foundBy(report, finding)}>
    <h3><span class="tag good">fixed</span> ${finding.object} <code>${finding.rule}</code></h3></article>`;
}

/** The script keeps the count to what a search shows. Findings that are set apart keep their title then. */
function fold(body: Content, count: number, title: string, isApart = true): Content {
  return (
    count > 0 &&
    markup`<details class="fold counted ${isApart && 'apart'}"><summary><span>${count}</span> ${title}</summary>${body}</details>`
  );
}

function noneInWords({ exceptions }: Report): Content {
  const count = counted(exceptions.length, 'error');
  return exceptions.length === 0
    ? markup`<p id="none" class="faint">None.</p>`
    : markup`<p id="none" class="weak">None that count, with ${count} let through.</p>`;
}

export function findingsSection(report: Report): Content {
  const { fixed } = report;
  const cards = (causes: readonly Cause[]): Content[] => causes.map((cause) => card(report, cause));
  const apart = (findings: readonly ReportedFinding[], title: string): Content =>
    fold(cards(causesOf(findings)), findings.length, title);
  const gone = fixed?.map((finding) => fixedCard(report, finding)) ?? [];
  const active = causesOf(activeFindings(report));
  const open = leading(active, OPEN.most, OPEN.least);
  const rest = active.filter((cause) => !open.includes(cause));
  const more = sumOf(rest, ({ findings }) => findings.length);
  return markup`<section id="findings"><h2>${fixed === undefined ? 'Findings' : 'New and worse findings'}</h2>
    ${open.length > 0 ? cards(open) : noneInWords(report)}
    ${fold(cards(rest), more, more === 1 ? 'more finding' : 'more findings', false)}
    ${fold(gone, gone.length, 'fixed since the baseline')}
    ${apart(knownFindings(report), 'known from the baseline')}
    ${apart(suppressedFindings(report), 'suppressed')}
  </section>`;
}
