// Reads a cluster with the user's own kubectl, which knows their credentials. It only ever runs `kubectl get`.
import { spawn } from 'node:child_process';
import { readPart } from './bundle';
import { Dump } from './dump';
import { unlisted } from './gaps';
import { InputError } from './input-error';
import { formatBytes, LIMITS } from './limits';
import { DUMPED_KINDS } from './shapes/cluster';
import { resourceOf } from './shapes/kinds';
import type { ParsedValue, ReadOptions } from './syntax/documents';

/** For each page of a list. Without it, a server that accepts a connection and never answers is waited for for ever. */
const REQUEST_TIMEOUT = '60s';

/** kubectl ends right after an error. What it says and then stays on for may be a prompt to sign in. */
const PROMPT_WAIT_MS = 500;
const MAX_ERROR_LINES = 20;

export interface ContextOptions extends Pick<ReadOptions, 'note'> {
  /** Takes what kubectl, or the plugin that signs the user in, has to say to the user. */
  readonly show: (text: string) => void;

  /** Called before each kind is listed. */
  readonly onResource: (resource: string, done: number, total: number) => void;
}

interface Outcome {
  readonly succeeded: boolean;
  readonly output: Buffer;
  readonly messages: string;
}

function kubectlGet(context: string, resource: string, show: ContextOptions['show']): Promise<Outcome> {
  const flags = ['--all-namespaces', '-o', 'json', '--context', context, `--request-timeout=${REQUEST_TIMEOUT}`];
  // Managed fields say what an apply leaves. Those of pods and their like are large, and say nothing.
  if (!['nodes', 'pods', 'replicasets.apps'].includes(resource)) flags.push('--show-managed-fields');
  const child = spawn('kubectl', ['get', resource, ...flags], { stdio: ['inherit', 'pipe', 'pipe'] });
  const chunks: Buffer[] = [];
  let size = 0;
  let messages = '';
  let shown = 0;
  let timer: NodeJS.Timeout | undefined;
  const showRest = (): void => {
    if (shown < messages.length) show(messages.slice(shown));
    shown = messages.length;
    timer = undefined;
  };
  const onMessage = (text: string): void => {
    messages += text;
    timer ??= setTimeout(showRest, PROMPT_WAIT_MS);
  };

  return new Promise((resolve, reject) => {
    child.stderr.setEncoding('utf8').on('data', onMessage);
    child.stdout.on('data', (chunk: Buffer) => {
      // kubectl asks for a name and a password on standard output.
      if (size === 0 && chunk.toString('latin1', 0, 13) === 'Please enter ') return onMessage(chunk.toString());
      size += chunk.length;
      if (size <= LIMITS.fileBytes) return void chunks.push(chunk);
      child.kill();
      const limit = formatBytes(LIMITS.fileBytes);
      return reject(new InputError(`The ${resource} of context ${context} are over the limit of ${limit}.`));
    });
    child.on('error', ({ code }: NodeJS.ErrnoException) => {
      const missing = '--context needs kubectl, which is not on the PATH. Install it, or give a dump as a file.';
      reject(new InputError(code === 'ENOENT' ? missing : `kubectl could not be run (${code}).`));
    });
    child.on('close', (status) => {
      clearTimeout(timer);
      if (status === 0) showRest();
      resolve({ succeeded: status === 0, output: Buffer.concat(chunks), messages });
    });
  });
}

/** Each line once, as kubectl repeats itself with every try. */
function failure(context: string, resource: string, messages: string): InputError {
  const lines = messages.split(/\r?\n/).map((line) => line.replace(/^[IWE]\d{4} [\d:.]+ +\d+ \S+\] /, ''));
  const said = [...new Set(lines.filter((line) => line.trim() !== ''))].slice(-MAX_ERROR_LINES);
  return new InputError(
    [
      `kubectl could not list the ${resource} of context ${context}. Check the context, that you are signed in, and that its server is up.`,
      ...said.map((line) => `kubectl said: ${line}`),
    ].join('\n'),
  );
}

/** All that the check reads of a cluster. */
export async function readContext(context: string, { note, show, onResource }: ContextOptions): Promise<Dump> {
  const dump = new Dump();
  // What a server gives has no file and no line.
  const keep = ({ value }: ParsedValue): unknown =>
    dump.add({ value, file: `<context ${context}>`, line: 0, lineOf: () => 0 }, true);
  for (const [index, kind] of DUMPED_KINDS.entries()) {
    const resource = resourceOf(kind);
    onResource(resource, index, DUMPED_KINDS.length);
    const { succeeded, output, messages } = await kubectlGet(context, resource, show);
    if (succeeded) {
      readPart(dump, { path: `<${context}>/${resource}`, read: () => output }, { note }, keep, kind);
    } else if (/is forbidden: .* cannot list /.test(messages)) {
      if (kind.isOptional) note(`The user may not list ${resource}, so what those say was not checked.`);
      else dump.addGap(unlisted(resource));
    } else if (!messages.includes("the server doesn't have a resource type") || resource === 'nodes') {
      throw failure(context, resource, messages);
    } else if (kind.group === '' || kind.apiVersions !== undefined) {
      // Every cluster has the built-in kinds, so only a fault of its discovery can hide one.
      dump.addGap(unlisted(resource));
    }
  }
  if (['nodes', 'pods'].every((resource) => dump.gaps.some(({ what }) => what === resource))) {
    throw new InputError(
      `The user of context ${context} may list neither nodes nor pods in all namespaces. Use one that may.`,
    );
  }
  return dump.finish();
}
