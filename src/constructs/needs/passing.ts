// An objective that keeps a pod passes on to all that its workload needs, as that loss alone.
import type { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { Directory, type Entry, isService } from './directory';
import { Links } from './links';
import type { Needs, Participant } from './party';
import { exemptionFor, exemptionsIn } from '../../kubernetes/exemptions';
import { MUST_SURVIVE_ANNOTATION, type ObjectiveSpec } from '../../kubernetes/objectives';
import type { PlacementLayer } from '../../policy/layer';
import { keepsPods, objectivesIn } from '../../policy/objectives';
import { spotNodesIn } from '../../policy/spot';
import { cached } from '../../support/collections';
import { formatCount } from '../../support/words';
import { exemptionsOf } from '../layers';

/** A longer chain is shown by its ends, so that each step costs the same however many come before it. */
const SHOWN_AT_EACH_END = 6;

/** The way from a workload with an objective to one that it needs. */
interface Chain {
  readonly source: Entry;
  readonly first: readonly string[];
  readonly last: readonly string[];
  readonly length: number;
}

function extended(chain: Chain, { party, kind, name, json }: Entry): Chain {
  if (isService(json)) return chain;
  const title = party?.title ?? `${kind} ${name}`;
  const length = chain.length + 1;
  return chain.length < SHOWN_AT_EACH_END
    ? { ...chain, length, first: [...chain.first, title] }
    : { ...chain, length, last: [...chain.last, title].slice(-SHOWN_AT_EACH_END) };
}

function inWords({ first, last, length }: Chain): string {
  const hidden = length - first.length - last.length;
  return [...first, ...(hidden > 0 ? [`${formatCount(hidden)} more in turn`] : []), ...last].join(', which needs ');
}

/** Those that keep a pod, from the layers and the annotation. Only a workload that we make or place starts a chain. */
function objectivesOf(entry: Entry, directory: Directory): ObjectiveSpec[] {
  if (entry.party === undefined || entry.party.unscalable) return [];
  const annotated = [...new Set([entry, directory.runnerOf(entry)])].flatMap(
    ({ json }) => objectivesIn(json.metadata?.annotations?.[MUST_SURVIVE_ANNOTATION]) ?? [],
  );
  return [...entry.party.layers.flatMap((layer) => layer.mustSurvive ?? []), ...annotated].filter(keepsPods);
}

function isExempt({ party, holder, json }: Entry, loss: string): boolean {
  if (isService(json)) return false;
  const exemptions = [...(party?.exemptions ?? exemptionsOf(holder)), ...(exemptionsIn(json.metadata) ?? [])];
  return exemptionFor(loss, exemptions) !== undefined;
}

/** All that the sources need, each by its shortest chain. A source is among them where another needs it. */
function reachedFrom(sources: ReadonlySet<Entry>, loss: string, links: Links): Map<Entry, Chain> {
  const reached = new Map<Entry, Chain>();
  const queue = [...sources].map((source): [Entry, Chain] => [
    source,
    extended({ source, first: [], last: [], length: 0 }, source),
  ]);
  for (const [entry, chain] of queue) {
    for (const needed of links.from(entry)) {
      if (reached.has(needed) || needed === chain.source || isExempt(needed, loss)) continue;
      reached.set(needed, extended(chain, needed));
      if (!sources.has(needed)) queue.push([needed, reached.get(needed)!]);
    }
  }
  return reached;
}

/** Also has the annotations of needs written. */
export function passObjectives(app: IConstruct, participants: readonly Participant[]): Needs {
  const directory = new Directory(app, participants);
  const links = new Links(directory, participants);
  const sourcesByLoss = new Map<string, Set<Entry>>();
  for (const entry of participants.flatMap(({ construct }) => directory.partiesOf(construct))) {
    for (const { loss } of objectivesOf(entry, directory)) cached(sourcesByLoss, loss, () => new Set()).add(entry);
  }

  const passed = new Map<ApiObject, Map<string, PlacementLayer[]>>();
  for (const [loss, sources] of sourcesByLoss) {
    // What it keeps of its own accord is enough, unless that may be less than a majority.
    const isKept = (entry: Entry): boolean =>
      sources.has(entry) &&
      objectivesOf(entry, directory).some((each) => each.loss === loss && (!entry.party!.quorum || each.keep == null));
    for (const [entry, chain] of reachedFrom(sources, loss, links)) {
      if (entry.party === undefined || isKept(entry)) continue;
      const byPath = cached(passed, entry.holder, () => new Map<string, PlacementLayer[]>());
      cached(byPath, entry.path.join(), () => []).push({
        origin: inWords(chain),
        passedOn: true,
        mustSurvive: [{ loss }],
        // Both run on one cluster, so its spot nodes need naming only once.
        ...(loss === 'spot' && { spot: spotNodesIn(chain.source.party!.layers) }),
      });
    }
  }
  return {
    passedTo: (holder, path) => passed.get(holder)?.get(path.join()),
    errorsOf: (construct) => links.errors.get(construct) ?? [],
  };
}
