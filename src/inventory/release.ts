import type { CheckInput } from './input';
import { type MinorVersion, parsePatch, parseVersion } from '../kubernetes/version';

export interface Release {
  readonly version?: MinorVersion;
  readonly patch?: number;
}

/** The release that the options name, or else the oldest kubelet's. The newest kubelet of it comes nearest to the control plane's patch. */
export function releaseOf({ nodes, kubernetesVersion, kubernetesPatch }: CheckInput): Release {
  const kubelets = [...new Set(nodes.map(({ status }) => status?.nodeInfo?.kubeletVersion ?? ''))];
  const versions = kubelets.flatMap((each) => parseVersion(each) ?? []);
  const version = kubernetesVersion ?? (versions.length > 0 ? Math.min(...versions) : undefined);
  const patches = kubelets.filter((each) => parseVersion(each) === version).flatMap((each) => parsePatch(each) ?? []);
  return { version, patch: kubernetesPatch ?? (patches.length > 0 ? Math.max(...patches) : undefined) };
}
