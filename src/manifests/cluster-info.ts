// What `kubectl cluster-info dump` writes: the nodes, then for each namespace seven Lists and its containers' logs.
import type { Dump } from './dump';
import type { Gap } from './gaps';
import { InputError } from './input-error';
import { listed } from '../support/words';
import { resourceOf } from './shapes/kinds';
import { NEWLINE } from './syntax/piece';

const LOG_START = '==== START logs for container ';

/** Early releases end with this. */
const LAST_LINE = 'Cluster info dumped to standard output';

/** Every cluster has default, kube-system, kube-public and kube-node-lease. */
const FEWEST_NAMESPACES = 4;

const LEFT_OUT = [
  { group: 'policy', kind: 'PodDisruptionBudget' },
  { group: 'apps', kind: 'StatefulSet' },
  { group: '', kind: 'PersistentVolume' },
  { group: '', kind: 'PersistentVolumeClaim' },
];

function countLines(bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) count++;
  return count;
}

/** The bytes with an empty line for each line of a log, so that the other lines keep their numbers. */
export function withoutLogs(file: string, bytes: Buffer): Buffer {
  const parts: Buffer[] = [];
  let from = 0;
  for (let start = bytes.indexOf(`\n${LOG_START}`); start >= 0; start = bytes.indexOf(`\n${LOG_START}`, from)) {
    const header = bytes.toString('latin1', start + 1, start + 1000).split(/\r?\n/, 1)[0];
    // A log need not end its last line, and may quote the marks of another.
    const footer = header.replace('START', 'END');
    const end = bytes.indexOf(footer, start, 'latin1');
    if (end < 0) {
      const line = countLines(bytes.subarray(0, start)) + 2;
      throw InputError.at(file, line, 'the log that starts here has no end, so the dump was cut short. Make it again.');
    }
    parts.push(bytes.subarray(from, start), Buffer.alloc(countLines(bytes.subarray(start, end)), NEWLINE));
    from = end + footer.length;
  }
  if (parts.length === 0) return bytes;
  const last = bytes.indexOf(`\n${LAST_LINE}`, from);
  return Buffer.concat([...parts, bytes.subarray(from, last < 0 ? bytes.length : last)]);
}

/** Whether a file with these Lists is all of such a dump, or the one that each namespace's folder has. */
export function isClusterInfo(file: string, listKinds: readonly unknown[]): boolean {
  const isStream = listKinds[0] === 'NodeList' && listKinds[1] === 'EventList';
  if (isStream && listKinds.at(-1) !== 'PodList') {
    throw new InputError(`${file}: ends before the pods of a namespace, so the dump was cut short. Make it again.`);
  }
  return isStream || /[\\/]replication-controllers\.(json|yaml)$/.test(file);
}

/** What such a dump never holds, unless other files make up for it. */
export function clusterInfoGap({ clusterInfoNamespaces, objects }: Dump): Gap | undefined {
  if (clusterInfoNamespaces === 0) return undefined;
  const missing = LEFT_OUT.filter(({ kind }) => !objects.some(({ object }) => object.kind === kind));
  const lacks = [
    ...(missing.length > 0 ? [`leaves out ${listed(missing.map(({ kind }) => `${kind}s`))}`] : []),
    ...(clusterInfoNamespaces < FEWEST_NAMESPACES ? ['was made without --all-namespaces'] : []),
  ];
  if (lacks.length === 0) return undefined;
  return {
    what: 'kubectl cluster-info dump',
    reason: `It ${lacks.join(', and ')}, so the drills ran on a part of the cluster. Use cdk8s-ha snapshot --context NAME.`,
    resources: missing.map(resourceOf),
  };
}
