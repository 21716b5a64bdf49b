import type { AvailabilityCheckOptions } from './options';
import type * as Search from '../capacity';
import type { Capacity } from '../capacity/capacity';
import type { Checked } from '../fixes/plan';
import { InputError } from '../manifests/input-error';

export function requireAuditForCapacity(
  paths: readonly string[] | undefined,
  { capacity }: AvailabilityCheckOptions,
): void {
  if (capacity && paths !== undefined) {
    throw new InputError(
      '--capacity is about the cluster as it is, so it needs an audit: cdk8s-ha audit cluster.yaml --capacity',
    );
  }
}

export function capacityOf(audit: Checked, onProgress: Search.CapacityOptions['onProgress']): Capacity {
  const lacking = (['pods', 'nodes'] as const).find((kind) => audit.input[kind].length === 0);
  if (lacking !== undefined) {
    throw new InputError(
      `--capacity needs the ${lacking}, and the dump has none. Take one with: cdk8s-ha snapshot --context NAME`,
    );
  }
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- other runs do not pay for loading the search
  const { findCapacity }: typeof Search = require('../capacity');
  return findCapacity(audit, { onProgress });
}
