import * as fs from 'node:fs';
import * as path from 'node:path';
import { loadAll } from 'js-yaml';
import type { AvailabilityReport } from '../../src/report/report';
import { reportOf } from '../check/command';
import { file, yaml } from '../manifests/fixtures';

export const cluster = (name: string): string => path.join(__dirname, 'clusters', `${name}.yaml`);

export interface Variation {
  /** Changes the app's objects in place. */
  readonly edit?: (objects: any[]) => unknown;
  readonly nodes?: string;
  readonly flags?: string[];
  readonly fixes?: boolean;
}

export interface Outcome extends AvailabilityReport {
  /** The rule of each finding, in alphabetical order. */
  readonly rules: string[];
  readonly messages: string;
}

/** Checks an app of `apps/` through the command. */
export function check(app: string, { edit, nodes = 'six-nodes', flags = [], fixes }: Variation = {}): Outcome {
  const objects = loadAll(fs.readFileSync(path.join(__dirname, 'apps', `${app}.yaml`), 'utf8'));
  edit?.(objects);
  const report = reportOf(
    'check',
    file(yaml(...objects)),
    '--nodes',
    cluster(nodes),
    ...(fixes ? [] : ['--no-fixes']),
    ...flags,
  );
  return {
    ...report,
    rules: report.findings.map(({ rule }) => rule).sort(),
    messages: report.findings.map(({ message }) => message).join('\n'),
  };
}

export const podOf = (workload) => workload.spec.template.spec;
export const containing = (text: string) => expect.stringContaining(text);
