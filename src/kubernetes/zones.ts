/** The zones that some nodes are in, sorted. */
export function zonesAmong(nodes: readonly { readonly zone?: string }[]): string[] {
  return [...new Set(nodes.flatMap(({ zone }) => zone ?? []))].sort();
}
