import type { MinorVersion } from '../kubernetes/version';
import { problem } from '../validation/problems';

/** The error for a user's setting that the stated version would drop or refuse. */
export function tooNew(prop: string, value: unknown, since: MinorVersion, version: MinorVersion): string {
  return problem(
    prop,
    value,
    `it needs Kubernetes 1.${since}, and kubernetesVersion is 1.${version}; raise kubernetesVersion, or remove the setting`,
  );
}
