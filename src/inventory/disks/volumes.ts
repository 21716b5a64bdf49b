// What PersistentVolumes and StorageClasses say about where a disk can be used.
import type { Provisioning, Reach } from './claim';
import { requireNodeLabels } from '../../kubernetes/node-affinity';
import type { KubeObject, NodeSelectorTerm, Requirement } from '../../kubernetes/types';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../kubernetes/well-known';

export interface StorageClass extends KubeObject {
  readonly provisioner?: string;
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
const ZONE_LABELS = [ZONE_LABEL, 'failure-domain.beta.kubernetes.io/zone'];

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
  const inZones: Requirement = { key: ZONE_LABEL, operator: 'In', values: zones.split('__') };
  const affinity = requireNodeLabels({ requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } }, [
    inZones,
  ]);
  return affinity.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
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

/** What a class's new volumes are like. Those that it has made are the best guide, and then its driver's name. */
export function behaviourOf(storageClass: StorageClass, made: KubeObject | undefined): ClassBehaviour {
  const { provisioner = '', allowedTopologies = [] } = storageClass;
  const terms = allowedTopologies.map(({ matchLabelExpressions = [] }) => ({
    matchExpressions: matchLabelExpressions.map(({ key, values }) => ({ key, operator: 'In', values })),
  }));
  const allowed = terms.length > 0 ? terms : undefined;
  if (made !== undefined) {
    const reach = reachOf(made);
    const tied = isOnOneNode(reach) ? 'node' : 'zone';
    return { allowed, scope: reach === undefined && allowed === undefined ? 'none' : tied, certain: true };
  }
  if (NODE_LOCAL_DRIVER.test(provisioner)) return { allowed, scope: 'node', certain: true };
  if (allowed === undefined && (FILE_DRIVER.test(provisioner) || REPLICATED_DRIVER.test(provisioner))) {
    return { allowed, scope: 'none', certain: true };
  }
  return { allowed, scope: 'zone', certain: allowed !== undefined || ZONAL_DRIVER.test(provisioner) };
}
