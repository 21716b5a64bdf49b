import { abridge } from './abridge';
import { displayName } from './files';
import { InputError } from './input-error';
import { LIMITS } from './limits';
import { formatCount } from '../support/words';
import { namespace, node, pod } from './shapes/cluster';
import { fit } from './shapes/fit';
import { meansKind } from '../validation/struct';
import { type ParsedValue, type ReadOptions } from './syntax/documents';
import { readObjects, subjectOf } from './syntax/objects';
import type { SourcedObject } from '../kubernetes/objects';
import type { Node, Pod } from '../kubernetes/types';
import { isMapping } from '../support/values';

/** What `kubectl get` printed, cut down to names, labels and scheduling fields. */
export interface Dump {
  readonly nodes: Node[];
  readonly pods: Pod[];
  readonly namespaces: SourcedObject[];
}

export type DumpKind = 'Node' | 'Pod';

const CORE_KINDS = ['Pod', 'Node', 'Namespace'];

/** Other groups have a Node too. A misspelled kind is refused, or the cluster would lack that object without a word. */
function coreKindOf({ value, file, line }: ParsedValue): string | undefined {
  if (!isMapping(value) || typeof value.kind !== 'string' || String(value.apiVersion).includes('/')) return undefined;
  const typed = value.kind;
  if (CORE_KINDS.includes(typed)) return typed;
  const meant = [...CORE_KINDS, 'List'].find((kind) => meansKind(typed, kind));
  if (meant !== undefined) throw InputError.at(file, line, `the kind of this object must be spelled ${meant}.`);
  return undefined;
}

/** Adds objects to a list, once each, up to a limit. */
function collector<T extends Node | Pod>(list: T[], limit: number): (entry: ParsedValue, object: T) => void {
  const seen = new Map<string, T>();
  return (entry, object) => {
    const id = `${object.metadata?.namespace}/${object.metadata?.name}`;
    const first = seen.get(id);
    if (first !== undefined) {
      if (JSON.stringify(first) === JSON.stringify(object)) return;
      throw InputError.at(
        entry.file,
        entry.line,
        `${subjectOf(entry, object.kind)} is listed twice, differently. Remove one.`,
      );
    }
    seen.set(id, object);
    if (list.push(object) > limit) {
      throw InputError.at(
        entry.file,
        entry.line,
        `there are more ${object.kind}s than the limit of ${formatCount(limit)}.`,
      );
    }
  };
}

function refusal(file: string, wanted: readonly DumpKind[], other: ParsedValue | undefined): InputError {
  const what = wanted.map((kind) => `${kind}s`).join(' or ');
  const fix = `Give it what this prints: kubectl get ${wanted.join('s,').toLowerCase()}s${wanted.includes('Pod') ? ' -A' : ''} -o yaml`;
  if (other === undefined) return new InputError(`${file}: holds no ${what}. ${fix}`);
  const { kind } = isMapping(other.value) ? other.value : { kind: undefined };
  const found =
    typeof kind === 'string' && /^[A-Z][A-Za-z]{0,62}$/.test(kind)
      ? `a ${kind}. Are the files given the wrong way round?`
      : 'no Kubernetes object.';
  return InputError.at(file, other.line, `the file holds no ${what}; here is ${found} ${fix}`);
}

/** Reads dumps, of which each must hold one of the `wanted` kinds or else nothing but an empty List. */
export function readDumps(paths: readonly string[], wanted: readonly DumpKind[], options: ReadOptions): Dump {
  const dump: Dump = { nodes: [], pods: [], namespaces: [] };
  const addNode = collector(dump.nodes, LIMITS.nodes);
  const addPod = collector(dump.pods, LIMITS.pods);
  const itemKind = (item: Record<string, unknown>): DumpKind =>
    wanted.length === 1
      ? wanted[0]
      : isMapping(item.spec) && ('containers' in item.spec || 'nodeName' in item.spec)
        ? 'Pod'
        : 'Node';

  for (const path of paths) {
    const kinds = new Set<unknown>();
    let other: ParsedValue | undefined;
    let listed = false;
    for (const entry of readObjects(path, {
      ...options,
      abridge,
      itemKind,
      onList: () => {
        listed = true;
      },
    })) {
      const kind = coreKindOf(entry);
      const subject = (): string => subjectOf(entry, String(kind));
      kinds.add(kind);
      if (kind === 'Node') addNode(entry, fit(entry, node, false, subject));
      if (kind === 'Pod') addPod(entry, fit(entry, pod, false, subject));
      if (kind === 'Namespace') {
        dump.namespaces.push({ object: fit(entry, namespace, false, subject), file: entry.file, line: entry.line });
      }
      other ??= entry;
    }
    const useful = wanted.some((kind) => kinds.has(kind)) || (paths.length > 1 && kinds.has('Namespace'));
    if (!useful && (other !== undefined || !listed)) throw refusal(displayName(path), wanted, other);
  }
  return dump;
}
