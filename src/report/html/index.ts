// The page answers a reviewer's questions in their order: did it pass, what is worst, what do I change, and what if.
import { createHash } from 'node:crypto';
import { capacityLines, capacityTable } from '../capacity';
import { shownInWords } from '../event';
import { START_COMES_ON_TOP } from '../losses';
import type { Report } from '../model';
import { type OpeningList, openingOf } from '../opening';
import { exceptionLines, notesOf, summary, thresholdOf, toneOf, uncheckedLines, verdictOf } from '../verdict';
import { countsSection } from './counts';
import { findingsSection } from './findings';
import { breakable, pickLink } from './keys';
import { type Content, folded, Markup, markup } from './markup';
import { pageData } from './page-data';
import { pageRows, workloadsSection } from './rows';
import { scriptSource } from './script';
import { STYLE } from './style';

/** More would push the worst finding off a phone's first screen. */
const OPEN_REASONS = { passed: 3, failed: 1 };
const MOST_LINKS = 2;

function openingList(id: string, list: OpeningList | undefined): Content {
  const lines = list?.items.map(({ objects, why }) => {
    const links = objects.slice(0, MOST_LINKS).map((object, index) => markup`${index > 0 && ', '}${pickLink(object)}`);
    return markup`<li>${links}${objects.length > MOST_LINKS && ` and ${objects.length - MOST_LINKS} more`}: ${why}</li>`;
  });
  const rest = list && list.rest > 0 && markup`<li>and ${list.rest} more</li>`;
  return list && markup`<div id="${id}" class="opening"><b>${list.title}</b><ul>${lines}${rest}</ul></div>`;
}

function header(report: Report): Content {
  const { failedBy, toMend } = openingOf(report);
  const open = report.passed ? OPEN_REASONS.passed : OPEN_REASONS.failed;
  const caveat = (label: string, text: string): Content => markup`<p class="unchecked"><b>${label}:</b> ${text}</p>`;
  const exceptions = exceptionLines(report, Infinity).map((text) => caveat('Exception', text));
  const reasons = uncheckedLines(report).slice(0, open);
  const rest = uncheckedLines(report, Infinity).filter((text) => !reasons.includes(text));
  const line = (text: string): Content => caveat('Not checked', text);
  return markup`<header class="is-${toneOf(report)}">
    <h1><span class="faint">Availability check:</span> <span class="${toneOf(report)}">${verdictOf(report)}</span></h1>
    <p id="summary">${summary(report)}</p>
    ${openingList('failed-by', failedBy)}
    ${exceptions.slice(0, open)}${folded('More exceptions', exceptions.slice(open))}${reasons.map(line)}
    ${folded('More that was not checked', rest.map(line))}
    ${openingList('to-mend', toMend)}
  </header>`;
}

const FINDER = markup`<div id="finder" role="search" hidden>
  <input id="find" type="search" placeholder="Find a workload, namespace, node or rule"
    aria-label="Find a workload, namespace, node or rule"
    autocomplete="off" spellcheck="false">
  <label hidden>Lose <select id="lose" autocomplete="off"><option value="">nothing</option></select></label>
  <button id="show-all" type="button">Show all</button><span id="found" role="status"></span></div>`;

const EVENT = markup`<section id="event"><h2>What a loss does</h2>
  <noscript>The losses and the drawings need JavaScript.</noscript>
  <p id="status" role="status"></p><div id="losses"></div></section>`;

const NEEDS = markup`<section id="needs" hidden><h2>Needs</h2><p id="graph-part" class="faint"></p><div id="graph"></div>
  <p class="legend faint"><span class="line need"></span> needs <span class="line call"></span> calls, and may need
  <span class="line wait"></span> its new pods wait for <span class="line path"></span> the way to the cause</p></section>`;

const CLUSTER = markup`<section id="cluster"><h2>Cluster</h2><div id="zones"></div>
  <p class="legend faint"><span class="pod is-bad">an error, or a failed drill</span>
  <span class="pod is-weak">a warning, or hurt by a loss</span> <span class="pod is-good">neither</span>
  Click a node to lose it. Only the pods of this report's workloads are drawn, each workload under its own worst order of ties.
  ${START_COMES_ON_TOP}</p></section>`;

function shownSection({ event }: Report): Content {
  if (event === undefined) return false;
  const { title, lines } = shownInWords(event);
  return markup`<section id="shown"><h2>${title}</h2><ul>${lines.map((line) => markup`<li>${line}</li>`)}</ul></section>`;
}

function capacitySection(report: Report): Content {
  const [answer, ...rest] = capacityLines(report);
  const { headings, rows } = capacityTable(report);
  const cellsOf = ({ cells }: (typeof rows)[number]): Content =>
    cells.map(({ text }, column) => markup`<td data-label="${headings[column]}">${breakable(text)}</td>`);
  return (
    answer !== undefined &&
    markup`<section id="capacity"><h2>Capacity</h2><p><b>${answer}</b></p><ul>${rest.map((line) => markup`<li>${line}</li>`)}</ul>
    <table><thead><tr>${headings.map((heading) => markup`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => markup`<tr>${cellsOf(row)}</tr>`)}</tbody></table></section>`
  );
}

function footer(report: Report): Content {
  const { drilled, start, toolVersion } = report;
  const notes = notesOf(report);
  const from = start === 'live' ? 'the pods where they are' : 'a new install';
  return markup`${notes.length > 0 && markup`<section id="notes"><h2>Notes</h2><ul>${notes.map((note) => markup`<li>${note}</li>`)}</ul></section>`}
    <footer class="faint">${thresholdOf(report)} ${drilled && `The drills started from ${from}.`}
    Written by cdk8s-ha ${toolVersion}.</footer>`;
}

/** The report as one page that loads nothing. All but the cluster's drawing is there without the script. */
export function formatHtml(report: Report): string {
  const { headings, rows } = pageRows(report);
  const script = scriptSource();
  const scriptHash = createHash('sha256').update(script).digest('base64');
  const data = JSON.stringify(pageData(report, rows)).replaceAll('<', '\\u003c');
  return markup`<!doctype html>
    <html lang="en"><head><meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'">
    <title>${verdictOf(report)}: availability check</title>
    <style>${new Markup(STYLE)}</style></head>
    <body>${header(report)}
    <main>${FINDER}${shownSection(report)}${capacitySection(report)}${findingsSection(report)}${report.drilled && EVENT}${NEEDS}${report.drilled && CLUSTER}
    ${countsSection(report)}${workloadsSection(headings, rows)}</main>
    ${footer(report)}
    <script id="data" type="application/json">${new Markup(data)}</script>
    <script>${new Markup(script)}</script></body></html>
  `.source;
}
