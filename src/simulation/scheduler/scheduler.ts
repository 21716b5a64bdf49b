import type { PreFilterState } from './pre-filter';
import { candidatesWanted, MIN_CANDIDATES } from '../../kubernetes/node-sampling';
import { firstAtLeast, includesSorted, sumOf } from '../../support/collections';
import type { Cluster } from '../state/cluster';
import type { Pod, PodClass } from '../state/pods';
import { Ranking } from './scores/ranking';

/** kube-scheduler with its default profile. */
export class Scheduler {
  /** The node at which the next search starts: where the last one ended. */
  public nextStart = 0;

  private readonly candidates: Int32Array;
  private readonly ranking: Ranking;

  constructor(
    private readonly cluster: Cluster,
    private readonly states: ReadonlyMap<PodClass, PreFilterState>,
  ) {
    this.candidates = new Int32Array(cluster.nodes.length);
    this.ranking = new Ranking(cluster.nodes.length);
  }

  public preFilterStateOf(podClass: PodClass): PreFilterState {
    return this.states.get(podClass)!;
  }

  /** Stays the same for as long as a refused pod of the class would be refused again. */
  public prospects(podClass: PodClass): number {
    return this.cluster.openings + sumOf(this.preFilterStateOf(podClass).watched, ({ changes }) => changes);
  }

  public isEligible(podClass: PodClass, node: number): boolean {
    return includesSorted(this.preFilterStateOf(podClass).eligible, node);
  }

  public fits(pod: Pod, node: number): boolean {
    this.candidates[0] = node;
    return this.isEligible(pod.podClass, node) && this.filter(pod, this.preFilterStateOf(pod.podClass), 0, 1) === 1;
  }

  /** Of some nodes, those on which preemption may make a pod fit. */
  public openToPreemption(pod: Pod, nodes: Int32Array): Int32Array {
    const filters = this.preFilterStateOf(pod.podClass).filters.filter((each) => each.isBeyondPreemption?.(pod));
    this.candidates.set(nodes);
    return this.candidates.slice(0, this.filter(pod, { filters }, 0, nodes.length));
  }

  /** Whether nothing but other pods' required anti-affinity keeps a pod off a node. */
  public isOnlyKeptOut(pod: Pod, node: number): boolean {
    this.candidates[0] = node;
    return this.preFilterStateOf(pod.podClass).filters.every(
      (filter) => filter.isOthersAntiAffinity || filter.keep(this.candidates, 0, 1, pod) === 1,
    );
  }

  /** The nodes that tie for the best score; none when the pod fits nowhere. The next call overwrites them. */
  public bestNodes(pod: Pod): Int32Array {
    if (pod.onlyNode !== undefined) return this.candidates.subarray(0, Number(this.fits(pod, pod.onlyNode)));
    const state = this.preFilterStateOf(pod.podClass);
    const count = this.findCandidates(pod, state);
    return this.candidates.subarray(
      0,
      count > 1 ? this.ranking.keepBest(this.candidates, count, state.scoring) : count,
    );
  }

  private findCandidates(pod: Pod, state: PreFilterState): number {
    const { eligible } = state;
    const present = firstAtLeast(eligible, this.cluster.end);
    const nodes = this.candidates;
    const wanted = candidatesWanted(this.cluster.size);
    let at = Math.min(present, firstAtLeast(eligible, this.nextStart));
    let found = 0;
    for (let left = present; left > 0 && found < wanted;) {
      at %= present;
      const batch = Math.min(left, present - at, Math.max(wanted - found, MIN_CANDIDATES));
      nodes.set(eligible.subarray(at, at + batch), found);
      found = this.filter(pod, state, found, found + batch);
      at += batch;
      left -= batch;
    }
    if (found < wanted) return found;
    this.nextStart = nodes[wanted - 1] + 1;
    return wanted;
  }

  private filter(pod: Pod, { filters }: Pick<PreFilterState, 'filters'>, from: number, to: number): number {
    let end = to;
    for (let i = 0; i < filters.length && end > from; i++) end = filters[i].keep(this.candidates, from, end, pod);
    return end;
  }
}
