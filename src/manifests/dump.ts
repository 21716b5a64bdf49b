import { InputError } from './input-error';
import { LIMITS } from './limits';
import { replicaLimit } from './replica-limit';
import { apiGroupOf } from '../kinds/kind-info';
import { type Location, objectId, type SourcedObject } from '../kubernetes/objects';
import type { KubeObject, Node, Pod } from '../kubernetes/types';
import type { Unchecked } from '../kubernetes/unchecked';
import { groupBy } from '../support/collections';
import { isMapping } from '../support/values';
import { formatCount } from '../support/words';
import { meansKind } from '../validation/struct';
import { DUMPED_KINDS, UNLISTED, UNLISTED_KIND } from './shapes/cluster';
import { fit } from './shapes/fit';
import type { KnownKind } from './shapes/kinds';
import type { ParsedValue } from './syntax/documents';
import { subjectOf } from './syntax/objects';

const KINDS = new Map([...DUMPED_KINDS, UNLISTED_KIND].map((known) => [`${known.group} ${known.kind}`, known]));
const KINDS_BY_GROUP = groupBy([...DUMPED_KINDS, { group: '', kind: 'List' }], ({ group }) => group);

/** Other groups have a Node too. A misspelled kind is refused, or the cluster would lack that object without a word. */
function knownKindOf({ value, file, line }: ParsedValue): KnownKind | undefined {
  if (!isMapping(value) || typeof value.kind !== 'string') return undefined;
  const typed = value.kind;
  const group = apiGroupOf({ apiVersion: String(value.apiVersion ?? 'v1') });
  const known = KINDS.get(`${group} ${typed}`);
  const meant = known === undefined ? KINDS_BY_GROUP.get(group)?.find(({ kind }) => meansKind(typed, kind)) : undefined;
  if (meant !== undefined) throw InputError.at(file, line, `the kind of this object must be spelled ${meant.kind}.`);
  return known;
}

function idOf({ kind, metadata }: KubeObject): string {
  return objectId(kind, metadata?.namespace ?? '', metadata?.name ?? '');
}

export function sortedById<T>(items: readonly T[], objectOf: (item: T) => KubeObject): T[] {
  // A space sorts before every character of a name, so a namespace's objects stay together.
  const keyed = items.map((item) => ({ item, key: idOf(objectOf(item)).replaceAll('/', ' ') }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ item }) => item);
}

/** What `kubectl get` printed, cut down to what the check reads. */
export class Dump {
  public readonly nodes: Node[] = [];
  public readonly pods: Pod[] = [];

  /** Those of every other kind. */
  public readonly objects: SourcedObject[] = [];

  /** The resources that could not be listed. */
  public readonly unlisted: string[] = [];

  /** Files of a folder, and objects from a server, that could not be read. */
  public readonly unreadable: Unchecked[] = [];

  private readonly byId = new Map<string, SourcedObject>();
  private readonly countReplicas = replicaLimit();

  /** @param isFromServer The user cannot mend an object that does not fit, so it is left out rather than refused. */
  public constructor(private readonly isFromServer = false) {}

  public locate(object: KubeObject): Location | undefined {
    const found = this.byId.get(idOf(object));
    return found && { file: found.file, line: found.line };
  }

  /**
   * Adds an object of a kind that the check reads, and gives that kind.
   * @param mayRepeat Its source lists objects more than once, and not always at the same moment. The first counts.
   */
  public add(entry: ParsedValue, mayRepeat = false): string | undefined {
    const known = knownKindOf(entry);
    if (known === undefined) return undefined;
    const { kind } = known;
    const object = this.read(entry, known);
    if (object === undefined) return kind;
    const first = this.byId.get(idOf(object));
    if (first === undefined) {
      this.keep({ object, file: entry.file, line: entry.line });
    } else if (!mayRepeat && JSON.stringify(first.object) !== JSON.stringify(object)) {
      throw InputError.at(
        entry.file,
        entry.line,
        `${subjectOf(entry, kind)} is listed twice, differently. Remove one.`,
      );
    }
    return kind;
  }

  private read(entry: ParsedValue, { kind, shape }: KnownKind): KubeObject | undefined {
    try {
      return fit(entry, shape, false, () => subjectOf(entry, kind));
    } catch (error) {
      if (!this.isFromServer || !(error instanceof InputError)) throw error;
      const { metadata } = entry.value as KubeObject;
      const what = objectId(kind, metadata?.namespace, metadata?.name ?? '');
      this.unreadable.push({ what, reason: `It was left out: ${error.message}` });
      return undefined;
    }
  }

  private keep(sourced: SourcedObject): void {
    const { object, file, line } = sourced;
    this.byId.set(idOf(object), sourced);
    if (object.kind === UNLISTED.kind) {
      this.unlisted.push(object.metadata!.name!);
    } else if (object.kind === 'Node' || object.kind === 'Pod') {
      const [list, limit] = object.kind === 'Node' ? [this.nodes, LIMITS.nodes] : [this.pods, LIMITS.pods];
      if (list.push(object) > limit) {
        throw InputError.at(file, line, `there are more ${object.kind}s than the limit of ${formatCount(limit)}.`);
      }
    } else {
      this.countReplicas(sourced);
      this.objects.push(sourced);
    }
  }
}
