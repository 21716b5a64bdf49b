// Manifests that something else still has to render, build or fill in.
import { dirname, resolve, sep } from 'node:path';
import { identity } from './files';
import { apiGroupOf } from '../kinds/kind-info';
import type { KubeObject } from '../kubernetes/types';
import { isMapping } from '../support/values';
import { listed } from '../support/words';

const RENDER_IT = 'Render it, and check the output.';

/** Flux's Kustomization only points at a folder, unless it has one of these. */
const FLUX_CHANGES = [
  'patches',
  'patchesStrategicMerge',
  'patchesJson6902',
  'components',
  'targetNamespace',
  'namePrefix',
  'nameSuffix',
  'commonMetadata',
];

/** Why the check cannot see the workloads that an object stands for. Undefined for an ordinary object. */
export function whyUnrendered(object: KubeObject): string | undefined {
  switch (`${apiGroupOf(object)} ${object.kind}`) {
    case 'helm.toolkit.fluxcd.io HelmRelease':
    case 'helm.cattle.io HelmChart':
      return `Its Helm chart is rendered in the cluster, so its workloads are not here. ${RENDER_IT}`;
    case 'argoproj.io Application':
    case 'argoproj.io ApplicationSet':
      return `Argo CD renders its source, so its workloads may not be here. ${RENDER_IT}`;
    case 'kustomize.toolkit.fluxcd.io Kustomization': {
      const changes = FLUX_CHANGES.filter((field) => object.spec?.[field] !== undefined);
      return changes.length > 0
        ? `Flux applies its ${listed(changes)}, and the check did not. Check what flux build prints.`
        : undefined;
    }
    default:
      return undefined;
  }
}

export function isKustomization(file: string, value: unknown): value is Record<string, unknown> {
  return (
    isMapping(value) &&
    ((/(^|[\\/])kustomization(\.ya?ml)?$/i.test(file) && value.kind === undefined) ||
      String(value.apiVersion).startsWith('kustomize.config.k8s.io/'))
  );
}

const ONLY_LIST_FILES = ['apiVersion', 'kind', 'metadata', 'resources', 'bases', 'sortOptions'];

/** Why what a kustomization builds is not simply the files that were read. Undefined when it only lists those. */
export function whyNotBuilt(
  file: string,
  kustomization: Record<string, unknown>,
  files: readonly string[],
): string | undefined {
  const isSet = (value: unknown): boolean => value !== null && !(Array.isArray(value) && value.length === 0);
  const changes = Object.keys(kustomization).filter(
    (key) => !ONLY_LIST_FILES.includes(key) && isSet(kustomization[key]),
  );
  const wasRead = (resource: string): boolean => {
    const path = identity(resolve(dirname(file), resource));
    return files.some((each) => each === path || each.startsWith(path + sep));
  };
  const elsewhere = [kustomization.resources ?? [], kustomization.bases ?? []]
    .flat()
    .map(String)
    .filter((each) => !wasRead(each));
  if (changes.length + elsewhere.length === 0) return undefined;
  const why =
    changes.length > 0 ? `it changes its resources with ${listed(changes)}` : `it takes in ${listed(elsewhere)}`;
  return `This kustomization was not built, and ${why}. Build it first: kubectl kustomize ${dirname(file)} | cdk8s-ha check -`;
}
