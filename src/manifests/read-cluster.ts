import { basename, dirname, extname } from 'node:path';
import { abridge } from './abridge';
import { Dump } from './dump';
import { displayName, filesUnder, isFolder, readBytes } from './files';
import { InputError } from './input-error';
import { isMapping } from '../support/values';
import { DUMPED_KINDS } from './shapes/cluster';
import { type KnownKind, resourceOf } from './shapes/kinds';
import type { ParsedValue, ReadOptions } from './syntax/documents';
import { readObjects } from './syntax/objects';
import { NEWLINE } from './syntax/piece';

export type DumpKind = 'Node' | 'Pod';

/** How the lines start that kubectl writes to standard error. */
const KUBECTL_MESSAGE =
  /^(Warning: |Error from server|error: |Unable to connect to the server|The connection to the server |No resources found|[IWE]\d{4} \d\d:)/;
const FIRST_LETTERS = new Set([...'WEeUTNI'].map((letter) => letter.charCodeAt(0)));

/** Such a line can pass for YAML, or break it far from where it stands. */
function refuseKubectlMessages(file: string, bytes: Buffer): void {
  let start = 0;
  for (let line = 1; start < bytes.length; line++) {
    const match = FIRST_LETTERS.has(bytes[start])
      ? KUBECTL_MESSAGE.exec(bytes.toString('latin1', start, start + 40))
      : null;
    if (match !== null) {
      throw InputError.at(
        file,
        line,
        `this line ("${match[1].trim()} …") is a message from kubectl, not a part of the dump. ` +
          'Make the dump again without 2>&1, and see that it lists all that it should.',
      );
    }
    start = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
  }
}

/** kubectl and `snapshot` write a List's `apiVersion` before its items, and its `kind` after them. */
function refuseIfCutShort({ value, file, line }: ParsedValue): void {
  if (!isMapping(value) || value.apiVersion === undefined || value.kind !== undefined) return;
  throw InputError.at(
    file,
    line,
    'this List ends before its "kind: List" line, so the dump was cut short. Make it again.',
  );
}

function refusal(file: string, wanted: readonly DumpKind[], other: ParsedValue | undefined): InputError {
  const what = wanted.map((kind) => `${kind}s`).join(' or ');
  const fix = `Give it what this prints: kubectl get ${wanted.join('s,').toLowerCase()}s${wanted.includes('Pod') ? ' -A' : ''} -o yaml`;
  if (other === undefined) return new InputError(`${file}: holds no ${what}. ${fix}`);
  const kind = isMapping(other.value) ? other.value.kind : undefined;
  const isKind = typeof kind === 'string' && /^[A-Z][A-Za-z]{0,62}$/.test(kind);
  const found = isKind ? `a ${kind}. Are the files given the wrong way round?` : 'no Kubernetes object.';
  return InputError.at(file, other.line, `the file holds no ${what}; here is ${found} ${fix}`);
}

interface FileContents {
  readonly kinds: ReadonlySet<string | undefined>;
  readonly first?: ParsedValue;
  readonly hasList: boolean;
}

export function readDumpFile(
  dump: Dump,
  path: string,
  wanted: readonly DumpKind[],
  options: ReadOptions,
): FileContents {
  const bytes = options.bytes ?? readBytes(path);
  refuseKubectlMessages(displayName(path), bytes);
  const looksLikePod = ({ spec }: Record<string, unknown>): boolean =>
    isMapping(spec) && ('containers' in spec || 'nodeName' in spec);
  const itemKind = (item: Record<string, unknown>): DumpKind => {
    if (wanted.length === 1) return wanted[0];
    return looksLikePod(item) ? 'Pod' : 'Node';
  };
  const contents = {
    kinds: new Set<string | undefined>(),
    first: undefined as ParsedValue | undefined,
    hasList: false,
  };
  const onList = (list: ParsedValue): void => {
    refuseIfCutShort(list);
    contents.hasList = true;
  };
  for (const entry of readObjects(path, { ...options, bytes, abridge, itemKind, onList })) {
    contents.kinds.add(dump.add(entry));
    contents.first ??= entry;
  }
  return contents;
}

/** The names that support bundles use, where they are not the resource's own. */
const BUNDLE_NAMES: Readonly<Record<string, string>> = {
  pvs: 'persistentvolumes',
  pvcs: 'persistentvolumeclaims',
  resourcequota: 'resourcequotas',
  storage: 'storageclasses',
};

/** Custom kinds are left out: many projects have `clusters`. */
function builtInKindNamed(name: string): KnownKind | undefined {
  const plain = name.toLowerCase().replace(/[-_]/g, '');
  const known = DUMPED_KINDS.find((each) => resourceOf(each).split('.')[0] === (BUNDLE_NAMES[plain] ?? plain));
  return known?.apiVersions !== undefined || known?.group === '' ? known : undefined;
}

/** The kind that the folder of a bundle's file is named after, or else the file itself. */
function kindByPath(file: string): KnownKind | undefined {
  return builtInKindNamed(basename(dirname(file))) ?? builtInKindNamed(basename(file, extname(file)));
}

/** A bundle's collector leaves a file such as `pods-errors.json` for a kind that it could not list. */
function unlistedBy(file: string): KnownKind | undefined {
  const name = /^(.+)-errors\.json$/.exec(basename(file))?.[1];
  return name !== undefined && readBytes(file).includes('"') ? builtInKindNamed(name) : undefined;
}

/** A bundle holds much else besides objects, and some of its lists name no kinds. */
function readFolder(dump: Dump, folder: string, options: ReadOptions): void {
  for (const file of filesUnder(folder)) {
    const unlisted = unlistedBy(file);
    if (unlisted !== undefined) dump.unlisted.push(resourceOf(unlisted));
    const byPath = kindByPath(file);
    try {
      for (const entry of readObjects(file, { ...options, abridge, onList: byPath && refuseIfCutShort })) {
        const { value } = entry;
        if (!isMapping(value) || !isMapping(value.metadata) || value.metadata.name === undefined) continue;
        const isKindless = value.kind === undefined && byPath !== undefined;
        if (isKindless) Object.assign(value, { kind: byPath.kind, apiVersion: byPath.apiVersions?.[0] ?? 'v1' });
        dump.add(entry, true);
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (byPath === undefined) options.note(`Passed over ${error.message}`);
      else dump.unreadable.push({ what: file, reason: `It could not be read whole: ${error.message}` });
    }
  }
}

/** Reads dumps and folders of them. Between them they must hold one of the `wanted` kinds, or only an empty List. */
export function readDumps(paths: readonly string[], wanted: readonly DumpKind[], options: ReadOptions): Dump {
  const dump = new Dump();
  for (const path of paths) {
    if (isFolder(path)) {
      readFolder(dump, path, options);
      const isEmpty = dump.nodes.length + dump.pods.length === 0;
      if (isEmpty && paths.length === 1) throw refusal(path, wanted, undefined);
      continue;
    }
    const { kinds, first, hasList } = readDumpFile(dump, path, wanted, options);
    const hasOtherKinds = [...kinds].some((kind) => kind !== undefined);
    const useful =
      wanted.some((kind) => kinds.has(kind)) || kinds.has('Unlisted') || (paths.length > 1 && hasOtherKinds);
    if (!useful && (first !== undefined || !hasList)) throw refusal(displayName(path), wanted, first);
  }
  return dump;
}
