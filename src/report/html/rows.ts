// The page's table of workloads.
import { Severity } from '../../rules/finding';
import { cached } from '../../support/collections';
import type { AvailabilityReport, ReportedFinding } from '../report';
import { idOf, type Row, type Tone, workloadTable, worstRowsFirst } from '../table';
import { type Content, markup } from './markup';

export interface PageRow extends Row {
  /** Those on its object that are not suppressed. */
  readonly findings: readonly ReportedFinding[];
  readonly health: Tone;
}

const WORST_FIRST: readonly Tone[] = ['bad', 'weak', 'good'];

function healthOf({ cells }: Row, findings: readonly ReportedFinding[]): Tone {
  const tones = [
    ...cells.map(({ tone }) => tone),
    ...findings.map(({ severity }) => (severity === Severity.ERROR ? 'bad' : 'weak')),
  ];
  return WORST_FIRST.find((tone) => tones.includes(tone)) ?? 'good';
}

/** The workloads, the worst first, by their results and their findings. */
export function pageRows(report: AvailabilityReport): { headings: readonly string[]; rows: PageRow[] } {
  const byObject = new Map<string, ReportedFinding[]>();
  for (const finding of report.findings) {
    if (!finding.suppressed) cached(byObject, finding.object, () => []).push(finding);
  }
  const { headings, rows } = worstRowsFirst(workloadTable(report));
  const judged = rows.map((row) => {
    const findings = byObject.get(idOf(row.workload)) ?? [];
    return { ...row, findings, health: healthOf(row, findings) };
  });
  return { headings, rows: judged.sort((a, b) => WORST_FIRST.indexOf(a.health) - WORST_FIRST.indexOf(b.health)) };
}

/** Shows only this object's findings, row and nodes. */
export function pickLink(id: string): Content {
  const cut = id.lastIndexOf('/') + 1;
  const target = new URLSearchParams({ find: id }).toString().replaceAll('%2F', '/');
  return markup`<a href="#${target}"><span class="faint">${id.slice(0, cut)}</span>${id.slice(cut)}</a>`;
}

/** A list such as `zone-a=2 zone-b=1` breaks between its entries, and not at their hyphens. */
function wrapped(text: string): Content {
  return text.includes('=') ? text.split(' ').map((entry, index) => markup`${index > 0 && ' '}<i>${entry}</i>`) : text;
}

function rowMarkup({ workload, cells, findings, health }: PageRow, headings: readonly string[]): Content {
  const rules = [...new Set(findings.map(({ rule }) => rule))].join(', ');
  const results = cells
    .slice(1)
    .map(
      ({ text, tone }, index) => markup`<td data-label="${headings[index + 1]}" class="${tone}">${wrapped(text)}</td>`,
    );
  return markup`<tr class="is-${health}"><th scope="row">${pickLink(idOf(workload))}${
    rules !== '' && markup`<small class="${health}">${rules}</small>`
  }</th>${results}</tr>
  `;
}

export function workloadsSection(headings: readonly string[], rows: readonly PageRow[]): Content {
  return (
    rows.length > 0 &&
    markup`<section id="workloads"><h2>Workloads</h2>
    <table><thead><tr>${headings.map((heading) => markup`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => rowMarkup(row, headings))}</tbody></table></section>`
  );
}
