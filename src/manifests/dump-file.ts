// One file of a dump, and the signs that it is not whole.
import { isClusterInfo, withoutLogs } from './cluster-info';
import type { Dump } from './dump';
import { InputError } from './input-error';
import { isMapping } from '../support/values';
import type { ParsedValue, ReadOptions } from './syntax/documents';
import { type ObjectOptions, readObjects } from './syntax/objects';
import { NEWLINE } from './syntax/piece';

/** How the lines start that kubectl writes to standard error. */
const KUBECTL_MESSAGE =
  /^(Warning: |Error from server|error: |Unable to connect to the server|The connection to the server |No resources found|[IWE]\d{4} \d\d:)/;
const FIRST_LETTERS = new Set([...'WEeUTNI'].map((letter) => letter.charCodeAt(0)));

/** A line of kubectl's own in a dump. */
export class KubectlMessageError extends InputError {}

/** Such a line can pass for YAML, or break it far from where it stands. */
function refuseKubectlMessages(file: string, bytes: Buffer): void {
  let start = 0;
  for (let line = 1; start < bytes.length; line++) {
    const match = FIRST_LETTERS.has(bytes[start])
      ? KUBECTL_MESSAGE.exec(bytes.toString('latin1', start, start + 40))
      : null;
    if (match !== null) {
      throw new KubectlMessageError(
        `${file}:${line}: this line ("${match[1].trim()} …") is a message from kubectl, not a part of the dump. ` +
          'Make the dump again without 2>&1, and see that it lists all that it should.',
      );
    }
    start = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
  }
}

/** kubectl and `snapshot` write a List's `apiVersion` before its items, and its `kind` after them. */
function refuseIfCutShort({ value, file, line }: ParsedValue): void {
  if (!isMapping(value) || value.apiVersion === undefined || /list$/i.test(String(value.kind))) return;
  const isStump = value.kind === undefined && Object.keys(value).length === 1;
  if (!isStump && !('items' in value && (value.kind === undefined || value.metadata === undefined))) return;
  throw InputError.at(
    file,
    line,
    'this List ends before its "kind: List" line, so the dump was cut short. Make it again.',
  );
}

/** Why a value stands for objects that are not there. Undefined for any other. */
function whyIncomplete(value: unknown): string | undefined {
  if (!isMapping(value)) return undefined;
  if (value.kind === 'Status' && (value.apiVersion ?? 'v1') === 'v1') {
    const cause = typeof value.reason === 'string' && /^[A-Za-z]{1,40}$/.test(value.reason) ? ` (${value.reason})` : '';
    return `It holds the API server's error${cause} in place of a List, so the drills ran without those objects. Dump them again.`;
  }
  return 'items' in value && isMapping(value.metadata) && value.metadata.continue
    ? 'It holds one page of a longer List, as metadata.continue shows, so objects may be missing. Dump them with kubectl get, which joins the pages.'
    : undefined;
}

export interface DumpFileOptions extends ReadOptions, Pick<ObjectOptions, 'itemKind'> {
  readonly bytes: Buffer;

  /** What the file should hold, where its name or its request says so. */
  readonly resources?: readonly string[];

  /** Puts a value into the dump. */
  readonly add: (entry: ParsedValue) => void;
}

/** Reads a file into a dump, and says whether it holds a List. One that was cut short is an InputError. */
export function readDumpFile(dump: Dump, file: string, options: DumpFileOptions): { hasList: boolean } {
  const { resources, add } = options;
  const bytes = withoutLogs(file, options.bytes);
  refuseKubectlMessages(file, bytes);
  const listKinds: unknown[] = [];
  const inspect = (entry: ParsedValue): void => {
    refuseIfCutShort(entry);
    const reason = whyIncomplete(entry.value);
    if (reason !== undefined) dump.addGap({ what: file, reason, resources });
  };
  const onList = (list: ParsedValue): void => {
    inspect(list);
    listKinds.push(isMapping(list.value) ? list.value.kind : undefined);
  };
  for (const entry of readObjects(file, { ...options, bytes, onList })) {
    inspect(entry);
    add(entry);
  }
  if (isClusterInfo(file, listKinds)) {
    dump.clusterInfoNamespaces += listKinds.filter((kind) => kind === 'ReplicationControllerList').length;
  }
  return { hasList: listKinds.length > 0 };
}
