import type { MinorVersion } from '../kubernetes/version';
import { refuse } from '../validation/problems';

/** Refuses a user's setting if the stated version would drop or refuse it. */
export function checkSince(errors: string[], prop: string, value: unknown, since: number, version: MinorVersion): void {
  if (version >= since) return;
  const lack = `it needs Kubernetes 1.${since}, and kubernetesVersion is 1.${version}`;
  refuse(errors, prop, value, `${lack}; raise kubernetesVersion, or remove the setting`);
}
