import type { Rule } from '../rule';

/** Rules that need no drill, and to which no drill's rule yields. */
export const MANIFEST_RULES: readonly Rule[] = [];
