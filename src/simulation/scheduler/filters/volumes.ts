import { type Filter, keepIf, type Reason } from './filter';
import type { Reach } from '../../../inventory/disks/claim';
import { isOnOneNode } from '../../../inventory/disks/volumes';
import type { NodeInfo } from '../../../inventory/node-info';
import { formatSelector } from '../../../kubernetes/selectors';
import { includesSorted } from '../../../support/collections';
import { listed } from '../../../support/words';
import type { Cluster } from '../../state/cluster';
import type { Disk } from '../../state/disks';
import { NodeState } from '../../state/node-state';

function formatReach(reach: Reach): string {
  const terms = (reach ?? []).map(({ matchExpressions = [], matchFields = [] }) => [
    ...matchExpressions,
    ...matchFields,
  ]);
  const isPlain = terms.every((term) => term.length === 1 && term[0].operator === 'In');
  if (isPlain) return listed([...new Set(terms.flatMap(([{ values = [] }]) => values))]);
  return terms.map((matchExpressions) => formatSelector({ matchExpressions })).join(' or ');
}

/** `isLost` tells that every node that reaches the disk is unreachable. */
function reasonOf({ claim, binding, users }: Disk, isLost: boolean): Reason {
  if (claim.missing) {
    return {
      filter: 'volume-binding',
      state: `of no use without claim ${claim.name}`,
      cause: `the cluster has no PersistentVolumeClaim ${claim.name}`,
      remedy: `Name a claim that exists, or add ${claim.name} to the manifests.`,
    };
  }
  if (claim.sharing === 'one-pod' && users > 0) {
    return {
      filter: 'volume-single-pod',
      state: `of no use while another pod has claim ${claim.name}`,
      cause: `claim ${claim.name} is ReadWriteOncePod, and another pod has it`,
      remedy: 'Give each pod its own claim in a StatefulSet, or use ReadWriteMany storage.',
    };
  }
  if (binding === undefined) {
    const allowed = formatReach(claim.provisioning?.allowed);
    return {
      filter: 'volume-binding',
      state: `where claim ${claim.name} can get no volume`,
      detail: claim.unbindable ?? `its StorageClass has the allowedTopologies ${allowed}`,
      remedy: claim.unbindable
        ? 'Name a StorageClass that makes volumes, or add PersistentVolumes.'
        : 'Use a StorageClass that serves more zones, or add nodes in those that it serves.',
    };
  }
  const place = binding.node?.name ?? binding.zone ?? formatReach(binding.reach);
  if (binding.node !== undefined || isOnOneNode(binding.reach)) {
    return {
      filter: 'volume-node',
      state: `without the local disk of claim ${claim.name}`,
      detail: `it is on ${place}`,
      remedy: 'Use storage that is not tied to a node, or delete the claim so that the pod starts empty elsewhere.',
    };
  }
  return {
    filter: 'volume-zone',
    state: 'outside the zone of its volume',
    detail: place,
    remedy: isLost
      ? `The disk of claim ${claim.name} holds the pod in zone ${place}, so it stays down while that has no node. ` +
        `Use storage that is not tied to a zone, or run replicas with disks of their own in other zones.`
      : `Add a node in zone ${place}, or use storage that is not tied to a zone.`,
  };
}

/** The scheduler's VolumeBinding, VolumeZone and VolumeRestrictions. It does not know where a disk is attached. */
export function volumeFilter(cluster: Cluster): Filter {
  const testOf = (disk: Disk): ((node: number) => boolean) => {
    const { claim, binding } = disk;
    if (claim.sharing === 'one-pod' && disk.users > 0) return () => false;
    if (binding === undefined) return (node) => !claim.immediate && disk.canBindOn(cluster.nodes[node]);
    if (binding.node !== undefined) return (node) => node === binding.node!.index;
    if (binding.zone !== undefined) return (node) => cluster.nodes[node].volumeZone === binding.zone;
    if (binding.reach === undefined) return () => true;
    const reached = cluster.reachedBy(binding.reach);
    return (node) => includesSorted(reached, node);
  };
  return {
    isBeyondPreemption: ({ disks }) => disks.every(({ claim }) => claim.sharing !== 'one-pod'),
    keep(nodes, from, to, { disks }) {
      let end = to;
      for (const disk of disks) end = keepIf(nodes, from, end, testOf(disk));
      return end;
    },
    explain(refused: readonly NodeInfo[], { disks }) {
      const disk = disks.find((each) => refused.some(({ index }) => !testOf(each)(index)))!;
      const reaches = testOf(disk);
      const near = cluster.presentNodes().filter(({ index }) => reaches(index));
      const isLost = near.length > 0 && near.every(({ index }) => cluster.nodeStates[index] === NodeState.UNREACHABLE);
      return reasonOf(disk, isLost);
    },
  };
}
