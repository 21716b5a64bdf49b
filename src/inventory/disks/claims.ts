import { objectId } from '../../kubernetes/objects';
import { amountOf } from '../../kubernetes/pod-requests';
import { matchesSelector } from '../../kubernetes/selectors';
import { isDefaultClass } from '../../kubernetes/storage-classes';
import type { KubeObject } from '../../kubernetes/types';
import { cached, groupBy } from '../../support/collections';
import type { Catalog, Subject } from '../catalog';
import type { Claim, FreeVolume } from './claim';
import { FreeVolumes, NO_VOLUMES } from './free-volumes';
import type { MissingClaims } from './missing-claims';
import { behaviourOf, driverAttaches, isAttached, reachOf, type StorageClass } from './volumes';
import { claimTemplateOf } from '../../kinds/claim-templates';
import type { ClaimTemplate } from '../../kinds/pod-set';

/** What a claim or a StatefulSet's claim template asks for. */
type ClaimRequest = Partial<ClaimTemplate>;

const NO_PROVISIONER = 'kubernetes.io/no-provisioner';

function isShared(modes: readonly string[] = []): boolean {
  return modes.includes('ReadWriteMany') || modes.includes('ReadOnlyMany');
}

function sharingOf(modes: readonly string[] = [], attached: boolean): Claim['sharing'] {
  if (modes.includes('ReadWriteOncePod')) return 'one-pod';
  return attached && modes.length > 0 && !isShared(modes) ? 'one-node' : 'many';
}

function sizeOf({ spec }: KubeObject): number {
  return amountOf('storage', spec?.capacity?.storage);
}

/** Of several, the newest, and then the first by name. One that the manifests make the default is taken to be the newest. */
function defaultClassOf(catalog: Catalog): string | undefined {
  const isDefault = ({ object }: Subject): boolean => isDefaultClass(object.metadata?.annotations);
  const madeAt = ({ live }: Subject): number =>
    isDefaultClass(live?.metadata?.annotations)
      ? Date.parse(live!.metadata!.creationTimestamp ?? '') || 0
      : Number.MAX_SAFE_INTEGER;
  const defaults = catalog.everything('storage.k8s.io', 'StorageClass').filter(isDefault);
  return defaults.sort((a, b) => madeAt(b) - madeAt(a) || (a.name < b.name ? -1 : 1))[0]?.name;
}

/** Resolves claims through their volumes and classes. Each claim is one object, however many pods mount it. */
export class Claims {
  private readonly resolved = new Map<string, Claim>();
  private readonly volumesByClass: ReadonlyMap<string, Subject[]>;
  private readonly volumeByClaim = new Map<string, KubeObject>();
  private readonly freeVolumes = new Map<Subject, FreeVolume>();
  private readonly candidatesByRequest = new Map<string, FreeVolumes>();
  private readonly madeByClass = new Map<string, Subject[]>();
  private readonly defaultClass?: string;

  constructor(
    private readonly catalog: Catalog,
    private readonly missing: MissingClaims,
  ) {
    const volumes = catalog.everything('', 'PersistentVolume');
    this.volumesByClass = groupBy(volumes, ({ object }) => object.spec?.storageClassName ?? '');
    const named = new Set(catalog.everything('', 'PersistentVolumeClaim').map((claim) => this.volumeNameOf(claim)));
    for (const volume of volumes) {
      const { namespace, name } = volume.live?.spec?.claimRef ?? volume.object.spec?.claimRef ?? {};
      if (name !== undefined) {
        this.volumeByClaim.set(objectId('PersistentVolumeClaim', namespace, name), volume.object);
      } else if (!named.has(volume.name)) {
        this.freeVolumes.set(volume, { name: volume.name, size: sizeOf(volume.object), reach: reachOf(volume.object) });
      }
    }
    this.defaultClass = defaultClassOf(catalog);
  }

  /** Undefined when the input lacks a claim that several pods mount: it may as well be a network file system. */
  public named(namespace: string, name: string, mountedBySeveral: boolean): Claim | undefined {
    if (this.missing.has(namespace, name)) {
      return { name, missing: true, sharing: 'many', candidates: NO_VOLUMES, immediate: false };
    }
    const isKnown = this.catalog.find('PersistentVolumeClaim', namespace, name) !== undefined;
    return isKnown || !mountedBySeveral ? this.orNew(namespace, name, {}) : undefined;
  }

