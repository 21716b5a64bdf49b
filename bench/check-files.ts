// What the check's benchmarks share: their files, which last as long as the process, and how they print figures.
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { dump } from 'js-yaml';
import type { Cost } from './measure';

export const CLI = path.join(__dirname, '../lib/check/cli.js');

export const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cdk8s-ha-bench-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));

function write(name: string, text: string): string {
  const file = path.join(folder, name);
  fs.writeFileSync(file, text);
  return file;
}

export function writeDocuments(name: string, objects: readonly object[]): string {
  return write(name, objects.map((object) => dump(object, { noRefs: true })).join('---\n'));
}

export function listOf(items: readonly object[]): object {
  return { apiVersion: 'v1', items, kind: 'List' };
}

/** As `kubectl get -o json` or `-o yaml` prints it. */
export function writeList(name: string, items: readonly object[]): string {
  const list = listOf(items);
  return write(
    name,
    name.endsWith('.json') ? JSON.stringify(list, undefined, 4) : dump(list, { noRefs: true, noArrayIndent: true }),
  );
}

export const seconds = ({ wallSeconds }: Cost): string => wallSeconds.toFixed(2);
export const megabytes = ({ peakMegabytes }: Cost): string => peakMegabytes.toFixed(0);
export const ratio = (a: number, b: number): string => (a / b).toFixed(a < b / 2 ? 3 : 2);
