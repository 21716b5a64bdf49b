// What the model leaves out, where the input shows it and it could change a verdict.
import type { DoubtFinder } from './doubt';
import type { Inventory } from '../../inventory';
import type { Subject } from '../../inventory/catalog';
import { selectsPodsOf } from '../../inventory/links/webhooks';
import { isPresent, type NodeInfo } from '../../inventory/node-info';
import { hasReplicas, isReported, type Workload } from '../../inventory/workload';
import { valueAt } from '../../kinds/layout';
import { isDefaultClass } from '../../kubernetes/storage-classes';
import { isHard } from '../../kubernetes/terms';
import { ADMISSION_GROUP, seesNewPods, webhooksOf } from '../../kubernetes/webhooks';
import { groupBy, maxOf, sumOf } from '../../support/collections';
import { listed } from '../../support/words';

const STORAGE_GROUP = 'storage.k8s.io';

function disksOfPod(workload: Workload): number {
  const claims = workload.inferred ? workload.live[0].claims : [...workload.sharedClaims, ...workload.memberClaims(0)];
  return claims.filter(({ sharing }) => sharing !== 'many').length;
}

/** How many disks a node can have attached, by the driver that allows the fewest. */
function diskLimitOf({ name, allocatable }: NodeInfo, { catalog }: Inventory): number {
  const drivers = catalog.findClusterWide('CSINode', name)?.object.spec?.drivers ?? [];
  const ofDrivers = drivers.flatMap((driver: unknown) => valueAt<number>(driver, ['allocatable', 'count']) ?? []);
  const ofNode = Object.keys(allocatable).flatMap((key) =>
    key.startsWith('attachable-volumes-') ? Number(allocatable[key]) : [],
  );
  return Math.min(...(ofDrivers.length > 0 ? ofDrivers : ofNode).filter(Boolean));
}

/** A disk stays in its zone, whose other nodes must take the disks of one that is lost or drained. */
export const attachLimits: DoubtFinder = (context) => {
  const { workloads, results, nodes } = context;
  const disks = new Map<string | undefined, number>();
  const withDisks = new Set(workloads.filter((each) => hasReplicas(each) && disksOfPod(each) > 0));
  for (const workload of withDisks) {
    const count = disksOfPod(workload);
    for (const { volumeZone } of results.get(workload)?.start.nodes ?? []) {
      disks.set(volumeZone, (disks.get(volumeZone) ?? 0) + count);
    }
  }
  const full = new Map<string | undefined, string>();
  for (const [zone, own] of groupBy(nodes.filter(isPresent), ({ volumeZone }) => volumeZone)) {
    const limits = disks.has(zone) ? own.map((node) => diskLimitOf(node, context)) : [Infinity];
    const room = sumOf(limits, Number) - (limits.length > 1 ? maxOf(limits, Number) : 0);
    if (disks.get(zone)! > room) full.set(zone, `${disks.get(zone)} disks, and may attach only ${room}`);
  }
  return (workload) => {
    const node = results.get(workload)!.start.nodes.find(({ volumeZone }) => full.has(volumeZone));
    if (node === undefined || !withDisks.has(workload)) return undefined;
    return `The drills leave out limits on attached volumes. The nodes${node.volumeZone ? ` of zone ${node.volumeZone}` : ''} have ${full.get(node.volumeZone)} during a drain.`;
  };
};

function makesClaims(workload: Workload): boolean {
  const { applied, replicas, sharedClaims } = workload;
  if (!applied || !hasReplicas(workload)) return false;
  return [...sharedClaims, ...workload.memberClaims(replicas - 1)].some(({ bound }) => bound === undefined);
}

