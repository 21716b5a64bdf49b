import { createHash } from 'node:crypto';
import { SCRIPT } from './script';
import { STYLE } from './style';
import { zonesAmong } from '../../kubernetes/zones';
import { counted } from '../../support/words';
import type { AvailabilityReport, ReportedFinding } from '../report';
import { workloadTable } from '../table';
import { activeFindings, notesOf, summary, verdictOf } from '../verdict';

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

/** What the script draws. Nodes and zones are referred to by index, which keeps a large cluster's page small. */
function pageData({ nodes = [], workloads }: AvailabilityReport, zones: readonly string[]): object {
  const zoneIndex = new Map<string | undefined, number>(zones.map((zone, index) => [zone, index]));
  const nodeIndex = new Map(nodes.map(({ name }, index) => [name, index]));
  const indexed = (placement: Iterable<[string, number]>): number[][] =>
    [...placement].filter(([node]) => nodeIndex.has(node)).map(([node, pods]) => [nodeIndex.get(node)!, pods]);
  return {
    zones,
    nodes: nodes.map(({ name, zone }) => ({ name, zone: zoneIndex.get(zone) })),
    workloads: workloads.map((result) => ({
      name: `${result.namespace}/${result.name}`,
      replicas: result.replicas,
      placement: indexed(Object.entries(result.placement ?? {})),
      recovered: Object.fromEntries(
        Object.entries(result.recovered ?? {}).map(([zone, pods]) => [zoneIndex.get(zone), pods]),
      ),
      losses: [],
    })),
  };
}

function cluster(report: AvailabilityReport): string {
  const zones = zonesAmong(report.nodes ?? []);
  const options = report.workloads.map(
    (result) => `<option>${escape(`${result.kind}/${result.namespace}/${result.name}`)}</option>`,
  );
  return `<h2>Cluster</h2>
<div class="controls">
<select id="workload" aria-label="Workload"><option>All workloads</option>${options.join('')}</select>
<button type="button">Every zone up</button>${zones.map((zone) => `<button type="button">Fail ${escape(zone)}</button>`).join('')}
</div>
<p id="status" role="status"></p><div id="zones"></div><p id="legend" class="faint"></p>
<noscript>The drawing of the cluster needs JavaScript.</noscript>
<script id="data" type="application/json">${JSON.stringify(pageData(report, zones)).replaceAll('<', '\\u003c')}</script>`;
}

function table(report: AvailabilityReport): string {
  const { headings, rows } = workloadTable(report);
  const body = rows.map(
    (row) =>
      `<tr>${row.cells.map(({ text, tone }) => `<td${tone ? ` class="${tone}"` : ''}>${escape(text)}</td>`).join('')}</tr>`,
  );
  return `<h2>Workloads</h2>
<div class="scroll" tabindex="0"><table><thead><tr>${headings.map((heading) => `<th>${heading}</th>`).join('')}</tr></thead><tbody>
${body.join('\n')}
</tbody></table></div>`;
}

function finding({ rule, severity, object, file, line, message, remedy, reason }: ReportedFinding): string {
  const advice = reason === undefined ? `<b>Fix:</b> ${escape(remedy)}` : `<b>Suppressed:</b> ${escape(reason)}`;
  return `<article class="finding ${reason === undefined ? severity : 'faint'}">
<h3>${severity}: ${rule} <code>${escape(object)} &middot; ${escape(file)}:${line}</code></h3><p>${escape(message)}</p><p>${advice}</p></article>`;
}

/** The report as one page that loads nothing. */
export function formatHtml(report: AvailabilityReport): string {
  const verdict = verdictOf(report);
  const suppressed = report.findings.filter((reported) => reported.suppressed);
  const notes = notesOf(report);
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${createHash('sha256').update(SCRIPT).digest('base64')}'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>${verdict}: availability check</title>
<style>${STYLE}</style>
</head>
<body>
<header><h1>Availability check</h1><span class="badge ${report.passed ? 'good' : 'bad'}">${verdict}</span><span class="faint">${escape(summary(report))}</span></header>
${report.drilled ? cluster(report) : ''}
${table(report)}
<h2>Findings</h2>
${activeFindings(report).map(finding).join('\n') || '<p class="good">None.</p>'}
${suppressed.length > 0 ? `<details><summary>${counted(suppressed.length, 'suppressed finding')}</summary>${suppressed.map(finding).join('\n')}</details>` : ''}
${notes.length > 0 ? `<h2>Notes</h2><ul>${notes.map((note) => `<li>${escape(note)}</li>`).join('')}</ul>` : ''}
${report.drilled ? `<script>${SCRIPT}</script>` : ''}
</body>
</html>
`;
}
