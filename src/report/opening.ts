// What a report says right after its verdict: what failed it, and what else to mend.
import { isMissWithoutOutage, rowFinder } from './harm';
import { missInWords } from './misses';
import type { Report } from './model';
import type { ReportedFinding } from './report';
import { rowsOf } from './table';
import { activeFindings, failsCheck } from './verdict';
import { harmInWords } from './words';
import { groupIdOf } from '../analysis/identity';
import { ruleWithId } from '../rules/checks';
import { isError } from '../rules/rule';
import { groupBy } from '../support/collections';
import { listed } from '../support/words';

/** A report with no more than these is read at a glance. */
const SHORT = { findings: 3, rows: 10 };
const MOST_ITEMS = { first: 5, second: 3 };

/** Objects to which one rule foretells the same harm. */
export interface OpeningItem {
  readonly objects: readonly string[];
  readonly why: string;
}

export interface OpeningList {
  readonly title: string;
  readonly items: readonly OpeningItem[];

  /** How many objects the items leave out. */
  readonly rest: number;
}

const objectOf = (finding: ReportedFinding): string => groupIdOf(finding) ?? finding.object;

/** The harm of the first, with the cause that all share in place of its own chain. */
function forSeveral({ because }: ReportedFinding, harm: string | undefined): string | undefined {
  return harm && `${harm.split(': ')[0]}, or the like${because ? `, because of ${because.at(-1)}` : ''}`;
}

function itemsOf(report: Report, findings: readonly ReportedFinding[]): OpeningItem[] {
  const rowsOfFinding = rowFinder(report);
  const harmOf = (finding: ReportedFinding): string | undefined => {
    const [row] = rowsOfFinding(finding);
    return (isMissWithoutOutage(finding, row) ? missInWords(row, finding.loss) : undefined) ?? finding.impact;
  };
  const keyOf = (finding: ReportedFinding): string => {
    const { rule, harm, owner, because } = finding;
    return [rule, harm, owner, because?.at(-1), isMissWithoutOutage(finding, rowsOfFinding(finding)[0])].join();
  };
  return [...groupBy(findings, keyOf).values()].map((alike) => {
    const [first] = alike;
    const rule = ruleWithId(first.rule);
    const summary = rule?.summary.replace(/^\w(?![A-Z])/, (letter) => letter.toLowerCase()).slice(0, -1);
    const harm = new Set(alike.map(harmOf)).size === 1 ? harmOf(first) : forSeveral(first, harmOf(first));
    const what = harm ?? (first.harm === 'objective-missed' ? undefined : harmInWords(first)) ?? summary;
    const namesRule = what === first.rule.replace(/-/g, ' ');
    const marks = [!namesRule && first.rule, first.owner && `owner ${first.owner}`].filter(Boolean).join(', ');
    return { objects: [...new Set(alike.map(objectOf))], why: marks ? `${what} (${marks})` : `${what}` };
  });
}

function listOf(title: string, items: readonly OpeningItem[], most: number): OpeningList | undefined {
  const rest = new Set(items.slice(most).flatMap(({ objects }) => objects)).size;
  return items.length === 0 ? undefined : { title, items: items.slice(0, most), rest };
}

/** The findings that fail the check, and in a long report the objects with the most harm besides. */
export function openingOf(report: Report): { failedBy?: OpeningList; toMend?: OpeningList } {
  const active = activeFindings(report);
  const failing = active.filter((finding) => failsCheck(report, finding));
  const isShort = active.length <= SHORT.findings && rowsOf(report).length <= SHORT.rows;
  const grave = isShort ? [] : active.filter((finding) => finding.harm !== undefined || isError(finding));
  const told = new Set(failing.map(objectOf));
  const worstOfEach = [...groupBy(grave, objectOf)].flatMap(([object, [worst]]) => (told.has(object) ? [] : worst));
  const others = itemsOf(report, worstOfEach);
  if (failing.length === 0) return { toMend: listOf('Mend first', others, MOST_ITEMS.first) };
  return {
    failedBy: listOf('Failed by', itemsOf(report, failing), MOST_ITEMS.first),
    toMend: listOf('Also mend', others, MOST_ITEMS.second),
  };
}

export function itemInWords({ objects, why }: OpeningItem): string {
  return `${listed(objects)}: ${why}`;
}
