// cdk8s does not empty its output folder, so not all that lies there is of this synth.
import { existsSync, statSync, utimesSync } from 'node:fs';
import { filesUnder } from '../manifests/files';

/** No file system's clock is coarser than this. */
const CLOCK_TICK_MS = 2000;

/** Runs `write`, and tells the files that it wrote into a folder from those left from before. */
export function watchWrites(
  folder: string,
  extension: string,
  write: () => void,
): { written: string[]; stale: string[] } {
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
