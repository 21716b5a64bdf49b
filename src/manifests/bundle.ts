// A folder or an archive of dumps, such as a support bundle. It holds much else, and some of its objects name no kind.
import type { Dump } from './dump';
import { KubectlMessageError, readDumpFile } from './dump-file';
import { hasExtension } from './files';
import { type Gap, unlisted } from './gaps';
import { InputError } from './input-error';
import { isMapping } from '../support/values';
import { DUMPED_KINDS } from './shapes/cluster';
import { type KnownKind, resourceOf } from './shapes/kinds';
import { WithoutStrays } from './strays';
import type { ParsedValue, ReadOptions } from './syntax/documents';

export interface BundleFile {
  readonly path: string;
  read(): Buffer;
}

/** How much of a file of another form is looked at, to tell whether it holds objects. */
export const HEAD_BYTES = 512;

/** A file of any form, or a link to something that is not there. */
export type BundleEntry =
  (BundleFile & { readonly isDeadLink?: false; head(): Buffer }) | { readonly path: string; readonly isDeadLink: true };

/** kubectl's short names, and those that support bundles use. */
const SHORT_NAMES: Readonly<Record<string, string>> = {
  deploy: 'Deployment',
  ds: 'DaemonSet',
  hpa: 'HorizontalPodAutoscaler',
  pdb: 'PodDisruptionBudget',
  pv: 'PersistentVolume',
  pvc: 'PersistentVolumeClaim',
  sts: 'StatefulSet',
  svc: 'Service',
};

/** Custom kinds are left out: many projects have `clusters`. */
const KINDS_BY_NAME = new Map(
  DUMPED_KINDS.filter(({ group, apiVersions }) => group === '' || apiVersions !== undefined).flatMap((known) => {
    const short = Object.keys(SHORT_NAMES).filter((name) => SHORT_NAMES[name] === known.kind);
    const names = [known.kind.toLowerCase(), ...short].flatMap((name) => [name, `${name}s`]);
    return [...names, resourceOf(known).split('.')[0], resourceOf(known)].map((name) => [name, known] as const);
  }),
);

function kindNamed(name = ''): KnownKind | undefined {
  return KINDS_BY_NAME.get(name.toLowerCase().replace(/[-_]/g, ''));
}

/** The kind that a file's folder, or else the file, is named after. An object's own name and namespace say nothing. */
function kindByPath(path: string, { name, namespace }: Record<string, unknown> = {}): KnownKind | undefined {
  const [file, ...folders] = path
    .replace(/\.\w+$/, '')
    .split(/[\\/]/)
    .reverse();
  if (file !== name) return kindNamed(folders[0]) ?? kindNamed(file);
  const above = folders.slice(folders[0] === name && folders[1] !== namespace ? 1 : 0);
  return (above[0] === namespace ? kindNamed(above[1]) : undefined) ?? kindNamed(above[0]);
}

