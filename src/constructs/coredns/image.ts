import type { MinorVersion } from '../../kubernetes/version';
import type { ResolvedPlacement } from '../../policy/resolve';
import { refuse } from '../../validation/problems';

/** The CoreDNS that kubeadm installs, by the first Kubernetes that has it. Older clusters get a newer one than they came with. */
const KUBEADM_TAGS: readonly (readonly [MinorVersion, string])[] = [
  [36, 'v1.14.2'],
  [35, 'v1.13.1'],
  [34, 'v1.12.1'],
  [33, 'v1.12.0'],
  [31, 'v1.11.3'],
  [29, 'v1.11.1'],
  [27, 'v1.10.1'],
  [21, 'v1.9.3'],
];

/** From this Kubernetes on, the default image's program holds the capability to bind port 53, whoever runs it. */
export const DEFAULT_IMAGE_BINDS_SINCE: MinorVersion = 29;

/** A guess could be older than what the cluster runs, so a version that is not stated, or not in the table, is an error. */
export function defaultImage({ version, versionStated }: ResolvedPlacement, errors: string[]): string {
  const tag = version <= KUBEADM_TAGS[0][0] ? KUBEADM_TAGS.find(([since]) => version >= since)?.[1] : undefined;
  if (!versionStated) {
    refuse(
      errors,
      'image',
      undefined,
      "a default could downgrade the cluster's DNS; set image, or state kubernetesVersion to get the one that kubeadm installs",
    );
  } else if (tag === undefined && Number.isFinite(version)) {
    refuse(
      errors,
      'image',
      undefined,
      `no default is known for kubernetesVersion 1.${version}; set image to the one that the cluster runs`,
    );
  }
  return `registry.k8s.io/coredns/coredns:${tag}`;
}

/** A version of CoreDNS, such as `1.12.1`. */
export type CoreDnsRelease = string;

/** The version in an image's tag. Distributions add to it, as in `v1.11.4-eksbuild.2`. */
export function releaseOf(image: string): CoreDnsRelease | undefined {
  return /:v?(1\.\d+\.\d+)[^:/@]*(?:@.*)?$/.exec(image)?.[1];
}

/** False for an image of unknown version, since CoreDNS does not start on a setting that it lacks. */
export function isAtLeast(release: CoreDnsRelease | undefined, since: CoreDnsRelease): boolean {
  return release !== undefined && release.localeCompare(since, 'en', { numeric: true }) >= 0;
}