export const storageCapacity: DoubtFinder = ({ catalog }) => {
  const isTracked = ({ object }: Subject): boolean =>
    catalog.findClusterWide('CSIDriver', valueAt<string>(object, ['provisioner']) ?? '')?.object.spec?.storageCapacity;
  const classes = catalog.everything(STORAGE_GROUP, 'StorageClass').filter(isTracked);
  return (workload) => {
    if (classes.length === 0 || !makesClaims(workload)) return undefined;
    const claims = workload.sharedClaims.map(
      ({ name }) => catalog.find('PersistentVolumeClaim', workload.namespace, name)?.object,
    );
    const names = [...(workload.subject.object.spec?.volumeClaimTemplates ?? []), ...claims].map((claim) =>
      valueAt<string>(claim, ['spec', 'storageClassName']),
    );
    const used = classes.find(
      ({ name, object }) =>
        names.includes(name) || (names.includes(undefined) && isDefaultClass(object.metadata?.annotations)),
    );
    return (
      used &&
      `Its new volumes must fit the capacity that StorageClass ${used.name} has left, which the check does not read.`
    );
  };
};

export const otherQuotas: DoubtFinder =
  ({ catalog }) =>
  (workload) => {
    const { subject, namespace } = workload;
    const { kind } = subject.object;
    const siblings = catalog.siblingsIn(namespace);
    const bearsOnIt = ([name, hard]: [string, unknown]): boolean =>
      name.startsWith(`count/${kind.toLowerCase()}s.`)
        ? subject.live === undefined && !subject.fromCluster && siblings.ofKind(kind).length > Number(hard)
        : /(^|\/)(requests\.storage|persistentvolumeclaims)$/.test(name) && makesClaims(workload);
    for (const quota of siblings.ofKind('ResourceQuota')) {
      const [name] = Object.entries(quota.spec?.hard ?? {}).find(bearsOnIt) ?? [];
      const reason = `It adds to the ${name} of ResourceQuota ${quota.metadata?.name}, and the drills count only what pods use.`;
      if (name !== undefined) return reason;
    }
    return undefined;
  };

/** The scheduler keeps to these wherever a pod is evicted to, and a disk holds a pod in its zone. */
function isHeldInPlace(workload: Workload): boolean {
  const { topologySpreadConstraints = [], affinity } = workload.spec;
  const apart = affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
  return topologySpreadConstraints.some(isHard) || apart.length > 0 || disksOfPod(workload) > 0;
}

export const descheduler: DoubtFinder = ({ workloads, objectives, groupOf }) => {
  const found = workloads.find(({ subject, replicas }) => replicas > 0 && /(^|-)descheduler$/.test(subject.name));
  return (workload) => {
    const hasObjectives = objectives.byUnit.has(groupOf.get(workload) ?? workload);
    if (found === undefined || !hasObjectives || workload.replicas < 2 || isHeldInPlace(workload)) return undefined;
    return `${found.subject.id} may move its pods, and no hard constraint keeps them apart. Give it one with whenUnsatisfiable: DoNotSchedule.`;
  };
};

/** A profile without a name is the default scheduler's. Where pods name another, not-simulated tells of it. */
function configuresScheduler({ object }: Subject): boolean {
  if (object.kind !== 'KubeSchedulerConfiguration' && object.kind !== 'ConfigMap') return false;
  const text = JSON.stringify(object);
  const isDefault = text.includes('default-scheduler') || !text.includes('schedulerName');
  return text.includes('KubeSchedulerConfiguration') && /profiles|extenders/.test(text) && isDefault;
}

export const schedulerProfile: DoubtFinder = ({ catalog }) => {
  const found = catalog.subjects.find(configuresScheduler);
  const reason = `${found?.id} configures the scheduler, and the drills used the default profile.`;
  return (workload) => (found && hasReplicas(workload) ? reason : undefined);
};

/** Most clusters have one, and it refuses little, so it is told and leaves the pass whole. */
export function notesOnValidation({ catalog, workloads }: Inventory): string[] {
  const applied = workloads.filter((each) => each.applied && isReported(each));
  const names = catalog.everything(ADMISSION_GROUP, 'ValidatingWebhookConfiguration').flatMap(({ name, object }) => {
    const webhooks = webhooksOf(object).filter(({ rules }) => seesNewPods(rules));
    return webhooks.some((webhook) => applied.some((each) => selectsPodsOf(webhook, each, catalog))) ? name : [];
  });
  return names.length > 0 ? [`The validating webhooks of ${listed(names)} are taken to admit the new pods.`] : [];
}
