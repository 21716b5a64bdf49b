/** A key at an indent, with all below it, where the next line plainly is another key or the item's end. */
function block(indent: number, keys: string, firstLine: string): string {
  const line = `(?: {${indent}}[ -][^\\n]*| {0,${indent}}\\r?)\\n`;
  return `(?<=\\n) {${indent}}(?:${keys}):\\r?(?=\\n {${indent}}${firstLine})\\n(?:${line})*(?=(?: {0,${indent}}| {0,${indent - 2}}- )[a-zA-Z]+:\\s|$)`;
}

const UNREAD_BLOCKS = [
  new RegExp(
    block(4, 'annotations|managedFields|images|addresses|volumes|containerStatuses|initContainerStatuses', '[ -]'),
    'g',
  ),
  new RegExp(block(6, 'env|volumeMounts|args|command', '- '), 'g'),
];
const MAX_LENGTH = 2 ** 20;

/**
 * Cuts blocks that are never read out of a node or pod as kubectl prints it in a List.
 * They are half of a dump, and parsing YAML takes most of the time.
 */
export function abridge(item: string): string {
  const printedByKubectl = item.startsWith('- apiVersion: v1') && item.length < MAX_LENGTH && !/^ {3}\S/m.test(item);
  return printedByKubectl ? UNREAD_BLOCKS.reduce((text, blocks) => text.replace(blocks, ''), item) : item;
}
