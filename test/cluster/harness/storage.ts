// Stands in for a CSI driver. The real controllers bind the claims, and decide where a disk may be attached.
import { Api, objectUrl } from './api';
import { Kubelet } from './kubelet';
import { Mirror } from './mirror';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../../src/kubernetes/well-known';

const DRIVER = 'disk.example.org';
const SELECTED_NODE = 'volume.kubernetes.io/selected-node';

const reachableFrom = (key: string, value: string) => ({
  required: { nodeSelectorTerms: [{ matchExpressions: [{ key, operator: 'In', values: [value] }] }] },
});

/** A class of zonal disks. One that binds at once must name its zones, and puts every disk in the first. */
export const storageClass = (name: string, volumeBindingMode = 'WaitForFirstConsumer', zones?: string[]) => ({
  apiVersion: 'storage.k8s.io/v1',
  kind: 'StorageClass',
  metadata: { name },
  provisioner: DRIVER,
  volumeBindingMode,
  ...(zones && { allowedTopologies: [{ matchLabelExpressions: [{ key: ZONE_LABEL, values: zones }] }] }),
});

export const localStorageClass = (name: string) => ({
  ...storageClass(name),
  provisioner: 'kubernetes.io/no-provisioner',
});

const volume = (name: string, spec: object) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolume',
  metadata: { name },
  spec: { capacity: { storage: '1Gi' }, accessModes: ['ReadWriteOnce'], ...spec },
});

export const localVolume = (storageClassName: string, nodeName: string) =>
  volume(`${storageClassName}-${nodeName}`, {
    storageClassName,
    local: { path: '/mnt/disk' },
    nodeAffinity: reachableFrom(HOSTNAME_LABEL, nodeName),
  });

export const claim = (name: string, storageClassName: string, accessMode = 'ReadWriteOnce') => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name },
  spec: { storageClassName, accessModes: [accessMode], resources: { requests: { storage: '1Gi' } } },
});

export const claimNamesOf = (pod): string[] =>
  (pod.spec.volumes ?? []).flatMap(({ persistentVolumeClaim }) => persistentVolumeClaim?.claimName ?? []);

/** Whether an unbound claim will be bound with no further pod's help. */
export function isBeingBound(mirror: Mirror, { metadata, spec, status }): boolean {
  if (status.phase === 'Bound') return false;
  const bindsAtOnce = mirror.get('StorageClass', spec.storageClassName)?.volumeBindingMode === 'Immediate';
  const hasVolume = mirror.list('PersistentVolume').some((each) => each.spec.claimRef?.uid === metadata.uid);
  return bindsAtOnce || hasVolume || metadata.annotations?.[SELECTED_NODE] !== undefined;
}

/** The nodes to which a claim's disk is attached. Undefined for a local volume, which needs no attaching. */
function attachedNodes(mirror: Mirror, namespace: string, claimName: string): string[] | undefined {
  const volumeName = mirror.get('PersistentVolumeClaim', claimName, namespace)?.spec.volumeName;
  if (mirror.get('PersistentVolume', volumeName)?.spec.local) return undefined;
  return mirror
    .list('VolumeAttachment')
    .filter(({ spec, status }) => spec.source.persistentVolumeName === volumeName && status.attached)
    .map(({ spec }) => spec.nodeName);
}

/** Whether a pod waits for a disk that only one node may have, and that a pod on another node is using. */
export function waitsForOthersDisk(mirror: Mirror, pod): boolean {
  const { namespace } = pod.metadata;
  return claimNamesOf(pod).some((name) => {
    if (mirror.get('PersistentVolumeClaim', name, namespace).spec.accessModes.includes('ReadWriteMany')) return false;
    const elsewhere = (attachedNodes(mirror, namespace, name) ?? []).filter((node) => node !== pod.spec.nodeName);
    const users = mirror.list('Pod', [namespace]).filter((other) => claimNamesOf(other).includes(name));
    return users.some(({ spec }) => elsewhere.includes(spec.nodeName));
  });
}

function zoneFor(mirror: Mirror, { metadata, spec }): string | undefined {
  const { provisioner, volumeBindingMode, allowedTopologies } = mirror.get('StorageClass', spec.storageClassName) ?? {};
  if (provisioner !== DRIVER) return undefined;
  if (volumeBindingMode === 'Immediate') return allowedTopologies[0].matchLabelExpressions[0].values[0];
  return mirror.get('Node', metadata.annotations?.[SELECTED_NODE])?.metadata.labels[ZONE_LABEL];
}

export function runStorageDriver(api: Api, mirror: Mirror, kubelet: Kubelet) {
  // A request fails only when the plane stops.
  const send = (method, url, body) => api.request(method, url, body).catch(() => {});
  const reviewPods = (namespace: string) => mirror.list('Pod', [namespace]).forEach((pod) => kubelet.review(pod));

  kubelet.hasDisks = (pod) =>
    claimNamesOf(pod).every(
      (name) => attachedNodes(mirror, pod.metadata.namespace, name)?.includes(pod.spec.nodeName) ?? true,
    );

  mirror.on('PersistentVolumeClaim', (each) => {
    const { name, namespace, uid } = each.metadata;
    reviewPods(namespace);
    const zone = zoneFor(mirror, each);
    if (each.spec.volumeName || zone === undefined) return;
    const disk = volume(`pvc-${uid}`, {
      storageClassName: each.spec.storageClassName,
      accessModes: each.spec.accessModes,
      claimRef: { name, namespace, uid },
      csi: { driver: DRIVER, volumeHandle: uid },
      nodeAffinity: reachableFrom(ZONE_LABEL, zone),
    });
    void send('POST', '/api/v1/persistentvolumes', disk);
  });

  mirror.on('VolumeAttachment', (attachment) => {
    const { spec, status } = attachment;
    if (!status.attached) void send('PATCH', `${objectUrl(attachment)}/status`, { status: { attached: true } });
    const namespace = mirror.get('PersistentVolume', spec.source.persistentVolumeName)?.spec.claimRef.namespace;
    if (namespace !== undefined) reviewPods(namespace);
  });
}
