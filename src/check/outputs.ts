import { filesNamedIn } from './inputs';
import type { AvailabilityCheckOptions } from './options';
import { contentOf, filesUnder, identity, isFolder, isOpenAs, MANIFEST_EXTENSIONS, STDIN } from '../manifests/files';
import { InputError } from '../manifests/input-error';

/** How the reports start that a folder's readers would take for input, as their names end in .json. */
const REPORT_START = /^\{\s*"(formatVersion"|\$schema": *"[^"]*sarif)/;

/** Whether a file has content that no earlier run wrote as a report. */
function isUsersOwn(file: string): boolean {
  const content = contentOf(file);
  return content !== undefined && !REPORT_START.test(content.toString('utf8', 0, 500));
}

/** Whether an input reads a file without naming it: in a folder, or as standard input. */
function takesIn(input: string, file: string): boolean {
  if (input === STDIN) return isOpenAs(file, 0);
  const target = identity(file);
  const extensions = [...MANIFEST_EXTENSIONS, 'Kustomization'];
  return isFolder(input) && filesUnder(input, extensions).some((each) => identity(each) === target);
}

/** Refuses outputs that would overwrite each other, or an input. A baseline may well be brought up to date. */
export function refuseClashingOutputs(paths: readonly string[], options: AvailabilityCheckOptions): void {
  const { outputs = {}, baselineFile, writeNeedsFile } = options;
  const inputs = [...paths, ...filesNamedIn(options)];
  const taken = new Set([...inputs, writeNeedsFile ?? []].flat().map(identity));
  for (const [format, file] of Object.entries(outputs)) {
    const spoilsBaseline = format !== 'json' && baselineFile !== undefined && identity(baselineFile) === identity(file);
    const isTakenIn = isUsersOwn(file) && inputs.some((input) => takesIn(input, file));
    if (spoilsBaseline || isTakenIn || taken.has(identity(file))) {
      throw new InputError(
        `${file}: the ${format} report would overwrite an input or another report. Give it a file of its own.`,
      );
    }
    taken.add(identity(file));
  }
}
