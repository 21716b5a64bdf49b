// What a row or a finding is found by. A key is an object's id, or a facet such as `rule:no-budget`.
import { groupIdOf, idOfRow } from '../../analysis/identity';
import type { Row } from '../../analysis/row';
import { parseObjectId } from '../../kubernetes/objects';
import type { Report } from '../model';
import { shareOf, sharedBy } from '../overview';
import type { ReportedFinding } from '../report';
import { type Content, markup } from './markup';

/** Room for it is there in any column. */
const LONGEST_WORD = 28;

export function shareKey(report: Report, name: string): string {
  return `${sharedBy(report)}:${name}`;
}

function distinct(keys: readonly (string | undefined)[]): string[] {
  return [...new Set(keys.filter((key) => key !== undefined))];
}

export function findingKeys(report: Report, finding: ReportedFinding): string[] {
  const { object, workloads = [], rule } = finding;
  const { namespace } = parseObjectId(object);
  const facets = [`rule:${rule}`, namespace && `namespace:${namespace}`, shareKey(report, shareOf(report, finding))];
  return distinct([object, ...workloads, groupIdOf(finding), ...facets]);
}

export function rowKeys(report: Report, row: Row, findings: readonly ReportedFinding[]): string[] {
  const facets = [`namespace:${row.namespace}`, shareKey(report, shareOf(report, row))];
  const others = findings.flatMap(({ object, rule, group }) => [group ? undefined : object, `rule:${rule}`]);
  return distinct([idOfRow(row), groupIdOf(row), ...(row.members ?? []), ...facets, ...others]);
}

export function hrefOf(key: string): string {
  return `#${new URLSearchParams({ find: key }).toString().replaceAll('%2F', '/')}`;
}

/** Text that breaks between its words, and inside one only where that is too long for any column. */
export function breakable(text: string): Content {
  const isLong = text.split(/[\s-]/).some(({ length }) => length > LONGEST_WORD);
  return isLong ? markup`<span class="long">${text}</span>` : text;
}

/** Shows only this object's findings, row and nodes. */
export function pickLink(id: string): Content {
  const parts = id.split(/(?<=\/)/);
  const scope = parts.slice(0, -1).map((part) => markup`${breakable(part)}<wbr>`);
  return markup`<a href="${hrefOf(id)}"><span class="faint">${scope}</span>${breakable(parts.at(-1)!)}</a>`;
}
