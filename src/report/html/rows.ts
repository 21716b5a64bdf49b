// The page's table of workloads.
import { idOfRow } from '../../analysis/identity';
import { parseObjectId } from '../../kubernetes/objects';
import { groupBy } from '../../support/collections';
import { rowFinder } from '../harm';
import type { Report } from '../model';
import type { ReportedFinding } from '../report';
import { type Tone, type WorkloadRow, workloadTable } from '../table';
import { breakable, pickLink, rowKeys } from './keys';
import { type Content, markup } from './markup';
import { isError } from '../../rules/rule';

export interface PageRow extends WorkloadRow {
  /** The rules that have a finding on it, or on its budget or autoscaler, each with why it does not count. */
  readonly rules: readonly string[];
  readonly keys: readonly string[];
  readonly health: Tone;
}

const WORST_FIRST: readonly Tone[] = ['bad', 'weak', 'good'];

/** An error that is let through leaves no row green. */
function toneOf(finding: ReportedFinding): Tone {
  if (finding.suppressed) return isError(finding) ? 'weak' : 'good';
  return isError(finding) ? 'bad' : 'weak';
}

function ruleInWords({ rule, suppressed, baseline }: ReportedFinding): string {
  if (suppressed) return `${rule} (suppressed)`;
  return baseline === 'known' ? `${rule} (known)` : rule;
}

/** The workloads, the worst first, by their results and their findings. */
export function pageRows(report: Report): { headings: readonly string[]; rows: PageRow[] } {
  const rowsOfFinding = rowFinder(report);
  const links = report.findings.flatMap((finding) => rowsOfFinding(finding).map((row) => ({ row, finding })));
  const linksByRow = groupBy(links, ({ row }) => row);
  const switchedOff = groupBy(report.exceptions, ({ excuse, object }) => excuse === 'off' && object);
  const { headings, rows } = workloadTable(report);
  const judged = rows.map((row): PageRow => {
    const findings = linksByRow.get(row.workload)?.map(({ finding }) => finding) ?? [];
    const off = switchedOff.get(idOfRow(row.workload))?.map(({ rule }) => `${rule} (off)`) ?? [];
    const tones = [...row.cells.map(({ tone }) => tone), ...findings.map(toneOf), off.length > 0 && 'weak'];
    return {
      ...row,
      rules: [...new Set([...findings.filter((each) => toneOf(each) !== 'good').map(ruleInWords), ...off])],
      keys: rowKeys(report, row.workload, findings),
      health: WORST_FIRST.find((tone) => tones.includes(tone)) ?? 'good',
    };
  });
  return { headings, rows: judged.sort((a, b) => WORST_FIRST.indexOf(a.health) - WORST_FIRST.indexOf(b.health)) };
}

/** A list such as `zone-a=2 zone-b=1` breaks between its entries, and not at their hyphens. */
function wrapped(text: string): Content {
  if (!/^\S+=\d+( |$)/.test(text)) return breakable(text);
  return text.split(' ').map((entry, index) => markup`${index > 0 && ' '}<i>${breakable(entry)}</i>`);
}

function rowMarkup({ workload, cells, rules, health }: PageRow, headings: readonly string[]): Content {
  const { members, owner } = workload;
  const remarks = [
    members && `members ${members.map((id) => parseObjectId(id).name).join(', ')}`,
    owner && `owner ${owner}`,
  ];
  const about = remarks.filter(Boolean).join('; ');
  const results = cells
    .slice(1)
    .map(
      ({ text, tone }, index) => markup`<td data-label="${headings[index + 1]}" class="${tone}">${wrapped(text)}</td>`,
    );
  return markup`<tr class="is-${health}"><th scope="row">${pickLink(idOfRow(workload))}${
    about !== '' && markup`<small class="faint">${breakable(about)}</small>`
  }${rules.length > 0 && markup`<small class="${health}">${rules.join(', ')}</small>`}</th>${results}</tr>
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
