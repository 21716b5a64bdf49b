// What PersistentVolumes and StorageClasses say about where a disk can be used.
import type { Provisioning, Reach } from './claim';
import { requireNodeLabels } from '../../kubernetes/node-affinity';
import { zonesSpannedBy } from '../../kubernetes/storage-classes';
import type { KubeObject, Labels, NodeSelectorTerm, Requirement } from '../../kubernetes/types';
import { HOSTNAME_LABEL } from '../../kubernetes/well-known';
import { ZONE_LABELS } from '../../kubernetes/zones';
import { isZoneAlias } from '../nodes/zone-labels';

export interface StorageClass extends KubeObject {
  readonly provisioner?: string;
  readonly parameters?: Labels;
  readonly volumeBindingMode?: string;
  readonly allowedTopologies?: readonly {
    readonly matchLabelExpressions?: readonly { readonly key: string; readonly values?: readonly string[] }[];
  }[];
}

/** Drivers of shared file systems. Nothing is attached, and every zone reaches them. */
const FILE_DRIVER = /efs|nfs|smb|cephfs|filestore|fsx|file\.csi|azure-file|blob|gcsfuse|s3|juicefs|gluster/i;
const NODE_LOCAL_DRIVER = /local|hostpath|topolvm|lvm|zfs\.csi|directpv/i;

/** Drivers of block devices that replicate over the cluster's nodes, so that they are tied to no zone. */
const REPLICATED_DRIVER = /longhorn|rbd|portworx|pxd|mayastor|linstor/i;
const ZONAL_DRIVER = /ebs|gce-pd|pd\.csi|disk\.csi|azure-disk|cinder/i;

/** The sources of a volume that are attached to a node, but for CSI. */
const ATTACHED_SOURCES = [
  'awsElasticBlockStore',
  'gcePersistentDisk',
  'azureDisk',
  'cinder',
  'vsphereVolume',
  'iscsi',
  'fc',
  'rbd',
];

export function driverAttaches(driver: string): boolean {
  return !FILE_DRIVER.test(driver) && !NODE_LOCAL_DRIVER.test(driver);
}

export function isAttached({ spec = {} }: KubeObject): boolean {
  return spec.csi ? driverAttaches(spec.csi.driver ?? '') : ATTACHED_SOURCES.some((source) => source in spec);
}

/** A volume's node affinity, and the zone label that older provisioners set instead. */
export function reachOf({ metadata, spec }: KubeObject): Reach {
  const nodeSelectorTerms: NodeSelectorTerm[] | undefined = spec?.nodeAffinity?.required?.nodeSelectorTerms;
  const zones = ZONE_LABELS.map((key) => metadata?.labels?.[key]).find(Boolean);
  if (zones === undefined) return nodeSelectorTerms;
  // The scheduler holds a node to it under either label.
  return ZONE_LABELS.flatMap((key) => {
    const inZones: Requirement = { key, operator: 'In', values: zones.split('__') };
    const own = { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } };
    return requireNodeLabels(own, [inZones]).requiredDuringSchedulingIgnoredDuringExecution!.nodeSelectorTerms!;
  });
}

/** What a volume is tied to, by the zones that it names. */
function scopeOf(reach: NonNullable<Reach>): Provisioning['scope'] {
  if (isOnOneNode(reach)) return 'node';
  const named = reach.flatMap(({ matchExpressions = [] }) => matchExpressions);
  const zones = new Set(named.filter(({ key }) => isZoneAlias(key)).flatMap(({ values = [] }) => values));
  if (zones.size > 2) return 'none';
  return zones.size === 2 ? 'two-zones' : 'zone';
}

export function isOnOneNode(reach: Reach): boolean {
  const namesNode = ({ key }: Requirement): boolean =>
    key === HOSTNAME_LABEL || /(node|nodename|name|hostname)$/i.test(key);
  return (
    reach?.some((term) => [...(term.matchExpressions ?? []), ...(term.matchFields ?? [])].some(namesNode)) ?? false
  );
}

export interface ClassBehaviour extends Provisioning {
  /** The scope is known, and not the usual guess that a disk stays in its zone. */
  readonly certain: boolean;
}

/** What a class's new volumes are like. Its parameters may say. Else those that it has made do, and last its driver's name. */
export function behaviourOf(storageClass: Partial<StorageClass>, made: KubeObject | undefined): ClassBehaviour {
  const { provisioner = '', allowedTopologies = [], parameters = {} } = storageClass;
  const terms = allowedTopologies.map(({ matchLabelExpressions = [] }) => ({
    matchExpressions: matchLabelExpressions.map(({ key, values }) => ({ key, operator: 'In', values })),
  }));
  const allowed = terms.length > 0 ? terms : undefined;
  const spans = Object.entries(parameters)
    .map(([key, value]) => zonesSpannedBy(key, String(value)))
    .find(Boolean);
  if (spans !== undefined) return { allowed, scope: spans === 'all' ? 'none' : 'two-zones', certain: true };
  if (made !== undefined) {
    const reach = reachOf(made);
    if (reach === undefined) return { allowed, scope: allowed === undefined ? 'none' : 'zone', certain: true };
    return { allowed, scope: scopeOf(reach), certain: true };
  }
  if (NODE_LOCAL_DRIVER.test(provisioner)) return { allowed, scope: 'node', certain: true };
  if (allowed === undefined && (FILE_DRIVER.test(provisioner) || REPLICATED_DRIVER.test(provisioner))) {
    return { allowed, scope: 'none', certain: true };
  }
  return { allowed, scope: 'zone', certain: allowed !== undefined || ZONAL_DRIVER.test(provisioner) };
}
