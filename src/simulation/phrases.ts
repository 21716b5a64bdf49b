import { HOSTNAME_LABEL, ZONE_LABEL } from '../kubernetes/well-known';

const NAMES_SHOWN = 3;

/** `1 pod`, `2 pods`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** `a`, `a and b`, `a, b, c and 2 more`. */
export function listed(names: readonly string[]): string {
  const shown = names.length > NAMES_SHOWN + 1 ? [...names.slice(0, NAMES_SHOWN), `${names.length - NAMES_SHOWN} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

/** `node a is`, `nodes a and b are`. */
export function nodesAre(nodes: readonly { readonly name: string }[]): string {
  const names = listed(nodes.map(({ name }) => name));
  return nodes.length === 1 ? `node ${names} is` : `nodes ${names} are`;
}

/** What people call a topology key. */
export function topologyName(key: string): string {
  if (key === HOSTNAME_LABEL) return 'hostname';
  return key === ZONE_LABEL ? 'zone' : key;
}