  /** The claim of that name, or else the one that a StatefulSet makes from its template. */
  public orNew(namespace: string, name: string, template: ClaimRequest, member?: Claim['member']): Claim {
    const id = objectId('PersistentVolumeClaim', namespace, name);
    return cached(this.resolved, id, () => {
      const subject = this.catalog.find('PersistentVolumeClaim', namespace, name);
      // A claim's spec cannot change, so the cluster's holds.
      const spec = (subject?.live ?? subject?.object)?.spec;
      const request = spec ? claimTemplateOf({ spec }) : template;
      const volumeName = subject && this.volumeNameOf(subject);
      const reserved = subject && this.volumeByClaim.get(id);
      const volume = volumeName ? this.catalog.findClusterWide('PersistentVolume', volumeName)?.object : reserved;
      if (volume !== undefined) {
        const modes = request.accessModes?.includes('ReadWriteOncePod')
          ? request.accessModes
          : volume.spec?.accessModes;
        const sharing = sharingOf(modes ?? request.accessModes, isAttached(volume));
        return { name, sharing, bound: { reach: reachOf(volume) }, candidates: NO_VOLUMES, immediate: false };
      }
      return { name, member, ...this.unbound(request, Boolean(volumeName) || request.accessModes === undefined) };
    });
  }

  private volumeNameOf({ object, live }: Subject): string | undefined {
    return live?.spec?.volumeName ?? object.spec?.volumeName;
  }

  /** `hasVolume` says that there is or will be one, though the input does not show it. */
  private unbound(request: ClaimRequest, hasVolume: boolean): Omit<Claim, 'name'> {
    const className = request.storageClassName ?? this.defaultClass ?? '';
    const storageClass: StorageClass | undefined = this.catalog.findClusterWide('StorageClass', className)?.object;
    const { provisioner = '', volumeBindingMode = 'Immediate' } = storageClass ?? {};
    const [made] = cached(this.madeByClass, className, () =>
      (this.volumesByClass.get(className) ?? []).filter((volume) => className !== '' && !this.freeVolumes.has(volume)),
    );
    const candidates = hasVolume ? NO_VOLUMES : this.candidatesFor(className, request);
    const [smallest] = candidates.all;
    const example = made ?? (smallest && this.catalog.findClusterWide('PersistentVolume', smallest.name));
    const attached = example
      ? isAttached(example.object)
      : provisioner !== NO_PROVISIONER && driverAttaches(provisioner);
    const sharing = sharingOf(request.accessModes, attached);
    const immediate = volumeBindingMode === 'Immediate';

    const lacksClass = storageClass === undefined && this.catalog.clusterLists('StorageClass');
    const knowsVolumes = this.catalog.clusterLists('PersistentVolume') || smallest !== undefined;
    if (!hasVolume && (lacksClass || (provisioner === NO_PROVISIONER && knowsVolumes))) {
      const missing = className === '' ? 'it has no StorageClass' : `the cluster has no StorageClass ${className}`;
      const why = lacksClass ? missing : `StorageClass ${className} makes no volumes`;
      return { sharing, candidates, immediate, unbindable: `${why}, and no free PersistentVolume fits` };
    }
    const driver = provisioner === NO_PROVISIONER ? 'local' : provisioner;
    const { allowed, scope, certain } = behaviourOf({ ...storageClass, provisioner: driver }, made?.object);
    const provisioning = { allowed, scope: isShared(request.accessModes) && !certain ? 'none' : scope } as const;
    return {
      sharing,
      candidates,
      provisioning,
      zoneIsAssumed: hasVolume && !certain && provisioning.scope === 'zone',
      immediate: immediate && !hasVolume && (certain || smallest !== undefined),
    };
  }

  private candidatesFor(className: string, { accessModes = [], size, selector }: ClaimRequest): FreeVolumes {
    const fits = ({ object }: Subject): boolean =>
      sizeOf(object) >= amountOf('storage', size) &&
      accessModes.every((mode) => object.spec?.accessModes?.includes(mode)) &&
      matchesSelector(selector ?? {}, object.metadata?.labels);
    return cached(
      this.candidatesByRequest,
      JSON.stringify([className, accessModes, size, selector]),
      () =>
        new FreeVolumes(
          (this.volumesByClass.get(className) ?? [])
            .filter((volume) => this.freeVolumes.has(volume) && fits(volume))
            .sort((a, b) => sizeOf(a.object) - sizeOf(b.object))
            .map((volume) => this.freeVolumes.get(volume)!),
        ),
    );
  }
}
