import { mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { AvailabilityCheckOptions, ReportFormat } from './options';
import { render } from './render';
import { identity } from '../manifests/files';
import { InputError } from '../manifests/input-error';
import type { AvailabilityReport } from '../report/report';

/** Writes a file whole or not at all. A pipe or a device, such as /dev/stdout, is simply written to. */
export function writeWhole(path: string, content: string): void {
  const target = identity(path);
  const temporary = `${target}.${process.pid}.tmp`;
  try {
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) {
      writeFileSync(path, content);
      return;
    }
    mkdirSync(dirname(target), { recursive: true });
    try {
      writeFileSync(temporary, content);
      renameSync(temporary, target);
    } finally {
      rmSync(temporary, { force: true });
    }
  } catch (error) {
    throw new InputError(
      `${path}: cannot be written (${(error as NodeJS.ErrnoException).code}). Give a file in a folder that you may write to.`,
    );
  }
}

/** Refuses outputs that would overwrite each other, or an input. A baseline may well be brought up to date. */
export function refuseClashingOutputs(paths: readonly string[], options: AvailabilityCheckOptions): void {
  const { outputs = {}, clusterFile, nodesFile, podsFile, nodePoolsFile, ignoreFile, baselineFile } = options;
  const inputs = [...paths, clusterFile, nodesFile, podsFile, nodePoolsFile, ignoreFile].filter(
    (file) => file !== undefined,
  );
  const taken = new Set(inputs.map(identity));
  for (const [format, file] of Object.entries(outputs)) {
    const spoilsBaseline = format !== 'json' && baselineFile !== undefined && identity(baselineFile) === identity(file);
    if (spoilsBaseline || taken.has(identity(file))) {
      throw new InputError(
        `${file}: the ${format} report would overwrite an input or another report. Give it a file of its own.`,
      );
    }
    taken.add(identity(file));
  }
}

export function writeOutputs(report: AvailabilityReport, { outputs = {} }: AvailabilityCheckOptions): void {
  for (const [format, file] of Object.entries(outputs)) writeWhole(file, render(report, format as ReportFormat, {}));
}
