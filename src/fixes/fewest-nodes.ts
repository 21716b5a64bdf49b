// How few new nodes end a finding, and in which domains. It takes for granted that more nodes do no harm.
import type { NodesToAdd } from './fix';
import type { Domain } from './more-nodes';
import type { Search } from './reruns';
import type { Workload } from '../inventory/workload';
import { hostPortsOf } from '../kubernetes/host-ports';
import { affinityTermsOf, isHard } from '../kubernetes/terms';
import { HOSTNAME_LABEL } from '../kubernetes/well-known';
import { maxOf, sumOf } from '../support/collections';

const MOST_DOMAINS = 12;
export const MOST_NODES = 1000;

/** Other workloads' pods may be waiting for room too. */
const FOR_OTHER_PODS = 16;

/** Every way to share out one node fewer is tried, as long as there are no more ways than this. */
const MOST_SHARINGS = 15;

/** The most nodes that are tried in a domain. */
export interface AddableNodes extends Domain {
  readonly count: number;
}

/** For each domain, how many. */
type Counts = readonly number[];

/** Whether something other than its size may limit a node to one of its pods. */
function mayNeedNodeEach({ spec }: Workload): boolean {
  const rules = [...(spec.topologySpreadConstraints ?? []).filter(isHard), ...affinityTermsOf(spec)];
  return rules.some(({ topologyKey }) => topologyKey === HOSTNAME_LABEL) || hostPortsOf(spec).length > 0;
}

/** In each of the smallest domains, room for every pod of a rollout, or as much as the largest domain has. */
export function addableNodes(workload: Workload, domains: readonly Domain[]): AddableNodes[] {
  const pods = Math.ceil((workload.maxReplicas ?? workload.replicas) * 1.25) + 1;
  const smallest = [...domains].sort((a, b) => a.capacity - b.capacity).slice(0, MOST_DOMAINS);
  const largest = maxOf(domains, ({ capacity }) => capacity);
  return smallest.map((domain) => {
    const bySize = Math.min(pods, Math.ceil(pods / domain.holds) + FOR_OTHER_PODS);
    const wanted = Math.max(mayNeedNodeEach(workload) ? pods : bySize, Math.ceil(largest / domain.holds));
    return { ...domain, count: Math.min(wanted, Math.floor(MOST_NODES / smallest.length)) };
  });
}

/** Each node goes to the domain that holds the fewest pods so far. */
function evenedOut(addable: readonly AddableNodes[], total: number): Counts {
  const counts = addable.map(() => 0);
  for (let added = 0; added < total; added++) {
    const room = addable.map(({ capacity, holds, count }, i) =>
      counts[i] < count ? capacity + counts[i] * holds : Infinity,
    );
    counts[room.indexOf(Math.min(...room))]++;
  }
  return counts;
}

function* sharings(total: number, domains: number): Generator<Counts> {
  if (domains === 1) yield [total];
  for (let first = total; domains > 1 && first >= 0; first--) {
    for (const rest of sharings(total - first, domains - 1)) yield [first, ...rest];
  }
}

/** All of them, or none where there are too many. */
function fewSharings(total: number, domains: number): Counts[] {
  const found: Counts[] = [];
  for (const counts of sharings(total, domains)) if (found.push(counts) > MOST_SHARINGS) return [];
  return found;
}

/** The least number up to `enough` that works. It looks up to `likely` first, and then ever further. */
export function* least<Told>(
  enough: number,
  works: (count: number) => Search<boolean, Told>,
  likely = 0,
): Search<number, Told> {
  let [low, high] = [0, enough];
  while (low < high) {
    const count = Math.min(Math.max(2 * low, likely), Math.floor((low + high) / 2));
    if (yield* works(count)) high = count;
    else low = count + 1;
  }
  return high;
}

export function* fewestNodes<Told>(
  addable: readonly AddableNodes[],
  attempt: (nodes: NodesToAdd[]) => Search<{ readonly works: boolean }, Told>,
): Search<NodesToAdd[], Told> {
  const asNodes = (counts: Counts): NodesToAdd[] =>
    addable.map(({ like }, i) => ({ like, count: counts[i] })).filter(({ count }) => count > 0);
  const known = new Map([[addable.map(() => 0).join(), false]]);
  function* works(counts: Counts): Search<boolean, Told> {
    if (!known.has(counts.join())) known.set(counts.join(), (yield* attempt(asNodes(counts))).works);
    return known.get(counts.join())!;
  }
  function* firstThatWorks(total: number): Search<Counts | undefined, Told> {
    for (const counts of fewSharings(total, addable.length)) if (yield* works(counts)) return counts;
    return undefined;
  }

  let best = yield* firstThatWorks(1);
  if (best !== undefined) return asNodes(best);

  const all = sumOf(addable, ({ count }) => count);
  best = evenedOut(addable, yield* least(all, (total) => works(evenedOut(addable, total))));
  for (const domain of [...addable.keys()].reverse()) {
    const now: Counts = best;
    const withCount = (count: number): Counts => now.map((each, i) => (i === domain ? count : each));
    if (now[domain] === 0 || !(yield* works(withCount(now[domain] - 1)))) continue;
    best = withCount(yield* least(now[domain] - 1, (count) => works(withCount(count))));
  }
  for (;;) {
    const fewer: Counts | undefined = yield* firstThatWorks(sumOf(best, Number) - 1);
    if (fewer === undefined) return asNodes(best);
    best = fewer;
  }
}
