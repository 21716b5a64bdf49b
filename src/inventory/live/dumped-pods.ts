// Pods as a dump has them, sorted into few templates.
import type { ControllerKind, PodSet } from '../../kinds';
import { requiredNodeTerms } from '../../kubernetes/node-selection';
import { withoutPerPodLabels } from '../../kubernetes/selectors';
import { mapAffinityTerms } from '../../kubernetes/terms';
import { NODE_FAILURES, toleratesForever } from '../../kubernetes/tolerations';
import { type Pod, PodAffinityTerm, type PodSpec } from '../../kubernetes/types';
import { cached } from '../../support/collections';
import { isSameData } from '../../support/values';
import type { NodeFacts } from '../node-info';
import type { PodState, PodTemplate } from './live-pod';
import type { DeclaredSet } from './owners';
import { type PodWaits, podWaitsOf } from '../../kubernetes/pod-waits';

export interface DumpedPod {
  readonly pod: Pod;
  readonly name: string;
  readonly template: PodTemplate;
  readonly state: PodState;
  readonly nodeName?: string;
  readonly claimNames: readonly string[];
}

export interface SetWithPods extends DeclaredSet {
  readonly pods: readonly DumpedPod[];
}

export function hasFinished({ status }: Pod): boolean {
  return status?.phase === 'Succeeded' || status?.phase === 'Failed';
}

export function claimNamesOf({ volumes = [] }: PodSpec): string[] {
  return volumes.flatMap((volume) => volume.persistentVolumeClaim?.claimName ?? []);
}

/** The claims that all pods of a set mount. A claim template replaces the volume of the same name. */
export function sharedClaimNamesOf({ template, claimTemplates = [] }: PodSet): string[] {
  const volumes = template.spec?.volumes?.filter(({ name = '' }) => !claimTemplates.some((each) => each.name === name));
  return claimNamesOf({ volumes });
}

/** A dump has them beside the spec, where it drops the fields that they come from. */
export function waitsOfPod({ pod }: DumpedPod): PodWaits {
  return pod.waits ?? podWaitsOf(pod.spec);
}

function stateOf({ metadata, spec = {}, status }: Pod, node: NodeFacts | undefined): PodState {
  const deleted = metadata?.deletionTimestamp !== undefined;
  if (node === undefined) return 'unscheduled';
  if (node.down) {
    // It is evicted once its toleration runs out, and no kubelet is there to confirm the end.
    const stays = NODE_FAILURES.every((taint) => toleratesForever(spec, taint));
    return stays && !deleted ? 'unready' : 'lingering';
  }
  if (deleted) return 'terminating';
  if (status?.phase === 'Pending') return 'unstarted';
  // A snapshot may have no conditions.
  const ready = status?.conditions?.find(({ type }) => type === 'Ready')?.status ?? 'True';
  return ready === 'True' ? 'ready' : 'unready';
}

/**
 * How many pods their owner wants, by the pods alone. One that is being deleted has a successor among them, unless it is
 * a StatefulSet's. The last one on a node that is down stands for its workload even so.
 */
export function podsWanted(pods: readonly DumpedPod[], controller: ControllerKind): number {
  const staying = pods.filter(
    ({ pod, state }) =>
      pod.metadata?.deletionTimestamp === undefined || (controller === 'StatefulSet' && state === 'lingering'),
  );
  return staying.length || Number(pods.some(({ state }) => state === 'lingering'));
}

/** The DaemonSet controller ties each pod to its node with an affinity on the node's name. */
function pinnedNodeOf(spec: PodSpec): string | undefined {
  return requiredNodeTerms(spec)?.[0]?.matchFields?.find(({ key }) => key === 'metadata.name')?.values?.[0];
}

/** The API server merges `matchLabelKeys` into the selector of a pod. This takes them out again. */
function unmerged<T extends PodAffinityTerm>(term: T): T {
  const keys = [...(term.matchLabelKeys ?? []), ...(term.mismatchLabelKeys ?? [])];
  if (keys.length === 0 || term.labelSelector?.matchExpressions === undefined) return term;
  const matchExpressions = term.labelSelector.matchExpressions.filter(({ key }) => !keys.includes(key));
  return { ...term, labelSelector: { ...term.labelSelector, matchExpressions } };
}

/** Describes the pods of one owner. Those on nodes that the input lacks are left out. */
export function describePods(
  pods: readonly Pod[],
  nodes: ReadonlyMap<string, NodeFacts>,
  onePerNode: boolean,
): DumpedPod[] {
  const templates = new Map<string, PodTemplate>();
  const described: DumpedPod[] = [];
  let last: { key: unknown; text: string } | undefined;
  for (const pod of pods) {
    const { metadata, spec: own = {} } = pod;
    const node = own.nodeName ? nodes.get(own.nodeName) : undefined;
    const isGone = node === undefined && (Boolean(own.nodeName) || metadata?.deletionTimestamp !== undefined);
    if (isGone || hasFinished(pod)) continue;

    const labels = withoutPerPodLabels(metadata?.labels);
    const pinnedNode = onePerNode ? pinnedNodeOf(own) : undefined;
    const affinity = pinnedNode === undefined ? own.affinity : { ...own.affinity, nodeAffinity: undefined };
    const spec = { ...own, affinity, nodeName: undefined, volumes: undefined };
    const key = [labels, spec];
    if (last === undefined || !isSameData(key, last.key)) last = { key, text: JSON.stringify(key) };
    const template = cached(templates, last.text, () => ({
      labels,
      spec: {
        ...mapAffinityTerms(spec, unmerged),
        topologySpreadConstraints: spec.topologySpreadConstraints?.map(unmerged),
      },
    }));
    described.push({
      pod,
      name: metadata?.name ?? '',
      template,
      state: stateOf(pod, node),
      nodeName: node?.name ?? pinnedNode,
      claimNames: claimNamesOf(own),
    });
  }
  return described;
}
