import * as fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { identity, isOpenAs, whenPipeIsReady } from '../manifests/files';
import { InputError } from '../manifests/input-error';

/** Writes all of a text, or throws. One write may take only a part, on a full disk or at a limit. */
export function writeAll(descriptor: number, content: string): void {
  const bytes = Buffer.from(content);
  let written = 0;
  while (written < bytes.length) {
    const rest = bytes.subarray(written);
    written += whenPipeIsReady(() => fs.writeSync(descriptor, rest));
  }
}

function writeToStream(descriptor: number, content: string): void {
  try {
    writeAll(descriptor, content);
  } catch (error) {
    // A reader such as `head` may leave early.
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  }
}

/** The descriptor that a path such as /dev/stdout stands for. To open it anew would empty the log that it leads to. */
function descriptorOf(path: string): number | undefined {
  const number = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(path)?.[1];
  return number === undefined ? [1, 2].find((descriptor) => isOpenAs(path, descriptor)) : Number(number);
}

/** Where a path leads, also through a link to a file that is yet to be written. */
function targetOf(path: string): string {
  const isDangling = !fs.existsSync(path) && fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isDangling ? targetOf(resolve(identity(dirname(path)), fs.readlinkSync(path))) : identity(path);
}

/** Changes to files that can be taken back until the last has been made. */
class Transaction {
  private readonly undo: (() => void)[] = [];
  private readonly replaced: string[] = [];
  private temporaries = 0;

  /** Does all that needs room or rights, and returns the step that makes the change show. */
  public prepare(path: string, content: string | undefined): (isLast: boolean) => void {
    const old = fs.statSync(path, { throwIfNoEntry: false });
    if (old?.isDirectory()) throw Object.assign(new Error(), { code: 'EISDIR' });
    if (content === undefined) return () => old && this.setAside(path);
    const descriptor = descriptorOf(path);
    if (descriptor !== undefined) return () => writeToStream(descriptor, content);
    if (old !== undefined && !old.isFile()) return () => fs.writeFileSync(path, content);

    const target = targetOf(path);
    const temporary = this.writeBeside(target, content, old);
    return (isLast) => {
      // Nothing can fail after the last, so it is replaced in one step, and no reader finds it missing.
      if (old !== undefined && !isLast) this.setAside(target);
      fs.renameSync(temporary, target);
      if (old === undefined) this.undo.push(() => fs.rmSync(target));
    };
  }

  public finish(): void {
    for (const file of this.replaced) fs.rmSync(file);
  }

  public rollBack(): void {
    for (const step of this.undo.reverse()) step();
  }

  private writeBeside(target: string, content: string, old: fs.Stats | undefined): string {
    this.makeFolder(dirname(target));
    const temporary = this.nameBeside(target);
    const descriptor = fs.openSync(temporary, 'wx', old?.mode);
    this.undo.push(() => fs.rmSync(temporary, { force: true }));
    try {
      writeAll(descriptor, content);
      if (old !== undefined) keepAccess(descriptor, old);
    } finally {
      fs.closeSync(descriptor);
    }
    return temporary;
  }

  /** One level at a time: Node's own recursion never ends under /proc. */
  private makeFolder(folder: string): void {
    if (fs.existsSync(folder) || dirname(folder) === folder) return;
    this.makeFolder(dirname(folder));
    try {
      fs.mkdirSync(folder);
      this.undo.push(() => fs.readdirSync(folder).length === 0 && fs.rmdirSync(folder));
    } catch (error) {
      // A run beside this one may have made it.
      if (!fs.existsSync(folder)) throw error;
    }
  }

  private setAside(file: string): void {
    const aside = this.nameBeside(file);
    fs.renameSync(file, aside);
    this.undo.push(() => fs.renameSync(aside, file));
    this.replaced.push(aside);
  }

  private nameBeside(file: string): string {
    this.temporaries++;
    return join(dirname(file), `.${basename(file).slice(0, 40)}.${process.pid}.${Date.now()}.${this.temporaries}.tmp`);
  }
}

function keepAccess(descriptor: number, { uid, gid, mode }: fs.Stats): void {
  try {
    fs.fchownSync(descriptor, process.getuid?.() === 0 ? uid : -1, gid);
  } catch {
    // Only a member of a group may give it a file.
  }
  if (fs.fstatSync(descriptor).mode !== mode) fs.fchmodSync(descriptor, mode);
}

/**
 * Writes all the files whole, or leaves all as they were. One without content is removed.
 * A file keeps its mode. A pipe or a device, such as /dev/stdout, is simply written to.
 */
export function writeFiles(files: Iterable<readonly [path: string, content: string | undefined]>): void {
  const transaction = new Transaction();
  const attempt = <T>(path: string, step: () => T): T => {
    try {
      return step();
    } catch (error) {
      transaction.rollBack();
      const { code } = error as NodeJS.ErrnoException;
      if (code === undefined) throw error;
      const fix = ['ENOSPC', 'EFBIG', 'EDQUOT'].includes(code)
        ? 'Make room for it.'
        : 'Give a file in a folder that you may write to.';
      throw new InputError(`${path}: cannot be written (${code}). ${fix}`);
    }
  };
  const steps = [...files].map(([path, content]) => ({
    path,
    apply: attempt(path, () => transaction.prepare(path, content)),
  }));
  steps.forEach(({ path, apply }, index) => attempt(path, () => apply(index === steps.length - 1)));
  transaction.finish();
}
