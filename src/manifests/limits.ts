import { formatCount } from '../support/words';

const MIB = 2 ** 20;

/** Each is above what Kubernetes supports: 5,000 nodes and 150,000 pods. docs/check.md lists them. */
export const LIMITS = {
  fileBytes: 1536 * MIB,

  /** The items of a List as kubectl prints it are read one by one, so each counts alone. */
  documentBytes: 128 * MIB,

  /** Its lines and commas. Small values take far more memory than their bytes do. */
  documentValues: 4_000_000,

  /** The items of a List, and the documents of a file. */
  listItems: 1_000_000,
  nesting: 200,

  /** Values that aliases and merge keys add to one file. */
  aliasedValues: 10_000_000,
  replicas: 50_000,
  totalReplicas: 300_000,
  nodes: 20_000,
  pods: 500_000,
} as const;

export function formatBytes(bytes: number): string {
  return `${formatCount(bytes / MIB)} MiB`;
}
