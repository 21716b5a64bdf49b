import { join } from 'node:path';
import { Parser, type ReadEntry } from 'tar';
import type { BundleFile } from './bundle';
import { hasExtension, isPassedOver, readBytes, withoutByteOrderMark } from './files';
import { InputError } from './input-error';
import { formatBytes, LIMITS } from './limits';

/** The parser unpacks all that it is given at once. */
const CHUNK_BYTES = 2 ** 16;

/** The files that a tar archive would give if it were unpacked, in the same order. Nothing is written to disk. */
export function filesInArchive(archive: string): BundleFile[] {
  const contents = new Map<string, Buffer[]>();
  let size = 0;
  let fault: string | undefined;
  let isWhole = false;
  const parser = new Parser({
    strict: true,
    onReadEntry(entry: ReadEntry) {
      const names = entry.path.split('/').filter((name) => name !== '.');
      if (entry.type === 'File' && hasExtension(entry.path) && !names.some(isPassedOver)) {
        const chunks: Buffer[] = [];
        contents.set(names.join('\0'), chunks);
        size += entry.size;
        entry.on('data', (chunk) => chunks.push(chunk));
      }
      entry.resume();
    },
  });
  parser.on('error', ({ message }: Error) => (fault ??= message));
  parser.on('eof', () => (isWhole = true));

  const bytes = readBytes(archive);
  for (let at = 0; at < bytes.length && fault === undefined; at += CHUNK_BYTES) {
    parser.write(bytes.subarray(at, at + CHUNK_BYTES));
    if (size > LIMITS.fileBytes) {
      throw new InputError(
        `${archive}: holds more YAML and JSON than the limit of ${formatBytes(LIMITS.fileBytes)}. Unpack it, and give the folder.`,
      );
    }
  }
  if (fault === undefined) parser.end();
  if (fault !== undefined || !isWhole) {
    throw new InputError(
      `${archive}: is no whole tar archive (${fault ?? 'it is cut short'}). Make or fetch it again.`,
    );
  }
  return [...contents.keys()].sort().map((key) => ({
    path: join(archive, ...key.split('\0')),
    read: () => withoutByteOrderMark(Buffer.concat(contents.get(key)!)),
  }));
}
