import { existsSync, statSync, utimesSync } from 'node:fs';
import { filesUnder } from '../manifests/files';

/** No file system's clock is coarser than this. */
const CLOCK_TICK_MS = 2000;

export interface WrittenFiles {
  readonly written: string[];

  /** Left from before: cdk8s does not empty its output folder. */
  readonly stale: string[];
}

/** Runs `write`, and tells the files that it wrote into a folder from those that it left alone. */
export function watchWrites(folder: string, extension: string, write: () => void): WrittenFiles {
  const list = (): string[] => (existsSync(folder) ? filesUnder(folder, [extension]) : []);
  const modified = (file: string): number | undefined => statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  const before = new Map(
    list().map((file) => {
      const { atime, mtimeMs } = statSync(file);
      // Written again within the same tick, a file would look untouched.
      if (Math.abs(Date.now() - mtimeMs) < CLOCK_TICK_MS) {
        utimesSync(file, atime, new Date(mtimeMs - 2 * CLOCK_TICK_MS));
      }
      return [file, modified(file)];
    }),
  );
  write();
  const files = list();
  const stale = new Set(files.filter((file) => before.get(file) === modified(file)));
  return { written: files.filter((file) => !stale.has(file)), stale: [...stale] };
}
