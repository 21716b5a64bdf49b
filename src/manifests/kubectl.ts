// Reads a cluster with the user's own kubectl, which knows their credentials. It only ever runs `kubectl get`.
import { spawnSync } from 'node:child_process';
import { Dump } from './dump';
import { InputError } from './input-error';
import { formatBytes, LIMITS } from './limits';
import { readDumpFile } from './read-cluster';
import { DUMPED_KINDS } from './shapes/cluster';
import { resourceOf } from './shapes/kinds';
import type { ReadOptions } from './syntax/documents';

/** For each page of a list. Without it, a server that accepts a connection and never answers is waited for for ever. */
const REQUEST_TIMEOUT = '60s';

type Listing = Buffer | 'forbidden' | 'not served';

function list(context: string, resource: string): Listing {
  const args = [
    'get',
    resource,
    '--all-namespaces',
    '-o',
    'json',
    '--context',
    context,
    `--request-timeout=${REQUEST_TIMEOUT}`,
  ];
  const { error, status, stdout, stderr } = spawnSync('kubectl', args, {
    maxBuffer: LIMITS.fileBytes,
    stdio: ['inherit', 'pipe', 'pipe'],
  });
  const code = (error as NodeJS.ErrnoException | undefined)?.code;
  if (code === 'ENOENT') {
    throw new InputError('--context needs kubectl, which is not on the PATH. Install it, or give a dump as a file.');
  }
  if (code === 'ENOBUFS') {
    throw new InputError(
      `The ${resource} of context ${context} are over the limit of ${formatBytes(LIMITS.fileBytes)}.`,
    );
  }
  if (error !== undefined) throw new InputError(`kubectl could not be run (${code}).`);
  if (status === 0) return stdout;

  const message = stderr.toString().trim().split('\n').at(-1) ?? '';
  if (/is forbidden: .* cannot list /.test(stderr.toString())) return 'forbidden';
  if (message.includes("the server doesn't have a resource type") && resource !== 'nodes') return 'not served';
  throw new InputError(
    `kubectl could not list the ${resource} of context ${context}. Check the context, and that its server is up.\nkubectl said: ${message}`,
  );
}

/** All that the check reads of a cluster. `onResource` is called before each kind is listed. */
export function readContext(
  context: string,
  { note }: ReadOptions,
  onResource?: (resource: string, done: number, total: number) => void,
): Dump {
  const dump = new Dump(true);
  DUMPED_KINDS.forEach((kind, index) => {
    const resource = resourceOf(kind);
    onResource?.(resource, index, DUMPED_KINDS.length);
    const listing = list(context, resource);
    // Every cluster has the built-in kinds, so only a fault of its discovery can hide one.
    const isHidden = listing === 'not served' && (kind.group === '' || kind.apiVersions !== undefined);
    if (listing === 'forbidden' || isHidden) {
      dump.unlisted.push(resource);
    } else if (listing !== 'not served') {
      readDumpFile(dump, `<${context}>/${resource}`, ['Node', 'Pod'], { note, bytes: listing });
    }
  });
  if (dump.unlisted.includes('nodes') && dump.unlisted.includes('pods')) {
    throw new InputError(
      `The user of context ${context} may list neither nodes nor pods in all namespaces. Use one that may.`,
    );
  }
  return dump;
}
