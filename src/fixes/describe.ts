// A search's result in words, and as the report has it.
import { structuredPatch } from 'diff';
import { dump } from 'js-yaml';
import type { Fix } from './fix';
import { type Checked, type PatchedObject, patchedObjects, type Plan, restartedBy } from './plan';
import type { SearchResult } from './search';
import { asWritten } from '../inventory/catalog';
import { idOfObject } from '../kinds/kind-info';
import type { KubeObject } from '../kubernetes/types';
import type { Edit, FieldPath } from '../rules/edits/edit';
import type { Finding } from '../rules/finding';
import { isMapping } from '../support/values';
import { counted } from '../support/words';

/** Edits that did not help are named only as far as a reader gets through them. */
const TRIED_SHOWN = { edits: 3, characters: 240 };
const MOST_SENTENCES = 3;
const SENTENCE_BREAK = /(?<=[.?]) /;
const MAY_NOT_BE_LEAST = 'The search reached its limit, so a smaller change may do.';

/** For lists in which each item is a clause. */
function inSeries(clauses: readonly string[]): string {
  return clauses.length > 1 ? `${clauses.slice(0, -1).join(', ')}, and ${clauses.at(-1)}` : clauses.join('');
}

/** A remark on the search gives way to what the reader must do. */
function withRemark(advice: string, remark: string): string {
  if (advice === '') return remark;
  return advice.split(SENTENCE_BREAK).length < MOST_SENTENCES ? `${advice} ${remark}` : advice;
}

/** No caution may be left out, so where they are too many they become the clauses of one sentence. */
function withCautions(advice: string, cautions: readonly string[]): string {
  const sentences = cautions.flatMap((caution) => caution.split(SENTENCE_BREAK));
  if (sentences.length < MOST_SENTENCES) return [advice, ...sentences].join(' ');
  const clauses = sentences.map((sentence) => sentence[0].toLowerCase() + sentence.slice(1, -1));
  return `${advice} Take care: ${clauses.join('; ')}.`;
}

export function cautionsOf(edits: readonly Edit[]): string[] {
  return [...new Set(edits.flatMap(({ caution }) => caution ?? []))];
}

export function planInWords(plan: Plan, { object, group }: Finding, { analysis }: Checked, cutShort = false): string {
  const { edits, addNodes } = plan;
  const nodes = addNodes.map(({ like, count }) => {
    const zone = analysis.nodes.find(({ name }) => name === like)?.zone;
    return `${counted(count, 'node')} like ${like}${zone === undefined ? '' : ` in zone ${zone}`}`;
  });
  const isWorkload = (id: string): boolean => analysis.context.workloads.some(({ subject }) => subject.id === id);
  const needsName = (edit: Edit): boolean =>
    edit.others === undefined &&
    (edit.object !== object || group !== undefined) &&
    isWorkload(edit.object) &&
    !edit.create;
  const text = inSeries([
    ...(nodes.length > 0 ? [`add ${nodes.join(', ').replace(/, (?=[^,]*$)/, ' and ')}`] : []),
    ...edits.map((edit) => (needsName(edit) ? `in ${edit.object}, ${edit.words}` : edit.words)),
  ]);
  const advice = withCautions(`${text[0].toUpperCase()}${text.slice(1)}.`, cautionsOf(edits));
  return cutShort ? withRemark(advice, MAY_NOT_BE_LEAST) : advice;
}

function whyNoFix({ tried, triedNodes, cutShort, offer }: SearchResult, hadLessEffort: boolean): string {
  const fits = (index: number): boolean => tried.slice(0, index + 1).join('; ').length <= TRIED_SHOWN.characters;
  const named = tried.slice(0, TRIED_SHOWN.edits).filter((_, index) => index === 0 || fits(index));
  const more = tried.length > named.length ? [counted(tried.length - named.length, 'more edit')] : [];
  const all = [...named, ...more, ...(triedNodes ? ['add nodes like those that it may use'] : [])];
  const inVain = `Nothing that was tried mends it without doing other harm (${all.join('; ')})`;
  if (!cutShort) return all.length > 0 ? `${inVain}.` : "No fix was tried, as the choice is the owner's.";
  const search = all.length > 0 ? `${inVain}, and the search` : 'The search for a proven fix';
  const mayNeedNodes = all.length > 0 && !triedNodes && offer.nodesFor !== undefined && offer.lost === undefined;
  const further = hadLessEffort ? '--fail-on warning' : 'fewer findings or pods';
  return `${search} reached its limit${mayNeedNodes ? ' before it tried more nodes' : ''}; it goes further with ${further}.`;
}

/** The remedy where there is no fix. Once the search has rejected something, the rule's advice may name just that. */
export function adviceWithoutFix({ remedy }: Finding, result: SearchResult, hadLessEffort = false): string {
  const { tried, triedNodes, offer } = result;
  const advice = tried.length > 0 || triedNodes ? (offer.otherwise ?? '') : remedy;
  return withRemark(advice, whyNoFix(result, hadLessEffort));
}

/** Only what lies along the paths, so that a diff shows no env value or other neighbour. Items of a list stay whole. */
function along(value: unknown, paths: readonly FieldPath[]): unknown {
  if (!isMapping(value) || paths.some(({ length }) => length === 0)) return value;
  const kept = Object.entries(value).flatMap(([key, inner]) => {
    const below = paths.filter(([first]) => first === key).map(([, ...rest]) => rest);
    if (below.length === 0) return [];
    const containers = key === 'containers' && Array.isArray(inner) ? inner : undefined;
    const shown = containers?.map((each) => along(each, [['name'], ...below.map(([, ...rest]) => rest)]));
    return [[key, shown ?? along(inner, below)]];
  });
  return Object.fromEntries(kept);
}

/** Without `before` the object is new. */
function diffOf(id: string, before: unknown, after: unknown): string {
  // A map that is empty only because the rest is not shown would read as a change.
  const textOf = (value: unknown): string => (value ? yamlOf(value).replace(/: \{\}$/gm, ':') : '');
  const { hunks } = structuredPatch(id, id, textOf(before), textOf(after), '', '', { context: Infinity });
  return [`--- ${before ? id : '/dev/null'}`, `+++ ${id}`, ...hunks.flatMap(({ lines }) => lines)].join('\n');
}

function diffOfPatch({ subject, object, changes }: PatchedObject): string {
  const paths = [['kind'], ...changes.map(({ path }) => path)];
  return diffOf(subject.id, along(asWritten(subject), paths), along(object, paths));
}

export function fixOf(plan: Plan, base: Checked): Fix {
  const patched = patchedObjects(plan, base);
  const create = plan.edits.flatMap((edit) => edit.create ?? []);
  const restart = restartedBy(plan);
  const diffOfNew = (object: KubeObject): string => diffOf(idOfObject(object, base.input.namespace), undefined, object);
  const diffs = [...patched.map(diffOfPatch), ...create.map(diffOfNew)];
  return {
    patches: patched.map(({ subject, patch }) => ({ object: subject.id, patch })),
    create,
    addNodes: [...plan.addNodes],
    ...(restart.length > 0 && { restart }),
    ...(diffs.length > 0 && { diff: diffs.join('\n') }),
  };
}

export function yamlOf(value: unknown): string {
  return dump(value, { lineWidth: -1, noRefs: true, skipInvalid: true });
}
