// What the check's benchmarks share: their files, and how they print figures.
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { dump } from 'js-yaml';
import { type Cost, LIMIT_SECONDS } from './measure';

export const CLI = path.join(__dirname, '../lib/check/cli.js');

export interface InputFile {
  readonly name: string;
  readonly text: string;
}

/** A command's arguments, with its files yet to be written. */
export type Args = readonly (string | InputFile)[];

export function documents(name: string, objects: readonly object[]): InputFile {
  return { name, text: objects.map((object) => dump(object, { noRefs: true })).join('---\n') };
}

export function listOf(items: readonly object[]): object {
  return { apiVersion: 'v1', items, kind: 'List' };
}

/** As `kubectl get -o json` or `-o yaml` prints it. */
export function list(name: string, items: readonly object[]): InputFile {
  const all = listOf(items);
  const isJson = name.endsWith('.json');
  return { name, text: isJson ? JSON.stringify(all, undefined, 4) : dump(all, { noRefs: true, noArrayIndent: true }) };
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'cdk8s-ha-bench-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true }));

/** It lasts as long as the process. */
export const newFolder = (): string => fs.mkdtempSync(path.join(scratch, 'input-'));

/** Writes the files among the arguments, and puts their paths in their place. */
export function written(args: Args, folder = newFolder()): string[] {
  return args.map((arg) => {
    if (typeof arg === 'string') return arg;
    fs.writeFileSync(path.join(folder, arg.name), arg.text);
    return path.join(folder, arg.name);
  });
}

/** The benchmarks that the command line names, or else all. */
export function chosen<T>(all: Readonly<Record<string, T>>, names = process.argv.slice(2)): T[] {
  return (names.length > 0 ? names : Object.keys(all)).map((name) => {
    if (!(name in all)) throw new Error(`There is no ${name}. Choose from ${Object.keys(all).join(', ')}.`);
    return all[name];
  });
}

const NO_FIGURE = '-';

export const seconds = ({ wallSeconds }: Cost): string =>
  Number.isFinite(wallSeconds) ? wallSeconds.toFixed(2) : `over ${LIMIT_SECONDS}`;

export const megabytes = ({ peakMegabytes }: Cost): string =>
  Number.isFinite(peakMegabytes) ? peakMegabytes.toFixed(0) : NO_FIGURE;

export const ratio = (a: number, b: number): string =>
  Number.isFinite(a + b) ? (a / b).toFixed(a < b / 2 ? 3 : 2) : NO_FIGURE;

export const timeRatio = (a: Cost, b: Cost): string => ratio(a.wallSeconds, b.wallSeconds);
export const memoryRatio = (a: Cost, b: Cost): string => ratio(a.peakMegabytes, b.peakMegabytes);
