// Workloads that are one service split over zones, and are judged as one.
import { isZoneAlias } from './nodes/zone-labels';
import type { Services } from './services';
import { type Group, hasReplicas, ownOrPodLabel, type Workload } from './workload';
import { LabelIndex } from '../kubernetes/label-index';
import { requiredNodeLabel } from '../kubernetes/node-selection';
import { GROUP_LABEL, ROLLOUT_GROUP_LABEL } from '../kubernetes/objectives';
import { SYNC_WAVE_ANNOTATION } from '../kubernetes/well-known';
import { groupBy, sumOf } from '../support/collections';

/** The one zone in which a workload's selectors let its pods run, if there is only one. */
export function pinnedZoneOf({ spec }: Workload, topologyKey: string): string | undefined {
  return requiredNodeLabel(spec, topologyKey, isZoneAlias);
}

interface Candidate {
  readonly name: string;
  readonly members: readonly Workload[];
}

function byLabel(workloads: readonly Workload[]): Candidate[] {
  const nameOf = (each: Workload): string =>
    ownOrPodLabel(each, GROUP_LABEL) || ownOrPodLabel(each, ROLLOUT_GROUP_LABEL) || '';
  const found = groupBy(workloads.filter(nameOf), (each) => `${each.namespace}/${nameOf(each)}`);
  return [...found.values()].map((members) => ({ name: nameOf(members[0]), members }));
}

/** Of several Services, the one that spans the most zones with the fewest workloads shows what belongs together. */
function byService(workloads: readonly Workload[], services: Services, topologyKey: string): Candidate[] {
  const pinned = new LabelIndex(workloads.filter((workload) => pinnedZoneOf(workload, topologyKey) !== undefined));
  if (pinned.namespaces.length === 0) return [];
  const candidates = services.all.flatMap(({ subject: { name, namespace }, selector }) => {
    const selected = pinned.select(namespace, { matchLabels: selector });
    return [...groupBy(selected, ({ subject }) => subject.object.kind).values()].map((members) => ({
      name,
      members,
      zones: new Set(members.map((member) => pinnedZoneOf(member, topologyKey))).size,
    }));
  });
  return candidates.sort(
    (a, b) => b.zones - a.zones || a.members.length - b.members.length || (a.name < b.name ? -1 : 1),
  );
}

/** It stands in the rules as a workload does, under the subject of its first member that the report is about. */
function asGroup({ name, members: unsorted }: Candidate): Group | undefined {
  const members = [...unsorted].sort(
    (a, b) =>
      Number(b.subject.reported) - Number(a.subject.reported) ||
      (`${a.subject.id} ${a.set.name}` < `${b.subject.id} ${b.set.name}` ? -1 : 1),
  );
  const [first] = members;
  if (!first.subject.reported) return undefined;
  return {
    ...first,
    members,
    set: { ...first.set, name, quorum: members.some(({ set }) => set.quorum) },
    replicas: sumOf(members, ({ replicas }) => replicas),
    autoscaler: undefined,
    maxReplicas: undefined,
    live: members.flatMap(({ live }) => live),
    applied: members.some(({ applied }) => applied),
    sharedClaims: [],
  };
}

/** The groups that the report is about. Their members may be the cluster's, and no workload is in two. */
export function groupsOf(workloads: readonly Workload[], services: Services, topologyKey: string): Group[] {
  const judged = workloads.filter(hasReplicas);
  const taken = new Set<Workload>();
  const groups: Group[] = [];
  for (const candidate of [...byLabel(judged), ...byService(judged, services, topologyKey)]) {
    const { members } = candidate;
    if (members.length < 2 || members.some((member) => taken.has(member))) continue;
    for (const member of members) taken.add(member);
    const group = asGroup(candidate);
    if (group !== undefined) groups.push(group);
  }
  return groups.sort((a, b) => a.subject.position - b.subject.position);
}

/** The members that one apply rolls at once, wave by wave. One that waits for its pods to be deleted is in none. */
export function rolloutWavesOf(members: readonly Workload[]): Workload[][] {
  const waves = groupBy(
    members.filter(({ set }) => set.update !== undefined),
    ({ subject }) => Number(subject.object.metadata?.annotations?.[SYNC_WAVE_ANNOTATION]) || 0,
  );
  return [...waves].sort(([a], [b]) => a - b).map(([, wave]) => wave);
}
