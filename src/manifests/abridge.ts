// Parsing YAML takes most of the time for a dump, and half of a dump is never read. This cuts that half out first.
import { cached } from '../support/collections';
import { pathsRead, type Shape } from '../validation/shape';
import { DUMPED_KINDS } from './shapes/cluster';

const MAX_LENGTH = 2 ** 20;

/** Where the bulk is: the fields of `metadata`, `spec` and `status`, those of a container, and those of a template's. */
const DEPTHS = [2, 3, 5];

/** A key at a depth that is none of `read`, with the block below it, where the next line is plainly a key or the end. */
function unreadBlock(depth: number, read: ReadonlySet<string>): RegExp {
  // kubectl does not indent the dashes of a list, so each step of a path is two spaces.
  const indent = 2 * depth;
  const key = ` {${indent}}(?!(?:${[...read].join('|')}):)[a-zA-Z]+:`;
  const line = `(?: {${indent}}[ -][^\\n]*| {0,${indent}}\\r?)\\n`;
  const next = `(?: {0,${indent}}| {0,${indent - 2}}- )[a-zA-Z]+:\\s|$`;
  return new RegExp(`(?<=\\n)(${key})\\r?(?=\\n {${indent}}[ -])\\n(?:${line})*(?=${next})`, 'g');
}

function unreadBlocksOf(shape: Shape): RegExp[] {
  // A name that is read at any depth stays at all of them: a snapshot, or yq, indents lists further than kubectl does.
  const read = new Set(pathsRead(shape).flatMap((path) => path.replaceAll('[]', '').split('.')));
  return DEPTHS.map((depth) => unreadBlock(depth, read));
}

const blocksByKind = new Map<string, RegExp[]>();

/** An item of a List as kubectl prints it, with an empty mapping for each block that its kind's shape does not read. */
export function abridge(item: string): string {
  const printedByKubectl = item.startsWith('- apiVersion: ') && item.length < MAX_LENGTH && !/^ {3}\S/m.test(item);
  const kind = printedByKubectl ? /^ {2}kind: (\w+)/m.exec(item)?.[1] : undefined;
  const shape = DUMPED_KINDS.find((known) => known.kind === kind)?.shape;
  if (kind === undefined || shape === undefined) return item;
  const blocks = cached(blocksByKind, kind, () => unreadBlocksOf(shape));
  return blocks.reduce((text, block) => text.replace(block, '$1 {}\n'), item);
}