/** Whether a file that cannot be read may hold what the check reads. Only one that shows other content does not. */
function mayHoldObjects(bytes: Buffer): boolean {
  const text = bytes.toString('latin1', 0, 2 ** 20).replace(/^#.*|\0/gm, '');
  const isRead = (kind: string): boolean => DUMPED_KINDS.some((known) => known.kind === kind);
  // Those further in belong to references, such as an owner's.
  const named = [...text.matchAll(/^(.*?)\bkind"?: *"?(\w+)(?=\W)/gm)];
  const outermost = named.reduce((least, [, before]) => Math.min(least, before.length), Infinity);
  const kinds = named.filter(([, before]) => before.length === outermost).map(([, , kind]) => kind);
  if (/\wList$/.test(kinds[0] ?? '')) return isRead(kinds[0].slice(0, -'List'.length));
  if (/(^|")items"?:/m.test(text)) return true;
  return kinds.length > 0 ? kinds.some(isRead) : /apiVersion|metadata|"kind/.test(text) || !text.includes(':');
}

/** Puts an object into the dump. */
type Keep = (entry: ParsedValue) => void;

/** One of several files or requests, whose faults leave a gap in the dump and do not stop the reading. */
export function readPart(dump: Dump, file: BundleFile, options: ReadOptions, keep: Keep, requested?: KnownKind): void {
  const { path } = file;
  const expected = requested ?? kindByPath(path);
  const resources = expected && [resourceOf(expected)];
  let bytes: Buffer = Buffer.alloc(0);
  let values = 0;
  let objects = 0;
  const add = (entry: ParsedValue): void => {
    const { value } = entry;
    // Text that is no JSON, such as a table or the start of a key, reads as YAML's plain text.
    if (typeof value !== 'string' || /^\s*"/.test(bytes.toString('latin1', 0, 10))) values++;
    if (!isMapping(value) || !isMapping(value.metadata) || (value.kind ?? value.metadata.name) === undefined) return;
    const implied = value.kind === undefined ? (requested ?? kindByPath(path, value.metadata)) : undefined;
    if (implied !== undefined) {
      Object.assign(value, { kind: implied.kind, apiVersion: implied.apiVersions?.[0] ?? 'v1' });
    }
    objects++;
    keep(entry);
  };

  try {
    bytes = file.read();
    const { hasList } = readDumpFile(dump, path, { ...options, bytes, resources, add });
    // Go writes an empty list as null.
    if (hasList || objects > 0 || /^null\s*$/.test(bytes.toString('latin1', 0, 10))) return;
    if (expected === undefined && (values > 0 || !mayHoldObjects(bytes))) return;
    const cause = bytes.length === 0 ? 'It is empty' : 'It holds no List and no object';
    dump.addGap({
      what: path,
      reason: `${cause}, so the drills ran without what it should hold. Dump that again.`,
      resources,
    });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (expected !== undefined || error instanceof KubectlMessageError || mayHoldObjects(bytes)) {
      dump.addGap({ what: path, reason: `It could not be read whole: ${error.message}`, resources });
    } else {
      options.note(`Passed over ${error.message}`);
    }
  }
}

/** Bundles that never hold a whole cluster, and a file by which each is known. */
const PARTIAL_BUNDLES = [
  {
    file: /(^|\/)(insights-operator\/gathers|config\/node\/[^/]+)\.json$/,
    what: 'insights-operator archive',
    has: "only some of a workload's pods, none of their owners, few budgets, and masked node labels",
  },
  {
    file: /(^|\/)cluster-scoped-resources\/core\/nodes\/[^/]+\.yaml$/,
    what: 'must-gather',
    has: "only the namespaces that it was asked for, which by default are OpenShift's own",
  },
];

/** YAML or JSON under a further suffix, and archives, which may hold anything. */
const PACKED_OBJECTS = /\.(json|ya?ml)(\.\w+|~)$|\.(jsonl|ndjson|tar|tar\.\w+|tgz|zip|7z)$/i;
const LOG = /(\.log(\.[\w-]+)*|logs?\.txt)$/i;

function startsAsObjects(head: () => Buffer): boolean {
  try {
    const bytes = head();
    return /^apiVersion:|"apiVersion":/m.test(bytes.toString('latin1')) && mayHoldObjects(bytes);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return true;
  }
}

/** What an entry that is not read may have held. Logs and the like leave no gap. */
function gapOfUnread(entry: BundleEntry, hasKind: (known: KnownKind) => boolean): Gap | undefined {
  const { path: what } = entry;
  const expected = kindByPath(what.replace(/(\.(json|ya?ml))?\.\w+$/i, '.json'));
  const resources = expected && [resourceOf(expected)];
  if (entry.isDeadLink) {
    const reason =
      'It is a link to something that is not in the dump. Put that in its place, as tar --dereference does.';
    return { what, reason, resources };
  }
  if (hasExtension(what) || LOG.test(what)) return undefined;
  const isOnlyOneOfKind = expected !== undefined && !hasKind(expected);
  if (!isOnlyOneOfKind && !PACKED_OBJECTS.test(what) && !startsAsObjects(entry.head)) return undefined;
  const reason = 'It may hold objects, and only .yaml, .yml and .json files are read. Unpack, rename or remove it.';
  return { what, reason, resources };
}

export function readBundle(dump: Dump, entries: readonly BundleEntry[], options: ReadOptions): void {
  const files = entries.flatMap((entry) => (!entry.isDeadLink && hasExtension(entry.path) ? entry : []));
  const strays = new WithoutStrays(dump);
  for (const file of files) {
    // A collector leaves a file such as `pods-errors.json` for a kind that it could not list.
    const failed = kindNamed(/([^\\/]+)-errors\.json$/.exec(file.path)?.[1].replace(/^storage$/, 'storageclasses'));
    if (failed === undefined) readPart(dump, file, options, (entry) => strays.add(entry));
    else if (file.read().includes('"')) dump.addGap(unlisted(resourceOf(failed)));
  }
  strays.finish();
  const paths = files.map(({ path }) => path.replaceAll('\\', '/'));
  for (const { file, what, has } of PARTIAL_BUNDLES) {
    const reason = `It has ${has}, so the drills ran on a part of the cluster. Use cdk8s-ha snapshot --context NAME.`;
    if (paths.some((path) => file.test(path))) dump.addGap({ what, reason });
  }
  // Early releases of the collector of support bundles did not ask for budgets. Later ones leave a List, if an empty one.
  const isSupportBundle = paths.some((path) => /(^|\/)cluster-resources\/nodes\.json$/.test(path));
  const kinds = new Set([
    ...[...dump.nodes, ...dump.pods, ...dump.objects.map(({ object }) => object)].map(({ kind }) => kind),
    ...paths.map((path) => kindByPath(path)?.kind),
  ]);
  const hasKind = ({ kind }: KnownKind): boolean => kinds.has(kind);
  const budgets = kindNamed('pdb')!;
  if (isSupportBundle && !hasKind(budgets)) dump.addGap(unlisted(resourceOf(budgets)));
  for (const entry of entries) {
    const gap = gapOfUnread(entry, hasKind);
    if (gap !== undefined) dump.addGap(gap);
  }
}
